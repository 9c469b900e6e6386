-- The boy's body: what he is and can do. states.lua decides when he does it.
local effects = require("./effects")
local fsm = require("@std/fsm")
local states = require("./states")

-- With the head on, one taller shape stands for both. It is a little wider than the head, so a throw starts clear of walls.
local BARE = { shape = capsule(0.3, 0.3), lift = 0.45 }
local WHOLE = { shape = capsule(0.37, 0.86), lift = 0.8 }
local HEADROOM = circle(0.28)
local HEAD_HEIGHT = 1.22

local function reshape(self: Entity, form: Fields)
	self.pos += vec(0, form.lift - self.lift, 0)
	self.shape, self.lift = form.shape, form.lift
end

kind "boy" {
	is = { "weight" },
	shape = WHOLE.shape,
	lift = WHOLE.lift,
	neck = vec(0, HEAD_HEIGHT - WHOLE.lift, 0),
	body = "character",
	gravity = vec(0, -20, 0),
	states = states,

	walk_speed = 3.4,
	haul_speed = 2,
	reach = 1.25,
	drop_speed = 1.5,
	throw_speed = 8.5,
	-- A throw's angle climbs to the steepest, stays there, and sinks again as fast as it climbed.
	steepest = math.rad(60),
	climb_seconds = 1.4,
	stay_seconds = 2.5,

	-- His turn about the vertical, where 0 faces the camera. The entity itself never turns, so neither does what he holds.
	heading = 0,
	wearing = true,
	clip = "idle",

	spawned = function(self: Entity)
		kinds.weight.spawned(self)
		self.head = spawn("head")
		self.head:put_on(self)
		self.machine = fsm.new(self.states, "walking", self)
	end,

	update = function(self: Entity, dt: number)
		self.machine:update(dt)
		if self.grounded then
			local spot = vec(math.round(self.pos.x), self.pos.y, math.round(self.pos.z))
			local below = world.ray(spot, spot - vec(0, self.lift + 0.1, 0), "land")
			if below and #world.overlap(HEADROOM, below.pos + vec(0, 0.85, 0), { solid = true }) == 0 then
				self.home = below.pos
			end
		end
	end,

	feet = function(self: Entity): vector
		return self.pos - vec(0, self.lift, 0)
	end,

	facing = function(self: Entity): vector
		return vec(math.sin(self.heading), 0, math.cos(self.heading))
	end,

	can_wear = function(self: Entity): boolean
		local head, solids = self.head, { solid = true }
		return not self.wearing
			and not head.flying
			and vector.magnitude(head.pos - self.pos) < self.reach
			and world.ray(self.pos, head.pos, solids) == nil
			and #world.overlap(HEADROOM, self:feet() + vec(0, HEAD_HEIGHT, 0), solids) == 0
	end,

	wear = function(self: Entity)
		self.wearing = true
		reshape(self, WHOLE)
		self.head:put_on(self)
		sound.play("sound/wear.ogg")
		effects.sparks(self.head.pos, 10)
		emit("head_worn", self.head)
	end,

	part = function(self: Entity, vel: vector)
		self.wearing = false
		self.head:launch(self, vel)
		reshape(self, BARE)
	end,

	drop = function(self: Entity)
		self:part((self:facing() + vec(0, 1, 0)) * self.drop_speed)
		sound.play("sound/drop.ogg")
		emit("head_dropped", self.head)
	end,

	throw = function(self: Entity)
		self:part(self.launch)
		sound.play("sound/throw.ogg")
		emit("head_thrown", self.head)
	end,

	-- The nearest crate in reach that stands on his own level.
	crate_at_hand = function(self: Entity): Entity?
		local nearest, least = nil, self.reach
		for _, crate in world.all("crate") do
			local offset: vector = crate.pos - vec(0, crate.lift, 0) - self:feet()
			local between = world.ray(self:feet() + vec(0, crate.lift, 0), crate.pos, { solid = true, ignore = crate })
			if vector.magnitude(offset) < least and math.abs(offset.y) < 0.5 and not between then
				nearest, least = crate, vector.magnitude(offset)
			end
		end
		return nearest
	end,

	come_back = function(self: Entity)
		self.machine:send("fell")
		kinds.weight.come_back(self)
	end,

	touch = {
		bog = function(self: Entity)
			self:come_back()
		end,
	},

	draw = function(self: Entity)
		local feet: vector = self:feet()
		draw.model("models/body.glb", feet, { rotation = vec(0, self.heading, 0), animation = self.clip })
		if self.wearing then
			local bob = if self.clip == "walk" then 0.03 * math.sin(world.time * 16) else 0
			local rotation = vec(-0.2 - (self.pitch or 0) * 0.6, self.heading, bob * 2)
			draw.model("models/head.glb", feet + vec(0, HEAD_HEIGHT + bob, 0), { rotation = rotation })
		end
	end,
}
