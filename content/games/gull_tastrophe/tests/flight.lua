local poop = require("../poop")
local town = require("../town")

local PLAY = { start = "play" }

-- Clears the street of things that could get in the way, and returns the gull.
local function alone()
	for _, entity in world.all("destructible") do
		entity:remove()
	end
	return world.first("gull")
end

test("the title waits for a press", function()
	step(120, { move = vec(1, 0) })
	expect_near(world.first("gull").pos.x, 600)
	step(1, { confirm = true })
	step(60, { move = vec(1, 0) })
	assert(world.first("gull").pos.x > 900, "the gull did not fly")
end)

test("left alone, the gull glides down and lands, and it can take off again", PLAY, function()
	local gull = alone()
	step(600)
	expect(gull.grounded, true)
	step(20, { move = vec(0, -1) })
	assert(gull.pos.y < town.GROUND - 100, "the gull did not take off")
end)

test("the gull cannot leave the town", PLAY, function()
	local gull = alone()
	step(180, function(tick)
		return { move = vec(-0.7, -0.7), dash = tick % 20 == 0 }
	end)
	expect_near(gull.pos, vec(30, 40), 1)
end)

test("the gull lands on a roof, and drops through it on a push down", PLAY, function()
	local gull, roof = world.first("gull"), world.first("roof")
	gull.pos = roof.pos - vec(0, 60)
	step(60)
	expect(gull.ground, roof)
	step(30, { move = vec(0, 1) })
	assert(gull.pos.y > roof.pos.y, "the gull is still on the roof")
end)

test("a poop lands exactly where its preview ends", PLAY, function()
	local gull = alone()
	step(30, { move = vec(1, -0.2) })
	local landing = poop.predict(gull).hit.pos
	step(1, { move = vec(-1, 0), poop = true })
	local shot = world.first("poop")
	while shot.alive do
		step(1)
	end
	expect_near(world.first("splat").pos.x, landing.x, 0.001)
end)

test("a dash goes toward the pointer, breaks a jar and spends a charge", PLAY, function()
	local gull = alone()
	local jar = spawn("jar", { pos = gull.pos + vec(-100, 100) })
	step(1, { dash_at_pointer = true, pointer = jar.pos })
	expect(gull.charges, 2)
	step(12)
	expect(jar.alive, false)
end)

test("a net tangles the gull, unless it is dashing", PLAY, function()
	local gull = alone()
	spawn("net", { pos = gull.pos + vec(100, 0) })
	step(12, { dash = true })
	expect({ gull.health, world.count("net") }, { 100, 0 })
	step(5)
	spawn("net", { pos = gull.pos })
	step(1)
	assert(gull.health < 100 and gull.tangled > 0, "the net missed")
end)
