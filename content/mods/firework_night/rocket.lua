-- A rocket climbs, turns toward something worth hitting, and bursts.
local destructible = require("@std/destructible")

local COLORS = { "#ff5fa8", "#ffd84a", "#5ff0d0", "#a98bff", "#ff8a3c" }
-- In order of preference.
local QUARRY = { "aircraft", "roof", "car" }
local SIGHT = circle(750)

kind "rocket" {
	sprite = "art/rocket.svg",
	layer = 40,
	speed = 560,
	turn_rate = 7,
	climb_seconds = 0.35,
	fuse_seconds = 2,
	burst_range = 40,
	blast = { radius = 90, amount = 1 },

	spawned = function(self: Entity)
		self.color = COLORS[self.id % #COLORS + 1]
		self:after(self.climb_seconds, "seek")
	end,

	-- With nothing in sight it bursts in the sky, as it was meant to.
	seek = function(self: Entity)
		for _, name in QUARRY do
			local seen = world.overlap(SIGHT, self.pos, name)
			self.target = self.target or seen[self.id % math.max(1, #seen) + 1]
		end
		self:after(if self.target then self.fuse_seconds else math.random() * self.climb_seconds, "burst")
	end,

	update = function(self: Entity, dt: number)
		particles.burst { pos = self.pos, count = 2, speed = 30, size = { 4, 9 }, color = self.color, life = 0.4 }
		if self.target == nil then
			return
		end
		local way = self.target.pos - self.pos
		local turn = (math.atan2(way.y, way.x) - self.angle + math.pi) % (2 * math.pi) - math.pi
		local heading = self.angle + math.clamp(turn, -self.turn_rate * dt, self.turn_rate * dt)
		self.angle, self.vel = heading, vec(math.cos(heading), math.sin(heading)) * self.speed
		if vector.magnitude(way) < self.burst_range then
			self:burst()
		end
	end,

	burst = function(self: Entity)
		self:remove()
		destructible.blast(self.pos, self.blast, self)
		particles.burst {
			pos = self.pos,
			count = 70,
			speed = { 380, 520 },
			drag = 3,
			gravity = vec(0, 90),
			size = { 5, 10 },
			life = { 0.8, 1.4 },
			color = self.color,
		}
		emit("firework_burst", self)
	end,
}
