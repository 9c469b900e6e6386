-- The pumpkin: cargo while it is worn, and a ball that can be rolled while it is loose.
local effects = require("./effects")

local RADIUS = 0.35
local PROBE, PROBE_DEPTH = circle(RADIUS - 0.05), 0.12

kind "head" {
	is = { "weight" },
	shape = circle(RADIUS),
	lift = RADIUS,
	model = "models/head.glb",
	body = "rigid",
	gravity = vec(0, -14, 0),
	mass = 1,
	friction = 1,
	-- The force of a full stick, and the drag per metre a second that sets its top speed.
	push = 26,
	resistance = 6.5,
	-- The rate at which it slows with no input, per second.
	brake = 16,
	-- Whether the stick is rolling it, and whether it has touched nothing since it left the boy.
	steered = false,
	flying = false,

	put_on = function(self: Entity, boy: Entity)
		self.body, self.gravity, self.model, self.flying, self.spin_drag = "free", false, false, false, 0
		self.vel, self.angular_vel = vector.zero, vector.zero
		self.pos = boy.pos + boy.neck
		self:attach(boy, boy.neck)
	end,

	launch = function(self: Entity, boy: Entity, vel: vector)
		self:detach()
		self.body, self.gravity, self.model, self.flying = nil, nil, nil, true
		self.home, self.rotation, self.vel = boy.home, vec(0, boy.heading, 0), vel
		self.angular_vel = vector.cross(vec(0, 1, 0), vel)
	end,

	update = function(self: Entity)
		if self.parent or self.flying then
			return
		end
		local is_resting = world.sweep(PROBE, self.pos, self.pos - vec(0, PROBE_DEPTH, 0), { solid = true }) ~= nil
		local stick = if self.steered then input.axis("move") else vector.zero
		local is_braking = is_resting and stick == vector.zero
		local rolling: vector = self.vel * vec(1, 0, 1)
		self.spin_drag = if is_braking then self.brake else 0
		if is_braking then
			self:force(-rolling * self.brake * self.mass)
		elseif stick ~= vector.zero then
			self:force(vec(stick.x, 0, stick.y) * self.push - rolling * self.resistance)
		end
	end,

	touch = {
		obstacle = function(self: Entity, _other: Entity, hit: Hit)
			if self.flying then
				self.flying = false
				sound.play("sound/thud.ogg", { pitch = { 0.95, 1.15 } })
				effects.dust(hit.pos - hit.normal * RADIUS, 8)
				emit("head_landed", self, hit)
			end
		end,
		bog = function(self: Entity)
			self:come_back()
		end,
	},

	draw = function(self: Entity)
		local flicker = 1 + 0.08 * math.sin(world.time * 13) * draw.flashes()
		draw.light(self.pos + vec(0, 0.7, 0.5), { color = "#ffa347", range = 4.5, strength = flicker })
	end,
}
