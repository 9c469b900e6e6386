local events = require("@std/events")
local town = require("../town")

local PLAY = { start = "play" }

test("a jar spills chips, which refill the gull", PLAY, function()
	local gull = world.first("gull")
	gull.belly, gull.health = 0, 50
	spawn("jar", { pos = gull.pos }):damage("poop")
	expect(world.count("chips"), 3)
	step(60)
	assert(gull.belly >= 6 and gull.health > 50, "the gull did not eat")
end)

test("a parasol yields only to poop, and a wall only to a dash", PLAY, function()
	local parasol, storey = world.first("parasol"), world.first("storey")
	expect({ parasol:damage("dash"), storey:damage("poop") }, { 0, 0 })
	expect({ parasol:damage("poop"), storey:damage("dash") }, { 1, 1 })
end)

test("a car drives, and stays on the road", PLAY, function()
	local car = spawn("car", { pos = vec(9500, 595) })
	step(30)
	expect_near(car.pos.x, 9500 + car.speed / 2, 0.1)
	step(120)
	assert(car.pos.x < 9500, "the car did not turn round")
end)

test("a car's blast sets off the row parked beside it", PLAY, function()
	local row = world.overlap(box(400, 20), vec(6490, 600), "car")
	expect(#row, 3)
	row[1]:damage("dash")
	step(40)
	expect({ row[2].alive, row[3].alive }, { false, false })
end)

test("a building sinks by a storey that goes, and leaves rubble when all have", PLAY, function()
	local shop = world.first("shop")
	local blocks = shop.stack:blocks()
	shop:destroy()
	step(40)
	expect(blocks[2].pos.y, town.GROUND - blocks[2].size.y / 2)
	for _, block in blocks do
		block:destroy()
	end
	step(2)
	expect({ world.count("rubble"), (events.count("levelled")) }, { 1, 1 })
end)

test("a rampage is held until the gull lands", PLAY, function()
	world.first("jar"):damage("dash")
	world.first("parasol"):damage("poop")
	step(10)
	expect(events.held()[1].chain, 2)
	step(60, { move = vec(0, 1) })
	expect(events.held(), {})
end)
