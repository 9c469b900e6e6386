-- Shows a line through the hero, then rushes along it. The owner's drag brings it to rest.
local arena = require("../fight/arena")
local palette = require("../palette")

require("@std/skills")

kind "lunge" {
	is = { "skill" },
	delay = 1.3,
	windup = 0.75,
	cooldown = 1.5,
	overshoot = 220,

	begin = function(self: Entity, owner: Entity)
		local way = arena.heading(arena.angle_to_hero(owner.pos))
		self.goal = arena.clamp(arena.hero_pos() + way * self.overshoot)
		owner.vel, owner.angle = vector.zero, arena.angle_of(self.goal - owner.pos)
	end,

	effect = function(self: Entity, owner: Entity)
		owner.vel = (self.goal - owner.pos) * owner.drag
		sound.play("sound/dash.ogg", { pitch = { 0.6, 0.7 } })
	end,

	draw = function(self: Entity)
		if self.casting then
			draw.line(self.pos, self.goal, { color = palette.magenta, width = 30, alpha = 0.22 * self:progress() })
			draw.line(self.pos, self.goal, { color = palette.pink, alpha = 0.6 })
		end
	end,
}
