local flight = require("../flight")
local rig = require("./support/rig")
local score = require("../score")

test("letting go launches the opposite way, harder for a longer pull", function()
	local jellyfish, speeds = rig.empty_sea(), {}
	for _, length in { 0.3, 0.6 } do
		rig.jump(vec(-0.1, 1) * length)
		local launch = jellyfish.vel - vec(0, 800 / 60)
		expect_near(vector.normalize(launch), vector.normalize(vec(0.1, -1)))
		table.insert(speeds, vector.magnitude(launch))
		rig.step_until_state(jellyfish, "resting")
	end
	expect_near(speeds[2], 2 * speeds[1])
end)

for _, actions in { { stick = vec(0, 1) }, { hold = true } } do
	test(`the action "{next(actions)}" launches too`, function()
		local jellyfish = rig.empty_sea()
		step(3, actions)
		step(1)
		assert(jellyfish.vel.y < -800, "it was not launched upward")
	end)
end

test("the joystick appears wherever the finger lands", function()
	local jellyfish = rig.empty_sea()
	for _, place in { vec(40, 90), vec(600, 1200) } do
		step(1, { drag = true, pointer = camera.to_world(place) })
		expect_near(jellyfish.sling.origin, place)
		step(1)
	end
end)

test("gravity is 800 pixels a second each second", function()
	local jellyfish = rig.empty_sea()
	rig.jump(vec(0, 1))
	local before = jellyfish.vel
	step(60)
	expect_near(jellyfish.vel - before, vec(0, 800), 0.1)
end)

test("there is one jump, and the jellyfish is grey without it", function()
	local jellyfish = rig.empty_sea()
	rig.jump(vec(0, 0.6))
	expect(jellyfish.sprite, "art/jellyfish_spent.svg")
	rig.jump(vec(1, 0))
	expect({ jellyfish.jumps, jellyfish.vel.x }, { 1, 0 })
end)

test("the floor always gives a jump, even after a jump into it", function()
	local jellyfish = rig.empty_sea()
	for _, pull in { vec(0, 0.4), vec(0, -1), vec(0.2, 0), vec(0, -0.2) } do
		rig.jump(pull)
		rig.step_until_state(jellyfish, "resting")
		expect_near(jellyfish.pos.y, -29, 0.1)
	end
	expect(jellyfish.jumps, 4)
end)

-- Lets go of the present pull, and checks each tick of the flight against the line that was showing.
local function fly_the_line(jellyfish)
	local points, ends_on = flight.predict(jellyfish, jellyfish.sling.shot)
	for tick = 1, #points - 1 do
		step(1)
		expect(jellyfish.pos, points[tick])
	end
	step(1)
	return points[#points], ends_on
end

test("the line is the flight, bit for bit, up to the wall", function()
	local jellyfish = rig.empty_sea()
	step(1, { drag = vec(0.4, 0.8) })
	local last, ends_on = fly_the_line(jellyfish)
	assert(ends_on:is("wall") and not jellyfish.alive, "the flight did not end on the wall")
	expect(jellyfish.pos, last)
end)

test("the line is the flight from mid-air, even as a point is scored", function()
	local jellyfish = rig.empty_sea()
	spawn("star", { pos = vec(0, -200) })
	rig.jump(vec(0, 1))
	repeat
		step(1, { drag = vec(0.1, 0.9) })
	until jellyfish.pos.y < score.threshold
	local last = fly_the_line(jellyfish)
	expect(jellyfish.pos, last)
end)

test("the line ends where a swinging barrel will be, and passes where it will not", function()
	local jellyfish, met = rig.empty_sea(), {}
	for wait = 1, 240, 12 do
		local barrel = spawn("barrel", { pos = vec(0, -300) })
		world.first("wave").pos, jellyfish.pos, jellyfish.vel = vec(0, 250), vec(0, -29), vector.zero
		jellyfish.machine:go("resting")
		step(wait, { drag = vec(0, 0.9) })
		local _, ends_on = fly_the_line(jellyfish)
		expect(jellyfish.machine:is("dizzy"), ends_on == barrel)
		met[ends_on == barrel] = true
		world.first("wave").speed = 0
		barrel:remove()
	end
	assert(met[true] and met[false], "the flights must include a hit and a miss")
end)

test("the camera looks upward", function()
	local jellyfish = rig.empty_sea()
	rig.jump(vec(0, 1))
	for _ = 1, 70 do
		step(1)
		assert(camera.pos.y < jellyfish.pos.y - 100, "the camera fell behind")
	end
end)
