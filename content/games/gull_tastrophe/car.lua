-- Cars drive up and down the road, and their blast sets off their neighbours.
require("./weapons")
require("./wreckable")

local PAINTS = { "art/car_red.svg", "art/car_teal.svg", "art/car_gold.svg" }
local LAMP_BLUE, LAMP_RED = vec(0.19, 0.44, 1), vec(1, 0.19, 0.19)

kind "car" {
	is = { "prop" },
	shape = box(116, 58),
	layer = 6,
	health = 2,
	hurt_by = { dash = 2, poop = 1, blast = 2 },
	blast = { radius = 125, amount = 2, delay = 0.15 },
	pieces = 4,
	-- The map gives parked cars a speed of 0.
	speed = 130,
	facing = 1,

	spawned = function(self: Entity)
		self.sprite = self.sprite or PAINTS[math.random(#PAINTS)]
	end,

	update = function(self: Entity)
		local road = world.first("road")
		if road and math.abs(self.pos.x - road.pos.x) > road.size.x / 2 then
			self.facing = math.sign(road.pos.x - self.pos.x)
		end
		self.vel, self.flip = vec(self.facing * self.speed, 0), self.facing < 0
	end,
}

kind "patrol_car" {
	is = { "car", "skilled" },
	sprite = "art/car_patrol.svg",
	speed = 230,
	skills = { "throw_net" },
	-- How far it overshoots the gull before it turns.
	leash = 480,

	update = function(self: Entity)
		local gull = world.first("gull")
		if gull and math.abs(gull.pos.x - self.pos.x) > self.leash then
			self.facing = math.sign(gull.pos.x - self.pos.x)
		end
		kinds.car.update(self)
	end,

	draw = function(self: Entity)
		kinds.wreckable.draw(self)
		local color = vector.lerp(LAMP_BLUE, LAMP_RED, if world.tick % 24 < 12 then draw.flashes() else 0)
		draw.circle(self.pos - vec(self.facing * 7, 24), 46, { color = color, soft = 46, additive = true })
	end,
}
