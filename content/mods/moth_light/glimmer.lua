-- The light that a moth had swallowed. It is worth a trip through the dust: for a while, feathers fly twice as often.
local effects = require("@broken_wings/effects")
local palette = require("@broken_wings/palette")

local FRENZY_SECONDS = 4
-- It fades for this long before it goes.
local FADE_SECONDS = 1.5

local function calm(flyer: Entity)
	flyer.shot_seconds = nil
end

kind "glimmer" {
	shape = circle(40),
	sprite = "broken_wings:art/hud_feather.svg",
	layer = 3,
	alpha = 1,
	lifetime = 6,
	goes_at = math.huge,

	spawned = function(self: Entity)
		self.goes_at = world.time + (self.lifetime or math.huge)
	end,

	update = function(self: Entity)
		self.alpha = math.min(1, (self.goes_at - world.time) / FADE_SECONDS)
	end,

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
		effects.glow(self.pos, 110 + 20 * math.sin(world.time * 8), palette.gold, 0.5 * self.alpha)
	end,
}
