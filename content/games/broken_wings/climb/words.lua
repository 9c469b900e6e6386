-- The words along the way: signs that teach the controls, and the shadows in which the voice waits.
local effects = require("../effects")
local hint = require("../hint")
local message = require("../message")
local palette = require("../palette")
local tween = require("@std/tween")

-- A `text` that names a control breaks only where it has a new line. Any other wraps.
kind "sign" {
	draw = function(self: Entity)
		local look: Fields = { size = 17, color = palette.lilac, layer = 2 }
		if hint.names_control(self.text) then
			hint.draw(self.text, self.pos, look)
		else
			look.align, look.width, look.shadow = "center", 320, palette.ink
			draw.text(self.text, self.pos, look)
		end
	end,
}

-- Says its `text` when the hero comes near, and melts away.
kind "haunt" {
	shape = circle(170),
	sprite = "art/voice_shadow.svg",
	frames = 6,
	fps = 6,
	alpha = 0.7,
	-- Behind the rock, so that it is never taken for something that can hurt.
	layer = -150,

	touch = {
		climber = function(self: Entity)
			self.shape, self.vel, self.lifetime = false, vec(0, -16), 3
			tween.to(self, 3, { alpha = 0 }, { style = "in_quad" })
			effects.smoke(self.pos, 40, 6)
			message.say("message", self.text)
		end,
	},
}
