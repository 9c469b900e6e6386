-- Food: what wreckage leaves behind, and what eating it does for the gull.
local poop = require("./poop")
local popups = require("./popups")
local style = require("./style")
local town = require("./town")

local BITE_RANGE, PULL_RANGE, PULL_SPEED = 32, 130, 620
-- It is seen to spill before it can be drawn in.
local SPILL_SECONDS = 0.35
-- It fades before it goes, but never so far that it could be missed.
local FADE_SECONDS, FAINTEST = 2.5, 0.25

kind "food" {
	shape = circle(15),
	body = "character",
	gravity = vec(0, 700),
	lifetime = 14,
	layer = 8,
	heals = 0,
	fills = 0,
	sound = "sound/eat.ogg",

	spawned = function(self: Entity)
		self.angle, self.born = 0, world.time
	end,

	update = function(self: Entity)
		local gull, age = world.first("gull"), world.time - self.born
		local way = if gull and age > SPILL_SECONDS then gull.pos - self.pos else nil
		self.alpha = math.clamp((kinds[self.kind].lifetime - age) / FADE_SECONDS, FAINTEST, 1)
		if way and vector.magnitude(way) < BITE_RANGE then
			self:feed(gull)
		elseif way and vector.magnitude(way) < PULL_RANGE then
			self.vel = vector.normalize(way) * PULL_SPEED
		elseif self.grounded then
			self.vel *= 0.85
		end
	end,

	feed = function(self: Entity, gull: Entity)
		self:remove()
		gull.belly = math.min(poop.BELLY, gull.belly + self.fills)
		if self.eaten then
			self:eaten(gull)
		end
		gull:heal(self.heals)
		town.play(self.sound, self.pos)
		particles.burst { pos = self.pos, count = 6, color = style.GOLD, size = { 3, 6 } }
		emit("ate", self, gull)
	end,
}

kind "chips" { is = { "food" }, sprite = "art/chips.svg", heals = 1, fills = 2 }

kind "fish" { is = { "food" }, sprite = "art/fish.svg", heals = 10, fills = 1 }

kind "chilli" {
	is = { "food" },
	sprite = "art/chilli.svg",
	sound = "sound/power.ogg",
	seconds = 5,
	eaten = function(self: Entity, gull: Entity)
		gull.fiery = self.seconds
		popups.show("Red hot!", gull.pos, style.PINK)
	end,
}

kind "golden_feather" {
	is = { "food" },
	sprite = "art/golden_feather.svg",
	sound = "sound/power.ogg",
	lifetime = 40,
	heals = 40,
	toughens = 20,
	eaten = function(self: Entity, gull: Entity)
		gull.max_health += self.toughens
		popups.show(`+{self.toughens} max health`, gull.pos, style.GOLD)
	end,
}

-- Version 1.0.0 made food blink, so its saves may hold some that is hidden.
on("migrate", function(old_version: string)
	if old_version == "1.0.0" then
		for _, food in world.all("food") do
			food.visible = true
		end
	end
end)
