-- The light that a moth had swallowed. It is worth a trip through the dust: for a while, feathers fly twice as often.
local effects = require("@broken_wings/effects")
local palette = require("@broken_wings/palette")

local FRENZY_SECONDS = 4

local function calm(flyer: Entity)
	flyer.shot_seconds = nil
end

kind "glimmer" {
	shape = circle(40),
	sprite = "broken_wings:art/hud_feather.svg",
	layer = 3,
	lifetime = 6,

	touch = {
		flyer = function(self: Entity, flyer: Entity)
			self:remove()
			flyer.shot_seconds = kinds.flyer.shot_seconds / 2
			flyer:cancel(calm)
			flyer:after(FRENZY_SECONDS, calm)
			effects.sparks(self.pos, palette.cream, 14, 260)
			sound.play("broken_wings:sound/pickup.ogg", { pitch = { 1.4, 1.6 } })
		end,
	},

	draw = function(self: Entity)
		effects.glow(self.pos, 110 + 20 * math.sin(world.time * 8), palette.gold, 0.5)
	end,
}
