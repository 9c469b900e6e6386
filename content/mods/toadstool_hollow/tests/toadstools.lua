local function highest(entity, ticks, actions)
	local top = -math.huge
	for _ = 1, ticks do
		step(1, actions)
		top = math.max(top, entity.pos.y - entity.lift)
	end
	return top
end

test("the two levels come before the game's last", function()
	local levels = data("pumpkin_boy:levels.toml").levels
	expect({ levels[8].id, levels[9].id, levels[10].id }, { "hollow", "skip", "hallows" })
end)

test("a toadstool bounces the boy onto a ledge two metres up", { start = 8 }, function()
	local boy = world.first("boy")
	boy.pos = vec(2, boy.pos.y, 6.5)
	expect_near(highest(boy, 60, { move = vec(0, -1) }), 2.7, 0.1)
	step(20)
	expect_near(boy:feet().y, 2, 0.03)
end)

test("a thrown head bounces on to the far island", { start = 9 }, function()
	local boy, head = world.first("boy"), world.first("head")
	boy.pos, boy.heading = vec(3.8, boy.pos.y, 4), math.pi / 2
	step(36, { throw = true })
	step(180)
	assert(head.pos.x > 12 and head.pos.y > 1, "it fell short")
end)

test("the boy walks a fifth faster", { start = 8 }, function()
	step(2, { move = vec(1, 0) })
	expect_near(world.first("boy").vel.x, 3.4 * 1.2)
end)
