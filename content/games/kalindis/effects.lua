-- The particles that several kinds share.
local effects = {}

local FLASH_SECONDS, FLASH_RADIUS = 0.3, 45
-- The light of each recent burst of sparks. It is no particle, because only drawing knows how strong a flash may be.
local flashes: { { pos: vector, color: Color, began: number } } = {}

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
	while flashes[1] and world.time - flashes[1].began >= FLASH_SECONDS do
		table.remove(flashes, 1)
	end
	table.insert(flashes, { pos = pos, color = color, began = world.time })
end

on("draw", function()
	for _, flash in flashes do
		local share = (world.time - flash.began) / FLASH_SECONDS
		if share < 1 then
			local radius, alpha = FLASH_RADIUS * (1 + 2 * share), 0.5 * (1 - share * share) * draw.flashes()
			draw.circle(
				flash.pos,
				radius,
				{ color = flash.color, alpha = alpha, soft = radius, additive = true, layer = 50 }
			)
		end
	end
end)

return effects
