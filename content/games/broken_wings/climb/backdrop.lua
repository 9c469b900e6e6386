-- What lies behind the climb, and the darkness in front of it, which thins with height.
local backdrop = {}

local FIRST_LAYER = -200
local BLEND_SECONDS = 2
-- The pictures are drawn a little large, which leaves room to slide sideways.
local SCALE = 1.1
local DEPTHS = {
	{ name = "back", parallax = vec(0.01, 0.05) },
	{ name = "far", parallax = vec(0.05, 0.2) },
	{ name = "near", parallax = vec(0.11, 0.45) },
}

local function draw_set(stretch: Entity, map_size: vector, alpha: number, first_layer: number)
	local height = world.view.y * SCALE
	for place, depth in DEPTHS do
		local shift = (map_size * vec(0.5, 1) - camera.pos) * depth.parallax
		local pos = vec(world.view.x / 2 + shift.x, shift.y % height + height / 2)
		local look = { scale = SCALE, alpha = alpha, tint = stretch.shade, screen = true, layer = first_layer + place }
		draw.sprite(`art/climb_{stretch.backdrop}_{depth.name}.svg`, pos, look)
		draw.sprite(`art/climb_{stretch.backdrop}_{depth.name}.svg`, pos - vec(0, height), look)
	end
end

function backdrop.draw(climb: Entity)
	if climb.stretch then
		local blend = if climb.old_stretch then (world.time - climb.stretch_began) / BLEND_SECONDS else 1
		if blend < 1 then
			draw_set(climb.old_stretch, climb.level.size, 1, FIRST_LAYER)
		end
		draw_set(climb.stretch, climb.level.size, math.min(1, blend), FIRST_LAYER + #DEPTHS)
	end
	local darkness = math.clamp(1.1 - 1.1 * climb:height(), 0, 1)
	draw.sprite("art/vignette.svg", world.view / 2, { alpha = darkness, screen = true, layer = 1 })
end

return backdrop
