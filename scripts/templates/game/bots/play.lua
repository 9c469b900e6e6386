-- Heads for the coin. Try it with: reprise run . --bot play
return function(): Fields
	local player, coin = world.first("player"), world.first("coin")
	if player == nil or coin == nil or coin.pos == player.pos then
		return {}
	end
	return { move = vector.normalize(coin.pos - player.pos) }
end
