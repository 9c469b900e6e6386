-- Once wounded, the owner learns another skill.
local skills = require("@std/skills")

kind "enrage" {
	is = { "skill" },
	delay = 0,
	uses = 1,
	-- The share of its health at which this happens.
	below = 0.6,
	learns = "shard_fan",

	condition = function(self: Entity, owner: Entity): boolean
		return owner.health <= owner.max_health * self.below
	end,

	effect = function(self: Entity, owner: Entity)
		skills.add(owner, self.learns)
	end,
}
