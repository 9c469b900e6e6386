-- Sticky coral covers a stretch of a wall, and holds the jellyfish until it jumps off.
local effects = require("../effects")

kind "coral" {
	is = { "obstacle" },
	event = "coral",
	shape = box(100, 280),
	sprite = "art/coral.svg",
	frames = 6,
	fps = 7,
	layer = 4,
	spawned = function(self: Entity)
		self.flip = self.pos.x > 0
	end,
	gripped = function(_self: Entity, pos: vector)
		effects.sparks(pos, "#5ff0b0", 12)
		sound.play("sound/stick.ogg")
	end,
}
