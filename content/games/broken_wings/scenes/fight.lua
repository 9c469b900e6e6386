-- The second half: the waves of waves.csv, then the boss.
local bargains = require("../bargains")
local hud = require("../fight/hud")
local palette = require("../palette")
local scenes = require("@std/scenes")
local sky = require("../fight/sky")
local waves = require("@std/waves")

require("../fight/boss")
require("../fight/enemies")
require("../fight/flyer")
require("../fight/heart")

local POINTS_PER_HEART = 500

kind "fight" {
	is = { "scene" },
	score = 0,
	-- How far the storm has given way to the morning, from 0 to 1.
	dawn = 0,

	enter = function(self: Entity)
		self.born = world.time
		bargains.grant(spawn("flyer", { pos = vec(640, 480) }), "flyer")
		sound.music("sound/music_fight.ogg", { volume = 0.5 })
		local first_wave = if self.from == "boss" then math.huge else tonumber(self.from or 0)
		waves.start("waves.csv", (assert(first_wave, `"{self.from}" is not a bargain, a wave's number or "boss"`)))
	end,

	leave = function(_self: Entity)
		waves.stop()
	end,

	fall = function(self: Entity)
		scenes.go("fallen", { score = self.score }, { seconds = 1.6, color = palette.ink })
	end,

	draw = function(self: Entity)
		sky.draw(self.dawn)
		hud.draw(self)
	end,
}

-- Handles an event only during the fight, which the handler gets first.
local function in_fight(event: string, handler: (fight: Entity, ...any) -> ())
	on(event, function(...: any)
		local fight = world.first("fight")
		if fight then
			handler(fight, ...)
		end
	end)
end

in_fight("wave_started", function(fight: Entity)
	fight.wave_began = world.time
	sound.play("sound/wave_start.ogg")
end)

in_fight("waves_cleared", function()
	spawn("boss")
	sound.music("sound/music_boss.ogg", { volume = 0.5 })
end)

in_fight("enemy_defeated", function(fight: Entity, enemy: Entity)
	fight.score += enemy.points
end)

in_fight("hero_fell", function(fight: Entity)
	sound.music(nil)
	fight:after(1, "fall")
end)

in_fight("boss_defeated", function(fight: Entity)
	local flyer = world.first("flyer")
	local score = fight.score + POINTS_PER_HEART * (if flyer then flyer.health else 0)
	scenes.go("good_ending", { score = score }, { seconds = 4, color = palette.cream })
end)

in_fight("bargains_reclaimed", function(fight: Entity)
	scenes.go("bad_ending", { score = fight.score }, { style = "iris", seconds = 4, color = palette.ink })
end)
