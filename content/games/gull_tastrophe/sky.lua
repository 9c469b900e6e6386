-- The sky. The day wears on with each warning level, from morning to dusk.
local tween = require("@std/tween")

local CHANGE_SECONDS = 3
local SUN_HIGH, SUN_LOW = vec(1010, 150), vec(900, 410)
local SHADE = "#231a52"

local function rgb(hex: string): vector
	local value = tonumber(string.sub(hex, 2), 16) or 0
	return vec(bit32.extract(value, 16, 8), bit32.extract(value, 8, 8), bit32.extract(value, 0, 8)) / 255
end

-- `dusk` is how deep a shade lies over the scenery.
local sky = { top = rgb("#58b4f2"), horizon = rgb("#e4f7ff"), dusk = 0 }

on("warning_raised", function(_: number, row: any)
	if row.sky and row.horizon then
		tween.to(sky, CHANGE_SECONDS, { top = rgb(row.sky), horizon = rgb(row.horizon), dusk = row.dusk or 0 })
	end
end)

on("draw", function()
	local sun = vector.lerp(SUN_HIGH, SUN_LOW, math.min(1, sky.dusk * 3))
	draw.rect(vector.zero, vec(world.view.x, 440), {
		anchor = vector.zero,
		color = sky.top,
		color2 = sky.horizon,
		screen = true,
		layer = -200,
	})
	draw.circle(sun, 150, { color = "#fff3b0", alpha = 0.5, soft = 130, screen = true, layer = -199 })
	draw.circle(sun, 46, { color = "#fffbe0", screen = true, layer = -199 })
	if sky.dusk > 0 then
		draw.rect(world.view / 2, world.view, { color = SHADE, alpha = sky.dusk * 1.3, screen = true, layer = -10 })
	end
end)
