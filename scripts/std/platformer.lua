-- A character that runs and jumps, and the platforms that it needs. See docs/reference/platformer.md.

-- A stick pushed diagonally, or two keys held, still runs at full speed.
local STICK_GAIN = 1.5
local DOWNWARD = 0.8
local DROP_PIXELS = 2

local function toward(value: number, goal: number, step: number): number
	return value + math.clamp(goal - value, -step, step)
end

local function call(entity: Entity, handler: string, ...: any)
	if entity[handler] then
		entity[handler](entity, ...)
	end
end

local function ticks(seconds: number): number
	return math.round(seconds * 60)
end

local function keep_footing(self: Entity)
	-- Until the motion after a teleport, `grounded` still speaks of the old place.
	local was_placed = self.placed
	self.placed = nil
	if was_placed or not self.grounded or self.vel.y < 0 then
		return
	end
	if self.airborne then
		self.airborne = false
		call(self, "landed", self.fall_speed)
	end
	self.footing, self.grace_ends = self.pos, world.tick + ticks(self.grace)
	self.air_jumps_used, self.dashes_used = 0, 0
	if self.ground then
		call(self.ground, "trodden", self)
	end
end

local function try_jump(self: Entity, stick: vector, pressed: boolean)
	if self.dropping then
		-- The ground has let it through, or else the press stands as a jump.
		self.dropping = false
		if not self.grounded then
			self.buffer_ends, self.grace_ends = -1, -1
		end
	elseif pressed then
		self.buffer_ends = world.tick + ticks(self.buffer)
		if self.grounded and stick.y > DOWNWARD then
			self.dropping, self.buffer_ends = true, self.buffer_ends + 1
			self.pos += vec(0, DROP_PIXELS)
			return
		end
	end
	local from_ground = world.tick <= self.grace_ends
	if world.tick > self.buffer_ends or not (from_ground or pressed and self.air_jumps_used < self.air_jumps) then
		return
	end
	self.air_jumps_used += if from_ground then 0 else 1
	self:launch(vec(math.clamp(self.vel.x, -self.run_speed, self.run_speed), -self:jump_speed(self.jump_height)))
	self.rising = true
	call(self, "jumped", not from_ground)
end

local function try_dash(self: Entity)
	if self.dashes_used < self.dashes and world.tick >= self.next_dash and input.pressed(self.dash_action) then
		self.dashes_used += 1
		self.dash_ends = world.tick + ticks(self.dash_seconds)
		self.next_dash, self.rising = self.dash_ends + ticks(self.dash_cooldown), false
		call(self, "dashed")
	end
end

local function steer(self: Entity, run: number, dt: number)
	local gravity: number, down: number = self.gravity.y, self.vel.y
	if world.tick < self.dash_ends then
		-- Half a tick's gravity upward makes the tick's travel level.
		self.vel = vec(self.facing * self.dash_speed, if self.grounded then 0 else -gravity * dt / 2)
		return
	end
	local across = if world.tick == self.dash_ends then self.facing * self.run_speed else self.vel.x
	local acceleration = if self.grounded then self.acceleration else self.air_acceleration
	if self.rising and (down >= 0 or not (self.controlled and input.held(self.jump_action))) then
		self.rising, down = false, if down < 0 then down * self.jump_cut else down
	end
	if down > 0 then
		down = math.min(down + gravity * (self.fall_gravity - 1) * dt, self.max_fall - gravity * dt)
	end
	self.vel = vec(toward(across, run * self.run_speed, acceleration * dt), down)
end

kind "platformer" {
	body = "character",
	gravity = vec(0, 1900),
	move_action = "move",
	jump_action = "jump",
	dash_action = "dash",
	controlled = true,
	facing = 1,

	run_speed = 250,
	acceleration = 2600,
	air_acceleration = 2000,
	jump_height = 108,
	jump_cut = 0.4,
	fall_gravity = 1.3,
	max_fall = 820,
	grace = 0.1,
	buffer = 0.12,
	air_jumps = 0,
	dashes = 0,
	dash_speed = 760,
	dash_seconds = 0.25,
	dash_cooldown = 0.2,

	-- Ticks of the world's clock, and what has been spent since it last stood.
	state = { grace_ends = -1, buffer_ends = -1, dash_ends = -1, next_dash = 0, air_jumps_used = 0, dashes_used = 0 },

	update = function(self: Entity, dt: number)
		local stick = if self.controlled then input.axis(self.move_action) else vector.zero
		local run = math.clamp(stick.x * STICK_GAIN, -1, 1)
		if run ~= 0 and world.tick >= self.dash_ends then
			self.facing = math.sign(run)
		end
		keep_footing(self)
		if self.controlled then
			try_dash(self)
			try_jump(self, stick, input.pressed(self.jump_action))
		end
		steer(self, run, dt)
		if not self.grounded then
			self.airborne, self.fall_speed = true, self.vel.y
		end
	end,

	-- The upward speed that carries it to a height.
	jump_speed = function(self: Entity, height: number): number
		return math.sqrt(2 * self.gravity.y * height)
	end,

	launch = function(self: Entity, vel: vector)
		self.vel, self.rising = vel, false
		self.grace_ends, self.buffer_ends, self.dash_ends = -1, -1, -1
	end,

	place = function(self: Entity, pos: vector)
		self:launch(vector.zero)
		self.pos, self.footing, self.airborne, self.placed = pos, pos, false, true
	end,
}

kind "moving_platform" {
	solid = true,
	one_way = true,
	dx = 0,
	dy = 0,
	seconds = 2,
	rest = 0.4,
	phase = 0,

	spawned = function(self: Entity)
		self.home, self.born = self.pos, world.time
		self.pos = self:pos_at(world.time)
	end,

	pos_at = function(self: Entity, time: number): vector
		local leg = self.seconds + self.rest
		local clock = (time - self.born + self.phase * 2 * leg) % (2 * leg)
		local share = (1 - math.cos(math.pi * math.max(0, clock % leg - self.rest) / self.seconds)) / 2
		return self.home + vec(self.dx, self.dy) * (if clock < leg then share else 1 - share)
	end,

	update = function(self: Entity, dt: number)
		self.vel = (self:pos_at(world.time) - self.pos) / dt
	end,
}

kind "crumbling_platform" {
	solid = true,
	one_way = true,
	holds = 0.6,
	returns = 2,

	trodden = function(self: Entity)
		if self.cracked_at == nil then
			self.cracked_at = world.time
			self:after(self.holds, "collapse")
			call(self, "cracked")
		end
	end,

	collapse = function(self: Entity)
		self.solid, self.visible = false, false
		self:after(self.returns, "restore")
		call(self, "collapsed")
	end,

	restore = function(self: Entity)
		self.solid, self.visible, self.cracked_at = true, true, nil
		call(self, "restored")
	end,
}

return {}
