-- The particles that several kinds share.
local effects = {}

function effects.bubbles(pos: vector, count: number, speed: number)
	particles.burst {
		pos = pos,
		sprite = "art/bubble.svg",
		count = count,
		radius = 16,
		speed = { speed / 4, speed },
		drag = 3,
		gravity = vec(0, -140),
		size = { 7, 22 },
		life = { 0.5, 1.2 },
		layer = 8,
	}
end

function effects.sparks(pos: vector, color: Color, count: number)
	particles.burst {
		pos = pos,
		count = count,
		speed = { 120, 420 },
		drag = 4,
		size = { 6, 14 },
		grow = 0.2,
		color = "white",
		color2 = color,
		additive = true,
	}
	particles.burst {
		pos = pos,
		count = 1,
		speed = 0,
		size = 90,
		grow = 3,
		life = 0.3,
		color = color,
		alpha = 0.5,
		soft = 1,
		additive = true,
	}
end

return effects
