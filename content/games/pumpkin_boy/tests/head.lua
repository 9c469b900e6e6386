local aiming = require("../screen/aiming")
local rig = require("./support/rig")

local LANE = "0. 0@" .. string.rep(" 0.", 14)
local CLIFF = "2. 2@ 2." .. string.rep(" 0.", 10)
local WALL = "0. 0@ 0. 0. 4."

test("switching hands the stick to the head, and he can pick it up again", function()
	local boy, head = rig.play(LANE)
	rig.face(boy, rig.EAST)
	rig.tap("switch")
	step(40)
	local stood = boy.pos
	step(50, { move = rig.EAST })
	step(30)
	expect_near(boy.pos, stood)
	assert(head.pos.x > stood.x + 2.5, "the head did not roll")
	rig.tap("switch")
	rig.tap("head")
	expect(boy.wearing, false)
	rig.step_until(function()
		return head.pos.x - boy.pos.x < 1
	end, { move = rig.EAST })
	rig.tap("head")
	expect(head.parent, boy)
end)

test("the loose head gathers speed and rolls, and brakes quickly with no input", function()
	local boy, head = rig.play(LANE)
	rig.face(boy, rig.EAST)
	rig.tap("switch")
	step(70)
	step(2, { move = rig.EAST })
	assert(head.vel.x > 0 and head.vel.x < 1, "it did not start gently")
	step(60, { move = rig.EAST })
	expect_near(head.vel.x, head.push / head.resistance, 0.2)
	expect_near(-head.angular_vel.z * head.lift, head.vel.x, 0.2)
	local before = head.pos.x
	step(20)
	assert(head.vel.x < 0.1 and head.pos.x - before < 0.4, "it rolled on")
end)

test("a held throw climbs from 0 to 60 degrees, stays there for seconds, and returns to 0", function()
	local boy = rig.play(LANE)
	local function angle_after(seconds)
		step(math.round(seconds * 60), { throw = true })
		return math.deg(math.asin(vector.normalize(boy.launch).y))
	end
	expect_near(angle_after(1 / 60), 0)
	expect_near(angle_after(0.7), 30)
	expect_near(angle_after(0.7), 60)
	expect_near(angle_after(2.5), 60)
	expect_near(angle_after(0.7), 30)
	expect_near(angle_after(0.7), 0)
end)

test("there is a flight to show only while he charges", function()
	local boy = rig.play(LANE)
	expect(boy.launch, nil)
	step(20, { throw = true })
	assert(boy.launch, "there is no flight")
	step(1, { throw = true, head = true })
	expect(boy.launch, nil)
	step(1)
	expect(boy.wearing, true)
end)

local function throw_along_the_line(map, ticks)
	local boy, head = rig.play(map)
	rig.face(boy, rig.EAST)
	step(ticks, { throw = true })
	local flight = aiming.flight(boy)
	for _, point in flight.points do
		step(1)
		expect_near(head.pos, point, 0.0001)
	end
	expect_near(head.pos, flight.hit.pos, 0.0001)
	return flight.hit, head
end

for _, ticks in { 2, 40, 100 } do
	test(`after a charge of {ticks} ticks the line goes below the thrower, and the head lands at its end`, function()
		local hit, head = throw_along_the_line(CLIFF, ticks)
		expect_near(hit.pos.y, head.lift)
		step(40)
		assert(
			vector.magnitude(head.vel) < 0.05 and vector.magnitude(head.pos - hit.pos) < 0.7,
			"it did not stop near the marker"
		)
	end)
end

test("the line ends on the first wall in the way", function()
	local hit, head = throw_along_the_line(WALL, 50)
	expect_near(hit.normal, vec(-1, 0, 0))
	expect_near(hit.pos.x, 3.5 - head.lift)
end)

test("a head thrown off the world comes back where he threw it", function()
	local _, head = rig.play(LANE)
	step(30, { throw = true })
	step(150)
	expect_near(head.pos, vec(1, head.lift, 0), 0.05)
end)

test("the camera keeps both in view, however far the head goes", function()
	local boy, head = rig.play(string.rep("0. 0. 0.\n", 30) .. "0. 0@ 0.")
	rig.face(boy, rig.NORTH)
	step(60, { throw = true })
	for tick = 1, 420 do
		step(1, { switch = tick == 5, move = if tick > 5 then rig.NORTH else nil })
		for _, part in { boy, head } do
			local seen = camera.to_view(part.pos)
			assert(
				seen.z > 0 and seen.x > 0 and seen.x < 1280 and seen.y > 60 and seen.y < 660,
				"one of them left the view"
			)
		end
	end
	assert(boy.pos.z - head.pos.z > 20, "the head did not go far")
end)
