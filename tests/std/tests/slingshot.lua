local slingshot = require("@std/slingshot")

-- Returns a slingshot that is updated each tick, and the list of its shots.
local function rig()
	local sling, shots = slingshot.new { drag = "aim", stick = "move", hold = "jump", steer = "steer" }, {}
	on("tick", function(dt)
		shots[#shots + 1] = sling:update(dt)
	end)
	return sling, shots
end

test("slingshot: letting go shoots once, opposite to the last pull", function()
	local sling, shots = rig()
	step(2, { aim = vec(0, 1) })
	step(1, { aim = vec(0.25, 0.5) })
	expect(sling.shot, vec(-0.25, -0.5))
	expect(shots, {})
	step(3)
	expect(shots, { vec(-0.25, -0.5) })
end)

test("slingshot: a tap, or a pull taken back, shoots nothing", function()
	local _, shots = rig()
	step(1, { aim = true })
	step(1)
	step(1, { aim = vec(0, 1) })
	step(1, { aim = vec(0, 0.1) })
	step(1)
	expect(shots, {})
end)

test("slingshot: the origin stays where the drag began", function()
	local sling = rig()
	step(1, { aim = true, pointer = vec(100, 200) })
	step(1, { aim = vec(0, 1), pointer = vec(100, 600) })
	expect_near(sling.origin, vec(100, 200))
	step(1)
	expect(sling.origin, nil)
end)

test("slingshot: a stick that springs back keeps its power, and one eased back does not", function()
	local _, shots = rig()
	for _, length in { 1, 1, 0.6, 0.2, 0 } do
		step(1, { move = vec(0, length) })
	end
	for _, length in { 1, 0.5, 0.5, 0 } do
		step(1, { move = vec(0, length) })
	end
	expect(shots, { vec(0, -1), vec(0, -0.5) })
end)

test("slingshot: keys turn the shot and change its power", function()
	local sling, shots = rig()
	step(1, { jump = true })
	expect_near(sling.shot, vec(0, -0.9))
	step(30, { jump = true, steer = vec(0, -1) })
	step(30, { jump = true, steer = vec(1, 0) })
	step(1)
	expect_near(shots[1], vec(math.sin(0.9), -math.cos(0.9)))
end)
