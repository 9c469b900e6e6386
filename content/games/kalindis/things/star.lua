-- A star gives the jump back. It grows again, so that a fall can be climbed out of.
local effects = require("../effects")
local tween = require("@std/tween")

kind "star" {
	is = { "thing" },
	event = "star",
	shape = circle(36),
	sprite = "art/star.svg",
	frames = 12,
	scale = 1,
	layer = 5,
	regrow_seconds = 1.5,
	collected = function(self: Entity)
		effects.sparks(self.pos, "#ffd84a", 16)
		sound.play("sound/star.ogg", { pitch = { 0.98, 1.02 } })
		tween.stop(self)
		self.shape, self.scale, self.alpha = false, 0.4, 0.3
		self:after(self.regrow_seconds, "regrow")
	end,
	regrow = function(self: Entity)
		self.shape, self.alpha = nil, nil
		tween.to(self, 0.3, { scale = 1 }, { style = "out_back" })
	end,
}
