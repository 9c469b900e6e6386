-- A toadstool throws whatever comes onto it into the air.
local effects = require("@pumpkin_boy/effects")

local SPOTS, WOBBLE_SECONDS = 6, 0.5

kind "toadstool" {
	shape = box(0.8, 0.7, 0.8),
	-- How high it throws, and the most sideways speed that it leaves, so that a bounce has a reach to learn.
	height = 2.7,
	carry = 4.4,
	sprung_at = -math.huge,

	touch = {
		weight = function(self: Entity, weight: Entity)
			if weight.parent then
				return
			end
			local sideways: vector = weight.vel * vec(1, 0, 1)
			sideways *= math.min(1, self.carry / vector.magnitude(sideways))
			weight.vel = sideways + vec(0, math.sqrt(-2 * weight.gravity.y * self.height), 0)
			weight.flying, self.sprung_at = false, world.time
			sound.play("sound/throw.ogg", { pitch = 1.5 })
			effects.sparks(self.pos, 12)
		end,
	},

	draw = function(self: Entity)
		local age = math.min(1, (world.time - self.sprung_at) / WOBBLE_SECONDS)
		local squash = 0.4 * (1 - age) * math.cos(age * 14)
		local cap, scale = self.pos + vec(0, 0.25, 0), vec(1 + squash / 2, 0.4 * (1 - squash), 1 + squash / 2)
		draw.shape(capsule(0.18, 0.2), self.pos, { color = "#f3e3c8" })
		draw.shape(circle(0.55), cap, { color = "#f0364f", glow = 0.45, scale = scale })
		for spot = 1, SPOTS do
			local turn = spot / SPOTS * 2 * math.pi
			local place = cap + vec(math.cos(turn) * 0.32, 0.43, math.sin(turn) * 0.32) * scale
			draw.shape(circle(0.09), place, { color = "white", glow = 0.6, scale = vec(1, 0.5, 1), shadow = false })
		end
	end,
}
