-- Bullet patterns. All are one skill, `volley`, with different numbers.
local arena = require("../fight/arena")
local effects = require("../effects")
local palette = require("../palette")

require("@std/skills")

kind "volley" {
	is = { "skill" },
	windup = 0.4,
	bullet = "orb",
	count = 1,
	speed = 200,
	-- The arc that the bullets fill; with none, they make a ring.
	spread = false,
	-- Which way they go; with none, at the hero.
	direction = false,
	-- How far `direction` turns after each volley.
	twist = 0,
	muzzle = vector.zero,

	effect = function(self: Entity, owner: Entity)
		local from = owner.pos + self.muzzle
		local angle = self.direction or arena.angle_to_hero(from)
		local pattern: Fields = { pos = from, angle = angle, count = self.count, speed = self.speed }
		if self.spread then
			pattern.spread = self.spread
			spawner.fan(self.bullet, pattern)
		else
			spawner.ring(self.bullet, pattern)
		end
		self.direction = self.direction and self.direction + self.twist
		sound.play("sound/enemy_shot.ogg", { pitch = { 0.85, 1.15 } })
	end,

	draw = function(self: Entity)
		if self.casting then
			effects.glow(self.pos + self.muzzle, 130 * self:progress(), palette.magenta, 0.9)
		end
	end,
	layer = 6,
}

kind "aimed_shot" { is = { "volley" }, delay = 1.4, cooldown = 1.2, speed = 260 }

kind "shard_fan" { is = { "volley" }, delay = 0.2, cooldown = 2, bullet = "shard", count = 3, spread = 0.6, speed = 300 }

kind "ring_burst" { is = { "volley" }, delay = 1.6, cooldown = 2, count = 12, speed = 170 }

kind "weep" {
	is = { "volley" },
	delay = 1.2,
	cooldown = 0.8,
	bullet = "tear",
	count = 4,
	spread = 1.3,
	direction = math.pi / 2,
	speed = 110,
	muzzle = vec(0, 10),
}

local MOUTH = vec(0, 68)

kind "cruel_words" { is = { "shard_fan" }, delay = 2, cooldown = 1.9, count = 7, spread = 1.2, muzzle = MOUTH }

kind "heavy_sigh" {
	is = { "volley" },
	delay = 3.5,
	cooldown = 3.6,
	bullet = "great_orb",
	count = 18,
	speed = 150,
	muzzle = MOUTH,
}

kind "spiral" {
	is = { "volley" },
	delay = 1.5,
	windup = 0,
	cooldown = 0.26,
	count = 4,
	speed = 170,
	direction = 0,
	twist = 0.29,
}
