-- The player. Input and touches become events for the state machine in states.lua.
local fsm = require("@std/fsm")
local score = require("./score")
local slingshot = require("@std/slingshot")
local states = require("./states")

local RADIUS = 28
local CAMERA_OFFSET, CAMERA_LAG, CAMERA_BOTTOM = vec(0, -300), 0.16, 300
local LEAN_RATE, MOST_LEAN, SQUASH = 12, 0.9, vec(0.16, -0.2)

-- It leans into a pull or a flight, and crouches with the pull.
local function pose(self: Entity)
	local shot = self.has_jump and self.sling.shot
	local lean = if shot then shot.x * 1.2 else self.vel.x / 700
	-- Writing `angle` would be a teleport, which the window does not smooth.
	self.spin = (math.clamp(lean, -MOST_LEAN, MOST_LEAN) - self.angle) * LEAN_RATE
	local wanted = vec(1, 1) + SQUASH * (if shot then vector.magnitude(shot) else 0)
	self.scale += (wanted - self.scale) * 0.15
end

kind "jellyfish" {
	shape = circle(RADIUS),
	radius = RADIUS,
	pos = vec(0, -RADIUS - 1),
	gravity = vec(0, 800),
	sprite = "art/jellyfish.svg",
	frames = 8,
	scale = vec(1, 1),
	layer = 10,
	states = states,
	jumps = 0,
	-- The speed of a full pull, and what each point adds to it.
	base_speed = 960,
	speed_per_point = 3,

	spawned = function(self: Entity)
		self.sling = slingshot.new { drag = "drag", stick = "stick", hold = "hold", steer = "steer" }
		self.machine = fsm.new(self.states, "resting", self)
		self.launch_speed = self.base_speed
	end,
	update = function(self: Entity, dt: number)
		local shot = self.sling:update(dt)
		if shot then
			self.machine:send("release", shot * self.launch_speed)
		end
		self.machine:update(dt)
		-- Only now, so that a launch has the speed that the aiming line last showed.
		self.launch_speed = self.base_speed + self.speed_per_point * score.points
		pose(self)
	end,
	touch = {
		thing = function(self: Entity, thing: Entity, hit: Hit)
			self.machine:send(thing.event, thing, hit)
		end,
	},
	draw = function(self: Entity)
		if self.has_jump then
			draw.circle(self.pos, 95, { color = "#ff8fc9", alpha = 0.3, soft = 95, additive = true, layer = 9 })
		end
	end,
}

on("start", function()
	local half = world.view.x / 2
	camera.follow(spawn("jellyfish"), {
		offset = CAMERA_OFFSET,
		lag = CAMERA_LAG,
		min = vec(-half, -1e7),
		max = vec(half, CAMERA_BOTTOM),
		snap = true,
	})
end)
