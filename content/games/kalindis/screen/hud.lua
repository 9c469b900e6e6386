-- The score, its threshold, and how the wave stands while it is out of sight.
local score = require("../score")
local shaft = require("../shaft")

local GOLD, ICE, WAVE, SHADOW = vec(1, 0.85, 0.29), "#bfe3ff", "#ff4fa3", "#06163a"
local POP_SECONDS = 0.25
local DASH = 32

local function draw_threshold()
	local color = if score.best > 0 and score.points == score.best then GOLD else ICE
	for x = DASH / 2 - shaft.half_width, shaft.half_width, DASH do
		draw.rect(vec(x, score.threshold), vec(DASH / 2, 3), { color = color, alpha = 0.3, layer = 1 })
	end
end

local function draw_score()
	local pop = math.max(0, 1 - (world.time - score.scored_at) / POP_SECONDS)
	local is_record = score.best > 0 and score.points > score.best
	draw.text(score.points, vec(world.view.x / 2, 90 - 12 * pop), {
		size = 96,
		font = "bold",
		anchor = vec(0.5, 0.5),
		color = if is_record then GOLD else vector.lerp(vector.one, GOLD, pop * draw.flashes()),
		shadow = SHADOW,
		screen = true,
	})
end

local function draw_best()
	draw.sprite("art/crown.svg", vec(580, 36), { scale = 0.8, screen = true })
	draw.text(
		math.max(score.best, score.points),
		vec(608, 38),
		{ size = 32, font = "bold", anchor = vec(0, 0.5), color = GOLD, shadow = SHADOW, screen = true }
	)
end

-- The bottom edge glows as the wave nears, and a moon's time runs out along a bar.
local function draw_wave_gauge(wave: Entity)
	local view, frozen = world.view, wave.frozen_ticks > 0
	local below = camera.to_view(wave.pos).y - view.y
	local color = if frozen then ICE else WAVE
	draw.rect(vec(view.x / 2, view.y), vec(view.x, 170), {
		anchor = vec(0.5, 1),
		color = color .. "00",
		color2 = color,
		alpha = 0.6 * math.clamp(1 - below / wave.most_behind * 1.4, 0, 1),
		screen = true,
		layer = 6,
	})
	if frozen then
		local left, size = vec(view.x / 2 - 90, 176), vec(210, 12)
		local share = wave.frozen_ticks / wave.freeze_ticks
		draw.sprite("art/moon.svg", left - vec(30, 0), { scale = 0.5, screen = true })
		draw.rect(left, size, { anchor = vec(0, 0.5), radius = 6, color = SHADOW, alpha = 0.6, screen = true })
		draw.rect(left, size * vec(share, 1), { anchor = vec(0, 0.5), radius = 6, color = ICE, screen = true })
	end
end

on("draw", function()
	local jellyfish, wave = world.first("jellyfish"), world.first("wave")
	if not jellyfish then
		return
	end
	if score.best > 0 then
		draw_best()
	end
	if wave and wave.rising then
		draw_threshold()
		draw_score()
		draw_wave_gauge(wave)
	end
end)
