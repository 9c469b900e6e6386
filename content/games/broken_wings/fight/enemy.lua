-- What every enemy has: health, points, and a list of skills that is the whole of its behaviour.
local effects = require("../effects")
local palette = require("../palette")

require("@std/skills")
require("./harm")

kind "enemy" {
	is = { "harm", "skilled" },
	layer = 5,
	max_health = 1,
	points = 50,
	speed = 150,

	spawned = function(self: Entity)
		self.health = self.health or self.max_health
		kinds.skilled.spawned(self)
	end,

	hurt = function(self: Entity, damage: number)
		self.health -= damage
		self:flinch()
		if self.health <= 0 then
			self:defeat()
		end
	end,

	flinch = function(self: Entity)
		self.tint = palette.amber
		self:after(0.05, "recover")
		sound.play("sound/enemy_hit.ogg", { pitch = { 0.9, 1.15 } })
	end,

	recover = function(self: Entity)
		self.tint = nil
	end,

	defeat = function(self: Entity)
		self:remove()
		effects.smoke(self.pos, 22, 6)
		effects.sparks(self.pos, palette.magenta, 16, 320)
		sound.play("sound/enemy_death.ogg", { pitch = { 0.85, 1.2 } })
		emit("enemy_defeated", self)
	end,
}
