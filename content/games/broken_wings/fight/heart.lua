-- A heart mends one wound. It floats to its `target`, and waits there for a while.
local effects = require("../effects")
local palette = require("../palette")

kind "heart" {
	shape = circle(36),
	sprite = "art/pickup_health.svg",
	frames = 6,
	fps = 9,
	layer = 3,
	lifetime = 10,
	drag = 1,

	spawned = function(self: Entity)
		-- Under drag, a body travels its speed divided by the drag.
		self.vel = ((self.target or self.pos) - self.pos) * self.drag
	end,

	touch = {
		flyer = function(self: Entity, flyer: Entity)
			self:remove()
			flyer.health = math.min(flyer.max_health, flyer.health + 1)
			effects.sparks(self.pos, palette.gold, 18, 240)
			sound.play("sound/pickup.ogg")
		end,
	},
}
