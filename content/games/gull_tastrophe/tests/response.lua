local round = require("../round")
local skills = require("@std/skills")
local warning = require("@std/warning")

local PLAY = { start = "play" }

local function raise_to(level)
	emit("scored", data("warning.csv")[level].score - warning.score())
end

-- Puts a gull that cannot be caught beside the first police station.
local function visit_station()
	local gull, station = world.first("gull"), world.first("police_station")
	gull.pos, gull.max_health, gull.health = station.pos + vec(250, -200), 1e6, 1e6
	return gull, station
end

test("strollers flee only once there is a warning", PLAY, function()
	local stroller = spawn("stroller", { pos = vec(500, 587), facing = 1 })
	step(5)
	assert(stroller.vel.x > 0, "it fled too soon")
	raise_to(1)
	step(5)
	assert(stroller.vel.x < -100, "it did not flee")
end)

test("a police station sends officers until it falls", PLAY, function()
	local _, station = visit_station()
	step(200)
	expect(world.count("officer"), 0)
	raise_to(3)
	step(200)
	assert(world.count("officer") > 0, "no officer came")
	for _, entity in world.all({ "police_station", "officer" }) do
		entity:destroy()
	end
	step(300)
	expect({ station.alive, world.count("officer") }, { false, 0 })
end)

test("officers net a gull that stays put, and learn volleys at the fourth level", PLAY, function()
	local is_netted = false
	on("netted", function()
		is_netted = true
	end)
	visit_station()
	raise_to(3)
	step(400)
	expect(is_netted, true)
	local officer = world.first("officer")
	expect(skills.find(officer, "throw_volley"), nil)
	raise_to(4)
	assert(skills.find(officer, "throw_volley"), "the officer has no volley")
end)

test("the hall can be hurt only after the siege, and its fall wins", PLAY, function()
	visit_station()
	raise_to(5)
	expect(world.count("helicopter"), 1)
	step(44 * 60)
	expect(world.first("hall_block"):damage("dash"), 0)
	step(2 * 60)
	for _, block in world.all("hall_block") do
		block:damage("dash", block.health)
	end
	step(120)
	expect(round.phase, "won")
end)

test("a gull that sits out the siege is caught", PLAY, function()
	raise_to(5)
	step(44 * 60)
	expect(round.phase, "lost")
end)
