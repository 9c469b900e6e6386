-- A heart mends one wound. It floats to its `target`, and waits there for a while.
local effects = require("../effects")
local palette = require("../palette")

-- It fades for this long before it goes.
local FADE_SECONDS = 2

kind "heart" {
	shape = circle(36),
	sprite = "art/pickup_health.svg",
	frames = 6,
	fps = 9,
	layer = 3,
	lifetime = 10,
	drag = 1,
	goes_at = math.huge,

	spawned = function(self: Entity)
		self.goes_at = world.time + (self.lifetime or math.huge)
		-- Under drag, a body travels its speed divided by the drag.
		self.vel = ((self.target or self.pos) - self.pos) * self.drag
	end,

	update = function(self: Entity)
		self.alpha = math.min(1, (self.goes_at - world.time) / FADE_SECONDS)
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
