-- A crate of fireworks. It drifts down to the street, and lets its rockets go when it breaks.
require("./rocket")
local town = require("@gull_tastrophe/town")

local UP = -math.pi / 2

kind "firework_crate" {
	is = { "prop" },
	shape = box(54, 64),
	sprite = "art/firework_crate.svg",
	hurt_by = { any = 1 },
	rockets = 5,
	vel = vec(0, 70),

	update = function(self: Entity)
		if self.pos.y + self.shape.size.y / 2 >= town.GROUND then
			self.vel = vector.zero
		end
	end,

	destroyed = function(self: Entity)
		spawner.fan(
			"rocket",
			{ pos = self.pos, count = self.rockets, angle = UP, spread = 1.8, speed = kinds.rocket.speed }
		)
		town.play("sound/dart.ogg", self.pos)
	end,

	draw = function(self: Entity)
		if self.vel.y > 0 then
			local sway = math.sin(world.time * 2) * 0.15
			draw.sprite("art/parachute.svg", self.pos - vec(0, 8), { anchor = vec(0.5, 1), angle = sway, layer = 1 })
		end
	end,
}
