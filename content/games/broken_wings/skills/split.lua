-- Once wounded, the owner bursts into smaller enemies.
require("@std/skills")

kind "split" {
	is = { "skill" },
	delay = 0,
	below = 0.4,
	into = "splitling",
	count = 5,

	condition = function(self: Entity, owner: Entity): boolean
		return owner.health <= owner.max_health * self.below
	end,

	effect = function(self: Entity, owner: Entity)
		spawner.ring(self.into, { pos = owner.pos, count = self.count, radius = 20, angle = math.random() * math.pi })
		owner:defeat()
	end,
}
