-- What the climb shows over the play: the way still to go, the bargains taken and the name of each stretch.
local bargains = require("../bargains")
local palette = require("../palette")

local GAUGE_FOOT, GAUGE_TOP = vec(1252, 520), vec(1252, 200)
local TITLE_SECONDS = 4

local hud = {}

local function draw_gauge(climb: Entity)
	local here = vector.lerp(GAUGE_FOOT, GAUGE_TOP, math.clamp(climb:height(), 0, 1))
	draw.line(GAUGE_FOOT, GAUGE_TOP, { color = palette.ink, width = 9, alpha = 0.7, screen = true })
	draw.line(GAUGE_FOOT, GAUGE_TOP, { color = palette.violet, width = 3, screen = true })
	draw.line(GAUGE_FOOT, here, { color = palette.gold, width = 3, screen = true })
	draw.sprite("art/gate.svg", GAUGE_TOP - vec(0, 18), { scale = 0.14, screen = true })
	draw.sprite("art/hud_feather.svg", here, { scale = 0.8, screen = true })
end

function hud.draw(climb: Entity)
	draw_gauge(climb)
	bargains.draw_row(vec(34, 34))
	local age = if climb.stretch then world.time - climb.stretch_began else math.huge
	if age < TITLE_SECONDS then
		draw.text(climb.stretch.title, vec(640, 26), {
			size = 44,
			font = "bold",
			align = "center",
			color = palette.cream,
			shadow = palette.ink,
			alpha = math.min(1, age, TITLE_SECONDS - age),
			screen = true,
		})
	end
end

return hud
