local rig = require("./support/rig")

local outcome
on("died", function(how)
	outcome = how
end)

test("a star gives the jump back, and later grows again", function()
	local jellyfish = rig.empty_sea()
	local star = spawn("star", { pos = vec(0, -300) })
	rig.jump(vec(0, 1))
	rig.step_until_state(jellyfish, "ready")
	expect({ jellyfish.sprite, star.shape }, { "art/jellyfish.svg", false })
	rig.jump(vec(0, 1))
	expect(jellyfish.jumps, 2)
	step(90)
	assert(star.shape, "the star did not grow again")
end)

test("the wave waits for the first jump, rises at a steadily growing speed, and kills", function()
	local jellyfish, wave = rig.empty_sea(), world.first("wave")
	step(120)
	expect(wave.pos.y, 250)
	rig.jump(vec(0, 0.3))
	local heights = {}
	for second = 1, 4 do
		heights[second] = -wave.pos.y
		step(60)
	end
	for second = 1, 2 do
		expect_near(heights[second + 2] - 2 * heights[second + 1] + heights[second], wave.acceleration, 0.05)
	end
	rig.step_until_state(jellyfish, "dead")
	expect(outcome, "swept")
end)

test("a moon freezes the wave for a while, and gives no jump", function()
	local jellyfish, wave = rig.empty_sea(), world.first("wave")
	local moon = spawn("moon", { pos = vec(0, -200) })
	rig.jump(vec(0, 0.7))
	rig.step_until(function()
		return not moon.alive
	end)
	expect(jellyfish.has_jump, false)
	local held_at = wave.pos
	step(moon.freeze_seconds * 60)
	expect(wave.pos, held_at)
	step(1)
	assert(wave.pos.y < held_at.y, "the wave stayed frozen")
end)

test("coral stops gravity and momentum and gives the jump back, until the jellyfish jumps off", function()
	local jellyfish = rig.empty_sea()
	spawn("coral", { pos = vec(320, -350) })
	rig.jump(vec(-0.5, 0.8))
	rig.step_until_state(jellyfish, "stuck")
	local stuck_at = jellyfish.pos
	step(60)
	expect({ jellyfish.pos, jellyfish.vel, jellyfish.has_jump }, { stuck_at, vector.zero, true })
	rig.jump(vec(-1, 0))
	expect(jellyfish.machine.state, "stuck")
	rig.jump(vec(0.3, 0))
	step(29)
	expect_near(jellyfish.vel.y, 400, 0.1)
end)

test("a barrel swings from side to side", function()
	rig.empty_sea()
	local barrel = spawn("barrel", { pos = vec(0, -600) })
	local from = barrel.pos
	expect(math.abs(from.x), barrel.swing)
	step(barrel.swing_ticks)
	expect_near(barrel.pos, vec(-from.x, -600))
	step(barrel.swing_ticks)
	expect_near(barrel.pos, from)
end)

test("a barrel gives the jump back but knocks the jellyfish down", function()
	local jellyfish = rig.empty_sea()
	spawn("barrel", { pos = vec(0, -400), swing = 0 })
	rig.jump(vec(0, 1))
	rig.step_until_state(jellyfish, "dizzy")
	assert(jellyfish.vel.y > 300, "it was not knocked down")
	rig.jump(vec(0.2, 0.2))
	expect(jellyfish.jumps, 2)
end)

for side, name in { [-1] = "left", [1] = "right" } do
	test(`the {name} wall kills, at any height`, function()
		local jellyfish = rig.empty_sea()
		jellyfish.pos = vec(0, -50000)
		step(90)
		rig.jump(vec(-side, 0))
		rig.step_until_state(jellyfish, "dead")
		expect(outcome, "stung")
		expect_near(jellyfish.pos.x, side * (320 - 28), 0.1)
	end)
end

test("an urchin kills", function()
	local jellyfish = rig.empty_sea()
	spawn("urchin", { pos = vec(0, -300) })
	rig.jump(vec(0, 1))
	rig.step_until_state(jellyfish, "dead")
	expect({ outcome, world.count("ending") }, { "stung", 1 })
end)

for side, from in { above = vec(0, -700), ["above and aside"] = vec(20, -700), below = vec(0, -400) } do
	test(`a barrel met from {side} knocks once, and the jellyfish falls clear`, function()
		local jellyfish, knocks = rig.empty_sea(), 0
		spawn("barrel", { pos = vec(0, -550), swing = 10 }).struck = function()
			knocks += 1
		end
		jellyfish.pos = from
		rig.jump(vec(0, if from.y < -550 then -0.3 else 1))
		rig.step_until_state(jellyfish, "resting")
		expect(knocks, 1)
	end)
end
