-- The top of the climb, where the hero's wings open.
local effects = require("../effects")
local message = require("../message")
local palette = require("../palette")
local scenes = require("@std/scenes")

kind "gate" {
	shape = box(40, 250),
	sprite = "art/gate.svg",

	touch = {
		climber = function(self: Entity, climber: Entity)
			if not climber.controlled then
				return
			end
			climber.controlled = false
			effects.feathers(climber.pos, 60)
			sound.play("sound/checkpoint.ogg", { pitch = 1.5 })
			sound.music(nil, { fade = 3 })
			self:after(message.say("message", "You thought I lived down there? I go wherever you go.") - 1, "open")
		end,
	},

	open = function(_self: Entity)
		scenes.go("fight", nil, { seconds = 2.4, color = palette.cream })
	end,

	draw = function(self: Entity)
		effects.glow(self.pos, 560 + 30 * math.sin(world.time * 2), palette.gold, 0.3)
	end,
}
