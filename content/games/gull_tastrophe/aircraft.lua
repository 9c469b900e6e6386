-- Drones and the helicopter hover about the gull and shoot at it.
require("./weapons")
require("./wreckable")
local town = require("./town")

local BEAM_COLOR = "#fff3b0"

kind "aircraft" {
	is = { "wreckable", "skilled" },
	layer = 12,
	fps = 24,
	hurt_by = { dash = 1, poop = 2, blast = 1 },
	agility = 2,

	spawned = function(self: Entity)
		kinds.skilled.spawned(self)
		self.phase = math.random() * 2 * math.pi
	end,

	-- It swings from one side of the gull to the other, and keeps between `highest` and `lowest`.
	update = function(self: Entity, dt: number)
		local gull = world.first("gull")
		local quarry = if gull then gull.pos else camera.pos
		local swing = world.time * self.swing_rate + self.phase
		local height = math.clamp(quarry.y - 60 + math.sin(swing * 2.3) * 110, self.highest, self.lowest)
		local way = vec(quarry.x + math.clamp(math.sin(swing) * 2, -1, 1) * self.stand_off, height) - self.pos
		local wanted = way * math.min(2, self.speed / math.max(1, vector.magnitude(way)))
		self.vel += (wanted - self.vel) * self.agility * dt
		self.flip, self.angle = quarry.x < self.pos.x, self.vel.x / 1600
	end,
}

kind "drone" {
	is = { "aircraft" },
	shape = box(60, 34),
	sprite = "art/drone.svg",
	frames = 2,
	sound = "sound/smash.ogg",
	skills = { "shoot_dart" },
	rewards = { chips = 1 },
	speed = 300,
	stand_off = 300,
	swing_rate = 0.6,
	highest = 110,
	lowest = 460,
}

kind "helicopter" {
	is = { "aircraft" },
	shape = box(190, 90),
	sprite = "art/helicopter.svg",
	frames = 3,
	health = 10,
	pieces = 6,
	shake = 14,
	blast = { radius = 190, amount = 3 },
	skills = { "dart_spray", "net_cannon" },
	rewards = { fish = 3, golden_feather = 1 },
	speed = 400,
	stand_off = 330,
	swing_rate = 0.35,
	highest = 170,
	lowest = 300,

	spawned = function(self: Entity)
		kinds.aircraft.spawned(self)
		self:every(0.5, function()
			town.play("sound/rotor.ogg", self.pos)
		end)
	end,

	draw = function(self: Entity)
		kinds.wreckable.draw(self)
		local gull = world.first("gull")
		local lamp = self.pos + vec(if self.flip then -70 else 70, 34)
		if gull and vector.magnitude(gull.pos - lamp) > 60 then
			local along = vector.normalize(gull.pos - lamp)
			local across = vec(-along.y, along.x) * 56
			local light = { color = BEAM_COLOR, alpha = 0.12, additive = true, layer = 11 }
			draw.polygon({ lamp, gull.pos + across, gull.pos - across }, light)
			draw.circle(gull.pos, 76, { color = BEAM_COLOR, alpha = 0.3, soft = 40, additive = true, layer = 11 })
		end
	end,
}
