-- Calls smaller enemies out of the owner's sides.
local effects = require("../effects")

require("@std/skills")

kind "summon" {
	is = { "skill" },
	delay = 5,
	windup = 0.8,
	cooldown = 8,
	minion = "wisp",
	count = 4,
	radius = 170,
	-- It waits while this many of them are still about.
	crowd = 3,

	condition = function(self: Entity): boolean
		return world.count(self.minion) < self.crowd
	end,

	begin = function(_self: Entity, owner: Entity)
		effects.smoke(owner.pos, 150, 14)
		sound.play("sound/summon.ogg")
	end,

	effect = function(self: Entity, owner: Entity)
		local arc = { pos = owner.pos, count = self.count, radius = self.radius, angle = -math.pi / 2, spread = 4 }
		spawner.fan(self.minion, arc)
	end,
}
