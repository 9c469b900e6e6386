-- The way to the good ending: the voice's pull on the hero fails, and at last its mask breaks.
local effects = require("../effects")
local message = require("../message")
local palette = require("../palette")
local tween = require("@std/tween")

require("@std/skills")

local function brighten(dawn: number, seconds: number)
	tween.to(world.first("fight"), seconds, { dawn = dawn })
end

-- The voice reaches for what it has lent, and finds nothing. The hero's own strength shows.
kind "grasp" {
	is = { "skill" },
	delay = 1,
	uses = 1,

	effect = function(_self: Entity)
		local flyer = world.first("flyer")
		if flyer and not flyer.radiant then
			flyer.shot, flyer.radiant = "bright_feather", true
			message.say("answer", "I took nothing from you. These wings are mine.")
			effects.feathers(flyer.pos, 40)
			sound.play("sound/checkpoint.ogg")
			brighten(0.35, 6)
		end
	end,
}

kind "shatter" {
	is = { "skill" },
	delay = 0,
	windup = 3.5,
	uses = 1,
	layer = 7,

	begin = function(self: Entity)
		local flyer = world.first("flyer")
		if flyer == nil then
			return self:remove()
		end
		flyer.spared = true
		message.say("answer", "I hear you. I just don't believe you any more.")
		sound.music(nil, { fade = 3 })
		brighten(1, 5)
		self:every(0.25, "crack")
	end,

	crack = function(self: Entity)
		effects.sparks(self.pos + vec(math.random(-90, 90), math.random(-100, 100)), palette.gold, 16, 420)
		sound.play("sound/enemy_death.ogg", { pitch = { 0.5, 0.9 } })
		camera.shake(6)
	end,

	effect = function(_self: Entity, boss: Entity)
		particles.burst {
			pos = boss.pos,
			sprite = boss.sprite,
			pieces = 7,
			speed = { 80, 420 },
			gravity = vec(0, 260),
			spin = { -3, 3 },
			life = { 1.5, 2.5 },
		}
		effects.feathers(boss.pos, 80)
		boss:defeat()
		emit("boss_defeated", boss)
	end,

	draw = function(self: Entity)
		effects.glow(self.pos, 900 * self:progress(), palette.gold, self:progress())
	end,
}
