-- The voice itself. Each phase is a list of skills, and even the change of phase is a skill.
local arena = require("./arena")

require("./enemies")
require("../skills/dread")
require("../skills/eye_beams")
require("../skills/next_phase")
require("../skills/reckoning")
require("../skills/shatter")
require("../skills/summon")

kind "boss" {
	is = { "enemy" },
	title = "The Voice",
	shape = circle(95),
	sprite = "art/boss_1.svg",
	pos = vec(640, -160),
	target = vec(640, 175),
	eyes = { vec(-46, -20), vec(46, -20) },
	max_health = 750,
	points = 5000,
	speed = 170,
	glow_width = 360,
	skills = { "glide", "next_phase" },
	phase = 0,

	-- `ends_at` is a share of its health. A hero who has taken a bargain never sees a phase that `needs_own_strength`.
	phases = {
		{
			ends_at = 0.75,
			sprite = "art/boss_1.svg",
			taunt = "Look at me, then. I have been with you all along.",
			skills = { "sway", "cruel_words", "heavy_sigh", "eye_beams" },
		},
		{
			ends_at = 0.48,
			sprite = "art/boss_2.svg",
			taunt = "You will tire. You always do.",
			skills = { "sway", "dread", "summon", "cruel_words", "eye_beams" },
		},
		{
			ends_at = 0,
			needs_own_strength = true,
			sprite = "art/boss_3.svg",
			taunt = "Enough. Give back what I lent you... Where is it?",
			skills = { "sway", "grasp", "spiral", "closing_beams", "dread", "summon" },
		},
	},

	-- No blow takes it past the end of the present phase.
	least_health = function(self: Entity): number
		return self.max_health * (if self.phase > 0 then self.phases[self.phase].ends_at else 1)
	end,

	hurt = function(self: Entity, damage: number)
		if not self.untouchable and self.health > self:least_health() then
			self.health = math.max(self:least_health(), self.health - damage)
			self:flinch()
		end
	end,

	draw = function(self: Entity)
		kinds.enemy.draw(self)
		local glance = arena.heading(arena.angle_to_hero(self.pos)) * vec(8, 4)
		for _, eye in self.eyes :: { vector } do
			draw.sprite(
				"art/boss_eye.svg",
				self.pos + eye + glance,
				{ frames = 4, frame = math.floor(world.time * 8) % 4 + 1 }
			)
		end
	end,
}
