-- The night of the moths: a wave of its own, put in among the game's.
local arena = require("@broken_wings/fight/arena")
local effects = require("@broken_wings/effects")
local palette = require("@broken_wings/palette")
local waves = require("@std/waves")

local WAVE = 6
local TICKS_APART = 55
local FADE_SECONDS = 1.5

local swarm = setting("swarm", { title = "Moths in the swarm", default = 12, min = 4, max = 30, step = 1 })

patch("broken_wings:waves.csv", function(rows: { any })
	for _, row in rows do
		row.waveNo += if row.waveNo >= WAVE then 1 else 0
	end
	local taunt = "Shine, then. See what it brings you."
	table.insert(rows, { waveNo = WAVE, tickNo = 20, type = "message", x = 640, y = 640, text = taunt })
	for place = 1, swarm do
		-- Steps of the golden angle, so that each comes from a new side.
		local pos = vec(640, 360) + arena.heading(place * 2.4) * vec(900, 560)
		local tick = 60 + place * TICKS_APART
		table.insert(rows, { waveNo = WAVE, tickNo = tick, type = "moth_light:moth", x = pos.x, y = pos.y })
	end
end)

-- Darkens the sky, but not what flies in it, for as long as the wave lasts.
kind "night" {
	layer = -1,
	depth = 0,

	update = function(self: Entity, dt: number)
		local change = if waves.current() == WAVE then dt else -dt
		self.depth = math.min(1, self.depth + change / FADE_SECONDS)
		if self.depth <= 0 then
			self:remove()
		end
	end,

	draw = function(self: Entity)
		draw.rect(world.view / 2, world.view * 1.1, { color = palette.ink, alpha = 0.88 * self.depth })
		effects.glow(arena.hero_pos(), 700, palette.amber, 0.4 * self.depth)
	end,
}

on("wave_started", function(wave: number)
	if wave == WAVE then
		spawn("night")
	end
end)
