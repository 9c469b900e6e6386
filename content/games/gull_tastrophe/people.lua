-- The townsfolk. A hit sends one running for good, and it drops what it was eating.
require("./weapons")
require("@std/destructible")
local response = require("./response")
local skills = require("@std/skills")
local town = require("./town")
local warning = require("@std/warning")

local STRIDE_FRAMES, ALL_FRAMES = 4, 8
local OUTFITS = { "art/stroller_a.svg", "art/stroller_b.svg", "art/stroller_c.svg" }
local HEIGHT = 74
local RUN_AWAY_SPEED = 300

-- The second half of a person's strip has the arms in the air.
local function stride(self: Entity, speed: number, has_arms_up: boolean)
	local step = if speed > 0 then math.floor(world.time * (4 + speed / 25) + self.id) % STRIDE_FRAMES else 1
	self.vel = vec(self.facing * speed, self.vel.y)
	self.flip, self.frame = self.facing < 0, 1 + step + (if has_arms_up then STRIDE_FRAMES else 0)
end

local function side(offset: number): number
	return if offset < 0 then -1 else 1
end

kind "person" {
	is = { "destructible" },
	shape = box(32, HEIGHT),
	height = HEIGHT,
	frames = ALL_FRAMES,
	frame = 1,
	layer = 4,
	hurt_by = { dash = 1, poop = 1, blast = 1 },
	pieces = 0,
	-- How far out of sight it goes home.
	range = 700,

	update = function(self: Entity)
		if town.is_near(self.pos, self.range) then
			self:behave(world.first("gull"))
		else
			self:remove()
		end
	end,

	destroyed = function(self: Entity, damage_type: string, source: Entity?)
		local is_splatted = damage_type == "poop"
		local facing = side(self.pos.x - (source or self).pos.x)
		spawn("runaway", {
			pos = self.pos,
			sprite = self.sprite,
			facing = facing,
			is_splatted = is_splatted,
			vel = vec(0, if is_splatted then -200 else -520),
			spin = if is_splatted then 0 else facing * 9,
		})
		town.play("sound/yelp.ogg", self.pos)
		emit(if is_splatted then "splatted" else "bowled_over", self)
	end,
}

kind "stroller" {
	is = { "person" },
	rewards = { chips = 0.7 },
	speed = 50,
	flee_speed = 170,
	-- How near the gull must be to frighten it, for each warning level.
	fright = 190,

	spawned = function(self: Entity)
		self.sprite, self.facing = OUTFITS[math.random(#OUTFITS)], self.facing or side(math.random() - 0.5)
		self.pace = 0.8 + math.random() * 0.4
	end,

	behave = function(self: Entity, gull: Entity?)
		local level = warning.level()
		local is_afraid = gull ~= nil and level > 0 and math.abs(gull.pos.x - self.pos.x) < self.fright * (level + 1)
		if gull and is_afraid then
			self.facing = side(self.pos.x - gull.pos.x)
		end
		stride(self, self.pace * (if is_afraid then self.flee_speed else self.speed), is_afraid)
	end,
}

-- Closes in on the gull, and stands still to throw.
kind "thrower" {
	is = { "person", "skilled" },

	spawned = function(self: Entity)
		kinds.skilled.spawned(self)
		self.stand_off = math.random(120, 380)
	end,

	behave = function(self: Entity, gull: Entity?)
		local offset = if gull then gull.pos.x - self.pos.x else 0
		local is_throwing = false
		for _, skill in skills.of(self) do
			is_throwing = is_throwing or skill.casting
		end
		self.facing = side(offset)
		stride(self, if math.abs(offset) > self.stand_off and not is_throwing then self.speed else 0, is_throwing)
	end,
}

kind "angry_local" {
	is = { "thrower" },
	sprite = "art/local.svg",
	speed = 80,
	skills = { "throw_sandal" },
	rewards = { chips = 1 },
}

kind "officer" {
	is = { "thrower" },
	sprite = "art/officer.svg",
	speed = 190,
	range = 1500,
	rewards = { fish = 0.25 },

	spawned = function(self: Entity)
		kinds.thrower.spawned(self)
		self:take_orders()
	end,

	take_orders = function(self: Entity)
		skills.set(self, response.officer_skills())
	end,
}

on("warning_raised", function()
	for _, officer in world.all("officer") do
		officer:take_orders()
	end
end)

kind "runaway" {
	shape = circle(HEIGHT / 2),
	body = "character",
	gravity = vec(0, 1400),
	frames = ALL_FRAMES,
	layer = 5,
	lifetime = 2,
	alpha = 1,

	update = function(self: Entity, dt: number)
		if self.grounded and self.vel.y >= 0 then
			self.spin, self.angle = 0, 0
			self.alpha = math.max(0, self.alpha - dt * 0.8)
		end
		stride(self, RUN_AWAY_SPEED, true)
	end,

	draw = function(self: Entity)
		if self.is_splatted then
			draw.sprite("art/splat.svg", self.pos - vec(0, 27), { scale = 0.65, alpha = self.alpha })
		end
	end,
}
