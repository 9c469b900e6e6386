-- A barrel swings from side to side. It gives the jump back, but knocks the jellyfish down.
local tween = require("@std/tween")

local RADIUS, STYLE = 38, "in_out_sine"

kind "barrel" {
	is = { "thing" },
	event = "barrel",
	shape = circle(RADIUS),
	radius = RADIUS,
	sprite = "art/barrel.svg",
	layer = 6,
	swing = 220,
	swing_ticks = 110,
	-- The jellyfish's speed after a knock: away from the barrel, and down.
	knock = vec(90, 320),
	spawned = function(self: Entity)
		local side = if math.random() < 0.5 then -1 else 1
		self.from, self.to = self.pos + vec(side * self.swing, 0), self.pos - vec(side * self.swing, 0)
		self.pos, self.spin, self.began = self.from, side * 0.8, world.tick
		tween.to(self, self.swing_ticks / 60, { pos = self.to }, { style = STYLE, rounds = math.huge, yoyo = true })
	end,
	-- Where the tween will have taken it after so many more ticks.
	pos_in = function(self: Entity, ticks: number): vector
		local phase = (world.tick + ticks - self.began) / self.swing_ticks % 2
		return self.from + (self.to - self.from) * tween.ease(STYLE, 1 - math.abs(1 - phase))
	end,
	struck = function(self: Entity)
		sound.play("sound/barrel.ogg", { pitch = { 0.9, 1.1 } })
		particles.burst {
			pos = self.pos,
			count = 14,
			speed = { 120, 340 },
			gravity = vec(0, 500),
			color = "#e8ad6a",
			size = { 4, 10 },
		}
	end,
}
