-- A checkpoint, left by someone who came this way before. If it has a `text`, the hero thinks that on lighting it.
local effects = require("../effects")
local message = require("../message")
local palette = require("../palette")

local FLAME = vec(0, -8)

kind "lantern" {
	-- Tall, so that no jump passes over it.
	shape = polygon({ vec(-32, -170), vec(32, -170), vec(32, 40), vec(-32, 40) }),
	sprite = "art/lantern_unlit.svg",
	lit = false,

	light = function(self: Entity, climber: Entity)
		climber.checkpoint = self.pos
		self.lit, self.sprite, self.frames, self.fps = true, "art/lantern_lit.svg", 6, 9
		effects.sparks(self.pos + FLAME, palette.gold, 20, 200)
		sound.play("sound/checkpoint.ogg")
		if self.text then
			message.say("answer", self.text)
		end
		emit("lantern_lit", self)
	end,

	touch = {
		climber = function(self: Entity, climber: Entity)
			if not self.lit and climber.controlled then
				self:light(climber)
			end
		end,
	},

	draw = function(self: Entity)
		if self.lit then
			effects.glow(self.pos + FLAME, 340 + 12 * math.sin(world.time * 5 + self.id), palette.amber, 0.3)
		end
	end,
}
