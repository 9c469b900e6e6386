-- Run with: reprise test .
test("a coin that is collected is replaced", function()
	local player, coin = world.first("player"), world.first("coin")
	coin.pos = player.pos + vec(100, 0)
	step(30, { move = vec(1, 0) })
	expect(coin.alive, false)
	expect(world.count("coin"), 1)
end)
