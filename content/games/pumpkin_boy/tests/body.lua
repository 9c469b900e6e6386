local rig = require("./support/rig")

local YARD = [[
0. 0. 0. 0. 0.
0. 0. 0@ 0. 0.
0. 0. 0. 0. 0.
]]
local HILL = "0@ 0. 0> 0> 1. 1. 1."
local GAP = [[
0. 0. 0.
0. 0. 0.
0# 0= 0#
0. 0. 0.
0. 0@ 0.
0. 0. 0.
]]

test("the body moves one to one with the stick, from the first tick to the last", function()
	local boy = rig.play(YARD)
	for _, stick in { vec(1, 0), vec(-0.5, 0), vec(0.3, -0.4), vec(0, 0) } do
		local before = boy.pos
		step(1, { move = stick })
		expect_near(boy.pos - before, vec(stick.x, 0, stick.y) * boy.walk_speed / 60, 0.001)
	end
end)

test("he walks up and down a slope at full speed without leaving the ground", function()
	local boy = rig.play(HILL)
	for _, leg in { { way = rig.EAST, height = 1 }, { way = rig.WEST, height = 0 } } do
		local before = boy.pos.x
		for _ = 1, 90 do
			step(1, { move = leg.way })
			assert(boy.grounded, "he hopped")
		end
		expect_near(boy.pos.x - before, leg.way.x * boy.walk_speed * 1.5, 0.05)
		expect_near(boy:feet().y, leg.height, 0.03)
	end
end)

test("he stands still on a slope", function()
	local boy = rig.play(HILL)
	step(44, { move = rig.EAST })
	local before = boy.pos
	assert(boy:feet().y > 0.3 and boy:feet().y < 0.8, "he is not on the slope")
	step(120)
	expect_near(boy.pos, before, 0.001)
end)

test("a worn head stops him at a low gap, which he passes without it", function()
	local boy = rig.play(GAP)
	step(60, { move = rig.NORTH })
	assert(boy.pos.z > 2.4, "he went under with his head on")
	rig.face(boy, rig.SOUTH)
	rig.tap("head")
	step(35, { move = rig.NORTH })
	assert(boy.pos.z < 1, "he did not pass")
end)

test("he cannot put his head on under a low gap", function()
	local boy, head = rig.play(GAP)
	rig.tap("head")
	step(60)
	boy.pos, head.pos = vec(1, boy.pos.y, 2), vec(1, head.pos.y, 2.8)
	rig.tap("head")
	expect(boy.wearing, false)
	step(10, { move = rig.SOUTH })
	rig.tap("head")
	expect(boy.wearing, true)
end)

test("a burrow lets the head through, but not the body", function()
	local boy, head = rig.play((string.gsub(GAP, "=", "o")))
	rig.face(boy, rig.NORTH)
	rig.tap("head")
	step(90, { move = rig.NORTH })
	assert(boy.pos.z > 2.3, "the body went through")
	rig.tap("switch")
	rig.step_until(function()
		return head.pos.z < 1
	end, { move = rig.NORTH })
end)

test("after a fall he comes back on the last ground that he stood on", function()
	local boy, head = rig.play(YARD)
	step(60, { move = rig.EAST })
	assert(not boy.grounded, "he did not fall")
	step(60)
	expect_near(boy:feet(), vec(4, 0, 1), 0.03)
	expect_near(head.pos, boy.pos + boy.neck)
end)
