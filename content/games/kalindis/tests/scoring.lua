local rig = require("./support/rig")
local score = require("../score")

local function cross(jellyfish)
	jellyfish.pos = vec(0, score.threshold - 1)
	step(1)
end

test("the threshold gives one point, and then moves up 300 pixels, slowly more", function()
	local jellyfish, moves = rig.empty_sea(), {}
	for point = 1, 40 do
		local before = score.threshold
		cross(jellyfish)
		step(2)
		expect(score.points, point)
		moves[point] = before - score.threshold
		assert(point == 1 or moves[point] > moves[point - 1], "the step did not grow")
	end
	expect(moves[1], 300)
	assert(moves[40] < 400, "the step grew too fast")
end)

test("the launch speed grows with the score", function()
	local jellyfish = rig.empty_sea()
	for _ = 1, 20 do
		cross(jellyfish)
	end
	rig.jump(vec(1, 0))
	expect(-jellyfish.vel.x, jellyfish.base_speed + 20 * jellyfish.speed_per_point)
end)

test("a death keeps the best score", function()
	local jellyfish = rig.empty_sea()
	cross(jellyfish)
	cross(jellyfish)
	rig.jump(vec(1, 0))
	rig.step_until_state(jellyfish, "dead")
	expect(store.get("best"), 2)
end)
