-- The bursts of particles that several kinds share.
local effects = {}

function effects.sparks(pos: vector, count: number)
	particles.burst {
		pos = pos,
		count = count,
		radius = 0.2,
		speed = { 0.8, 3 },
		drag = 2,
		gravity = vec(0, 1, 0),
		life = { 0.5, 1.1 },
		size = { 0.07, 0.18 },
		color = "#ffe9a0",
		color2 = "#ff6a1a",
		soft = 0.6,
		additive = true,
	}
end

function effects.dust(pos: vector, count: number)
	particles.burst {
		pos = pos,
		count = count,
		radius = 0.3,
		speed = { 0.4, 1.4 },
		drag = 3,
		size = { 0.2, 0.4 },
		grow = 2,
		color = "#b9a6c9",
		alpha = 0.35,
		soft = 1,
	}
end

return effects
