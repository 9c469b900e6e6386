local rig = require("./support/rig")

local YARD = [[
0. 0. 0. 0. 0. 0. 0#
0. 0. 0. 0. 0. 0. 0#
0. 0. 0@ 0C 0. 0. 0#
0. 0. 0. 0. 0. 0. 0#
]]

local function grab(map)
	local boy = rig.play(map)
	rig.tap("grab")
	assert(boy.crate, "he did not take hold")
	return boy, boy.crate
end

test("a crate that is not held stops him", function()
	local boy = rig.play(YARD)
	step(40, { move = rig.EAST })
	expect_near(world.first("crate").pos.x, 3)
	assert(boy.pos.x < 2.2, "he walked into it")
end)

test("a held crate is kinematic and keeps its offset, pushed or pulled, and he cannot turn", function()
	local boy, crate = grab(YARD)
	local offset, heading = crate.pos - boy.pos, boy.heading
	expect(crate.kinematic, true)
	for _, way in { rig.EAST, rig.NORTH, rig.WEST } do
		local before = crate.pos
		step(30, { move = way })
		expect_near(crate.pos - before, vec(way.x, 0, way.y) * boy.haul_speed / 2)
		expect_near(crate.pos - boy.pos, offset, 0.001)
		expect(boy.heading, heading)
	end
	rig.tap("grab")
	expect(crate.kinematic, false)
end)

test("a bump does not throw a held crate", function()
	local _, crate = grab(YARD)
	local before = crate.pos
	spawn("crate", { pos = vec(3, 0, 0.5), vel = vec(0, 0, 9) })
	step(40)
	expect_near(crate.pos, before, 0.001)
end)

test("a move that would put the crate in a wall is refused", function()
	local boy, crate = grab(YARD)
	step(120, { move = rig.EAST })
	expect_near(crate.pos.x + crate.lift, 5.5, 0.04)
	expect_near(boy.pos.x, crate.pos.x - 1)
	step(20, { move = vec(0.7, -0.7) })
	assert(crate.pos.z < 1.7 and crate.pos.x + crate.lift < 5.52, "it did not slide along the wall")
end)

test("let go over a ledge, a crate tips, tumbles and falls", function()
	local _, crate = grab("2. 2@ 2C 0. 0. 0. 0. 0.")
	step(19, { move = rig.EAST })
	step(20)
	assert(crate.pos.y > 2.4, "it fell while held")
	rig.tap("grab")
	local fastest = 0
	for _ = 1, 180 do
		step(1)
		fastest = math.max(fastest, vector.magnitude(crate.angular_vel))
	end
	assert(fastest > 2, "it did not tumble")
	expect_near(crate.pos.y, crate.lift, 0.03)
end)

test("a bog sends him back, until a crate bridges it", function()
	local boy = rig.play("0. 0. 0. 0. 0.\n0. 0. 0. 0. 0.\n0~ 0~ 0~ 0~ 0~\n0. 0C 0. 0. 0.\n0. 0@ 0. 0. 0.")
	step(35, { move = rig.EAST })
	step(60, { move = rig.NORTH })
	assert(boy.pos.z > 2, "he crossed the bog")
	boy.pos = vec(1, boy.lift + 0.01, 4)
	step(5)
	rig.tap("grab")
	step(24, { move = rig.NORTH })
	rig.tap("grab")
	step(60)
	step(50, { move = rig.NORTH })
	assert(boy.pos.z < 1 and boy.grounded, "the crate did not bear him")
end)
