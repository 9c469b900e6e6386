-- The bursts of particles that both halves share.
local palette = require("./palette")

local effects = {}

function effects.sparks(pos: vector, color: Color, count: number, speed: number)
	particles.burst {
		pos = pos,
		count = count,
		speed = { speed * 0.3, speed },
		drag = 3,
		sprite = "art/particle_spark.svg",
		size = { 10, 22 },
		grow = 0.2,
		color = color,
		additive = true,
	}
end

function effects.feathers(pos: vector, count: number)
	particles.burst {
		pos = pos,
		count = count,
		speed = { 60, 260 },
		drag = 3,
		gravity = vec(0, 70),
		spin = { -5, 5 },
		life = { 0.7, 1.5 },
		sprite = "art/particle_feather.svg",
		color = palette.cream,
		color2 = palette.gold,
	}
end

function effects.smoke(pos: vector, radius: number, count: number)
	particles.burst {
		pos = pos,
		count = count,
		radius = radius,
		speed = { 15, 70 },
		life = { 0.4, 0.9 },
		sprite = "art/particle_smoke.svg",
		size = { radius, radius * 2 },
		grow = 1.8,
		color = palette.violet,
		alpha = 0.6,
		layer = 2,
	}
end

-- For `draw` handlers: a pool of light.
function effects.glow(pos: vector, width: number, color: Color, alpha: number)
	draw.sprite("art/particle_glow.svg", pos, { scale = width / 64, tint = color, alpha = alpha, additive = true })
end

return effects
