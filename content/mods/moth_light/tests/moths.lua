local skills = require("@std/skills")
local waves = require("@std/waves")

local function empty_sky()
	waves.stop()
	local flyer = world.first("flyer")
	flyer.spared = true
	return flyer
end

test("the moths get a wave of their own, and the game's waves all stay", { start = "fight 6" }, function()
	world.first("flyer").spared = true
	step(60 + 12 * 55)
	expect({ waves.current() }, { 6, 13 })
	expect(world.count("moth"), 12)
	expect(world.count("enemy"), 12)
	expect(world.count("night"), 1)
end)

test("a moth circles the hero and sheds dust", { start = "fight" }, function()
	local flyer = empty_sky()
	local moth = spawn("moth", { pos = flyer.pos + vec(300, 0) })
	step(240)
	assert(moth.pos.x < flyer.pos.x, "it has gone round to the other side")
	expect_near(vector.magnitude(moth.pos - flyer.pos), 220, 60)
	assert(world.count("dust") > 0, "it has shed dust")
end)

test("a moth's glimmer doubles the rate of fire for a while", { start = "fight" }, function()
	local flyer = empty_sky()
	local usual = flyer.shot_seconds
	spawn("moth", { pos = flyer.pos + vec(30, 0) }):hurt(99)
	step(2)
	expect(flyer.shot_seconds, usual / 2)
	step(4 * 60)
	expect(flyer.shot_seconds, usual)
end)

test("the boss summons moths instead of wisps", { start = "fight boss" }, function()
	skills.add(world.first("boss"), "summon", { delay = 0 })
	step(60)
	expect(world.count("moth"), 3)
	expect(world.count("wisp"), 0)
end)
