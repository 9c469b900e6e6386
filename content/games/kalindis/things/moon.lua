-- A moon holds the wave still for a while.
local effects = require("../effects")

kind "moon" {
	is = { "thing" },
	event = "pickup",
	shape = circle(40),
	sprite = "art/moon.svg",
	layer = 5,
	freeze_seconds = 5,
	collected = function(self: Entity)
		effects.sparks(self.pos, "#9fd4ff", 28)
		sound.play("sound/moon.ogg")
		for _, wave in world.all("wave") do
			wave:freeze(self.freeze_seconds)
		end
		self:remove()
	end,
}
