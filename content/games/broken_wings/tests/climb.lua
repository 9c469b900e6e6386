local bargains = require("../bargains")
local scenes = require("@std/scenes")

local CLIMB = { start = "climb" }
local RIGHT, DOWN = vec(1, 0), vec(0, 1)

local function visit(name)
	local climber, thing = world.first("climber"), world.first(name)
	climber:place(thing.pos)
	step(30)
	return climber, thing
end

-- Runs from the lantern of the last stretch into the first thorns.
local function run_into_thorns(climber)
	climber:place(climber.checkpoint + vec(23.5 * 32, 0))
	step(20)
end

test("the title leads to the climb", function()
	step(40)
	step(70, { confirm = true })
	expect(scenes.current().kind, "broken_wings:climb")
end)

test("the climb has three stretches and offers each bargain once", CLIMB, function()
	local offers = {}
	for _, altar in world.all("altar") do
		table.insert(offers, altar.bargain)
	end
	expect(offers, { "double_jump", "dash", "shield" })
	expect(world.count("stretch"), 3)
end)

test("a long kneel takes a bargain, and a short one does not", CLIMB, function()
	local climber = visit("altar")
	step(40, { move = DOWN })
	step(1)
	step(40, { move = DOWN })
	expect(bargains.taken, {})
	step(25, { move = DOWN })
	expect({ bargains.taken, climber.air_jumps }, { { "double_jump" }, 1 })
end)

test("walking past an altar refuses its bargain", CLIMB, function()
	local refused
	on("bargain_refused", function(name)
		refused = name
	end)
	visit("lantern")
	step(112, { move = -RIGHT })
	expect({ refused, bargains.taken }, { "double_jump", {} })
end)

test("thorns send the hero back to the last lantern", { start = "climb dawn" }, function()
	local climber = world.first("climber")
	local lantern = climber.checkpoint
	run_into_thorns(climber)
	expect(climber.controlled, false)
	step(60)
	expect({ climber.controlled, climber.pos.x }, { true, lantern.x })
end)

test("with the shield, thorns throw the hero clear", { start = "climb shield dawn" }, function()
	local climber = world.first("climber")
	run_into_thorns(climber)
	assert(climber.controlled and climber.vel.y < 0, "the hero is on the way up")
end)

test("a falling tear sends the hero back", { start = "climb dawn" }, function()
	local falls = 0
	on("climber_fell", function()
		falls += 1
	end)
	world.first("climber"):place(world.first("mourner").pos + vec(0, 150))
	step(150)
	expect(falls, 1)
end)

test("a lantern becomes the checkpoint", CLIMB, function()
	local climber, lantern = visit("lantern")
	expect({ lantern.lit, climber.checkpoint }, { true, lantern.pos })
end)

test("the dash crosses the twilight's first gap with no ferry", { start = "climb dash twilight" }, function()
	local climber = world.first("climber")
	for _, ferry in world.all("ferry") do
		ferry:remove()
	end
	climber:place(climber.checkpoint - vec(12 * 32, 0))
	step(15)
	step(60, function(tick)
		return { move = if tick < 55 then -RIGHT else nil, jump = tick > 8, dash = tick == 28 }
	end)
	step(15)
	assert(climber.controlled and climber.grounded, "the hero has landed")
	assert(climber.checkpoint.x - climber.pos.x > 21 * 32, "on the far side")
end)

test("the gate leads to the fight, and only the bargains go along", { start = "climb dash" }, function()
	visit("gate")
	step(300)
	expect(scenes.current().kind, "broken_wings:fight")
	expect({ world.first("flyer").can_dash, world.first("flyer").shielded }, { true, false })
	expect(world.count({ "climber", "rock", "lantern" }), 0)
end)

-- A misspelt action is an error only when it is drawn.
test("every sign and every bargain's help can be drawn", CLIMB, function()
	for _, about in data("bargains.toml") do
		spawn("sign", { text = about.climb_help })
		spawn("sign", { text = about.fight_help })
	end
	for _, sign in world.all("sign") do
		sign.pos = world.first("climber").pos
	end
	step(1)
end)
