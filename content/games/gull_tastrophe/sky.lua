-- The sky and its light. The day wears on with each warning level, from morning to dusk.
local tween = require("@std/tween")
local warning = require("@std/warning")

local CHANGE_SECONDS = 3
local SUN_HIGH, SUN_LOW = vec(1010, 150), vec(860, 420)
local HORIZON = 440
-- What the light tints. Whatever can be wrecked stays bright.
local BACKGROUND = { "scenery", "map_picture", "map_tiles" }

local function rgb(hex: string): vector
	local value = tonumber(string.sub(hex, 2), 16) or 0
	return vec(bit32.extract(value, 16, 8), bit32.extract(value, 8, 8), bit32.extract(value, 0, 8)) / 255
end

local sky = { top = rgb("#58b4f2"), horizon = rgb("#e4f7ff"), sun = SUN_HIGH }

local function follow_level()
	local row = warning.row()
	if not (row and row.sky and row.horizon and row.light) then
		return
	end
	local level, top = warning.level()
	local sun = vector.lerp(SUN_HIGH, SUN_LOW, (level / top) ^ 2)
	tween.to(sky, CHANGE_SECONDS, { top = rgb(row.sky), horizon = rgb(row.horizon), sun = sun })
	for _, entity in world.all(BACKGROUND) do
		entity.tint = if type(entity.tint) == "vector" then entity.tint else vector.one
		tween.to(entity, CHANGE_SECONDS, { tint = rgb(row.light) })
	end
end

on("warning_raised", follow_level)
on("reloaded", follow_level)

on("draw", function()
	local backdrop = { anchor = vector.zero, color = sky.top, color2 = sky.horizon, screen = true, layer = -200 }
	draw.rect(vector.zero, vec(world.view.x, HORIZON), backdrop)
	draw.circle(sky.sun, 150, { color = "#fff3b0", alpha = 0.5, soft = 130, screen = true, layer = -199 })
	draw.circle(sky.sun, 46, { color = "#fffbe0", screen = true, layer = -199 })
end)
