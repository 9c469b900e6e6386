-- What there is to stand on. Each kind is a class in the map.
local effects = require("../effects")

require("@std/platformer")

local CRUMBLE_FRAMES = 5

kind "rock" { solid = true }

kind "ferry" { is = { "moving_platform" }, shape = box(96, 18), sprite = "art/platform_moving.svg" }

kind "crumble" {
	is = { "crumbling_platform" },
	shape = box(64, 18),
	sprite = "art/platform_crumble.svg",
	frames = CRUMBLE_FRAMES,
	frame = 1,

	cracked = function(self: Entity)
		self:crack()
		self:every(self.holds / (CRUMBLE_FRAMES - 1), "crack")
		sound.play("sound/crumble.ogg", { pitch = { 0.9, 1.1 } })
	end,

	crack = function(self: Entity)
		self.frame = math.min(self.frame + 1, CRUMBLE_FRAMES)
	end,

	collapsed = function(self: Entity)
		self:cancel("crack")
		particles.burst {
			pos = self.pos,
			sprite = self.sprite,
			frames = CRUMBLE_FRAMES,
			pieces = 3,
			speed = { 10, 60 },
			gravity = vec(0, 900),
			spin = { -4, 4 },
		}
	end,

	restored = function(self: Entity)
		self.frame = 1
		effects.smoke(self.pos, 16, 5)
	end,
}
