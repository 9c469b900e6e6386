local course = require("@kalindis/course")

-- Jumps straight up at one thing in an empty sea, and returns the jellyfish once it rides a bubble.
local function ride(kind, fields)
	for _, entity in course.laid do
		entity:remove()
	end
	course.top = vec(0, -1e6)
	local jellyfish, thing = world.first("jellyfish"), spawn(kind, fields)
	step(1, { drag = vec(0, 1) })
	repeat
		step(1)
		assert(world.tick < 120, "no bubble caught the jellyfish")
	until jellyfish.machine:is("riding")
	return jellyfish, thing
end

test("the course has bubbles, and barrels from the first batch", function()
	while course.batch < 4 do
		course.lay_batch()
	end
	expect({ world.count("bubble"), world.count("barrel") }, { 3, 2 })
end)

test("a bubble lifts the jellyfish at a steady speed, and pops with the jump kept", function()
	local jellyfish, bubble = ride("bubble", { pos = vec(0, -300) })
	local from = jellyfish.pos
	step(60)
	expect_near(jellyfish.pos - from, vec(0, -520), 0.1)
	step(60)
	expect({ bubble.alive, jellyfish.has_jump }, { false, true })
	assert(jellyfish.vel.y > -500, "gravity did not come back")
end)

test("jumping out pops the bubble", function()
	local jellyfish, bubble = ride("bubble", { pos = vec(0, -300) })
	step(1, { drag = vec(0, 1) })
	step(1)
	expect({ bubble.alive, jellyfish.machine.state }, { false, "spent" })
end)

test("a struck barrel bursts, and its bubble catches the fall", function()
	local jellyfish, barrel = ride("barrel", { pos = vec(0, -450), swing = 0 })
	expect({ barrel.alive, jellyfish.machine.previous }, { false, "dizzy" })
end)
