-- Circles that warn, then strike: one on the hero, and the rest near by.
local arena = require("../fight/arena")
local palette = require("../palette")

require("@std/skills")

-- The radius of the ring in both pictures.
local ART_RADIUS = 124
local DISC_ALPHA = 0.3

-- Without its flash it is the warning's disc, now full, in a firm ring.
kind "strike" {
	is = { "harm" },
	scale = 1,
	layer = 15,
	lifetime = 0.25,

	draw = function(self: Entity)
		local radius = ART_RADIUS * self.scale
		draw.circle(self.pos, radius, { color = palette.magenta, alpha = DISC_ALPHA })
		draw.circle(self.pos, radius, { color = palette.pink, stroke = 8 })
		draw.sprite("art/area_strike.svg", self.pos, { scale = self.scale, additive = true, alpha = draw.flashes() })
	end,
}

kind "warning" {
	sprite = "art/warning_ring.svg",
	layer = 1,
	spin = 0.6,

	spawned = function(self: Entity)
		self.born, self.scale = world.time, self.radius / ART_RADIUS
		self:after(self.seconds, "strike")
	end,

	strike = function(self: Entity)
		self:remove()
		spawn("strike", { pos = self.pos, shape = circle(self.radius), scale = self.scale })
		camera.shake(5)
		sound.play("sound/area_strike.ogg")
	end,

	draw = function(self: Entity)
		local share = (world.time - self.born) / self.seconds
		draw.circle(self.pos, self.radius * share, { color = palette.magenta, alpha = DISC_ALPHA })
	end,
}

kind "dread" {
	is = { "skill" },
	delay = 3,
	cooldown = 4.5,
	count = 3,
	radius = 95,
	warning_seconds = 1.25,
	-- How far from the hero the other circles fall.
	distance = 260,

	effect = function(self: Entity)
		local hero, first = arena.hero_pos(), math.random() * 2 * math.pi
		for place = 1, self.count do
			local offset = arena.heading(first + 2 * math.pi * place / self.count) * self.distance
			local pos = if place == 1 then hero else arena.clamp(hero + offset)
			spawn("warning", { pos = pos, radius = self.radius, seconds = self.warning_seconds })
		end
		sound.play("sound/area_warning.ogg")
	end,
}
