-- The hero's shots.
local effects = require("../effects")
local palette = require("../palette")

kind "feather" {
	shape = point(),
	sprite = "art/shot_feather.svg",
	layer = 8,
	lifetime = 1,
	speed = 1050,
	damage = 1,
	touch = {
		enemy = function(self: Entity, enemy: Entity, hit: Hit)
			self:remove()
			effects.sparks(hit.pos, palette.gold, 3, 200)
			enemy:hurt(self.damage)
		end,
	},
}

-- What a hero who owes the voice nothing throws in the boss's last phase.
kind "bright_feather" { is = { "feather" }, scale = 1.6, damage = 2, speed = 1250 }
