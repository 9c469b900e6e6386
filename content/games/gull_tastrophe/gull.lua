-- The gull: how it flies, lands and gets hurt. dash.lua and poop.lua hold its attacks.
local dash = require("./dash")
local poop = require("./poop")
local round = require("./round")
local town = require("./town")

local FLAP_FRAMES, GLIDE_FRAME, DASH_FRAME, WALK_FRAME = 6, 7, 8, 9
local CEILING, MARGIN = 40, 30
local LOOK_AHEAD = 0.32
-- It is see-through while it is safe after a hit, and fills in as that ends.
local GRACE_ALPHA, GRACE_FADE_SECONDS = 0.55, 0.4

local function fly(self: Entity, steer: vector, dt: number)
	local speed: number = if self.tangled > 0 then self.tangled_speed else self.speed
	local wanted = vec(steer.x, if steer.y > 0 then steer.y * self.dive else steer.y) * speed
	-- With no steering it keeps its way and sinks: a glide.
	local grip: number = if steer ~= vector.zero or self.tangled > 0 then self.agility else self.glide_drag
	local share = 1 - math.exp(-grip * dt)
	self.vel += (wanted - self.vel) * vec(share, 1 - math.exp(-self.agility * dt))
end

local function walk(self: Entity, steer: vector)
	self.vel = vec(steer.x * self.walk_speed, if steer.y < -0.3 then -self.take_off_speed else 0)
	if steer.y > 0.7 and self.ground and self.ground.one_way then
		self.pos += vec(0, 2)
	end
end

local function animate(self: Entity, steer: vector, dt: number)
	local pitch = 0
	if self.dashing > 0 then
		self.frame, pitch = DASH_FRAME, math.atan2(self.vel.y, math.abs(self.vel.x))
	elseif self.grounded then
		self.frame = WALK_FRAME + (if steer.x ~= 0 then world.tick // 6 % 2 else 0)
	else
		local is_flapping = steer ~= vector.zero and steer.y < 0.3 or round.phase ~= "playing"
		local before: number = self.wingbeat
		self.wingbeat = if is_flapping then (before + dt * (2.4 - steer.y * 1.6)) % 1 else 0
		self.frame = if is_flapping then 1 + math.floor(self.wingbeat * FLAP_FRAMES) else GLIDE_FRAME
		pitch = math.clamp(self.vel.y / 700, -0.5, 0.8)
		if before < 0.3 and self.wingbeat >= 0.3 and round.phase == "playing" then
			town.play("sound/flap.ogg", self.pos)
		end
	end
	self.pitch += (pitch - self.pitch) * (if self.dashing > 0 then 1 else 0.25)
	self.flip, self.angle = self.facing < 0, self.pitch * self.facing
	self.alpha = math.lerp(1, GRACE_ALPHA, math.min(1, self.grace / GRACE_FADE_SECONDS))
end

local function keep_in_town(self: Entity, dt: number)
	local least, most = vec(MARGIN, CEILING), vec(town.WIDTH - MARGIN, town.GROUND)
	local ahead = self.pos + self.vel * dt
	self.vel += (vector.clamp(ahead, least, most) - ahead) / dt
end

local function play(self: Entity, steer: vector, dt: number)
	for _, timer in { "grace", "tangled", "fiery" } do
		self[timer] = math.max(0, self[timer] - dt)
	end
	-- Before any steering, so that a shot is the one that the last picture previewed.
	poop.update(self, dt)
	if math.abs(steer.x) > 0.1 and self.dashing == 0 then
		self.facing = math.sign(steer.x)
	end
	if self.grounded and not self.was_grounded then
		town.play("sound/land.ogg", self.pos)
		emit("landed", self)
	end
	self.was_grounded = self.grounded
	if self.dashing == 0 and self.grounded then
		walk(self, steer)
	elseif self.dashing == 0 then
		fly(self, steer, dt)
	end
	dash.update(self, steer, dt)
end

local function moult(self: Entity, count: number)
	particles.burst {
		pos = self.pos,
		count = count,
		sprite = "art/feather.svg",
		size = { 12, 20 },
		speed = { 90, 300 },
		drag = 3,
		gravity = vec(0, 90),
		spin = { -4, 4 },
		life = { 0.8, 1.4 },
	}
end

kind "gull" {
	shape = circle(18),
	body = "character",
	gravity = vec(0, 260),
	sprite = "art/gull.svg",
	frames = 10,
	scale = 0.88,
	layer = 54,
	stays = true,

	speed = 430,
	dive = 1.25,
	agility = 6,
	glide_drag = 1.4,
	walk_speed = 190,
	take_off_speed = 380,
	tangled_speed = 130,
	health = 100,
	max_health = 100,
	grace_seconds = 1.4,

	facing = 1,
	pitch = 0,
	wingbeat = 0,
	-- Seconds left of being safe after a hit, of being in a net, and of a chilli.
	grace = 0,
	tangled = 0,
	fiery = 0,

	spawned = function(self: Entity)
		dash.equip(self)
		poop.equip(self)
		camera.follow(self, { snap = true, min = vector.zero, max = vec(town.WIDTH, world.view.y) })
	end,

	update = function(self: Entity, dt: number)
		local steer = if round.phase == "playing" then input.axis("move") else vector.zero
		if round.phase == "playing" then
			play(self, steer, dt)
		else
			self.vel, self.dashing, self.grace = vec(self.vel.x * 0.9, math.cos(world.time * 2.5) * 30), 0, 0
		end
		keep_in_town(self, dt)
		animate(self, steer, dt)
		local offset = vec(math.clamp(self.vel.x, -self.speed, self.speed) * LOOK_AHEAD * 2, 0)
		camera.follow(
			self,
			{ offset = offset, lag = LOOK_AHEAD, min = vector.zero, max = vec(town.WIDTH, world.view.y) }
		)
	end,

	-- Returns whether it was hurt: a dash and the moment after a hit are safe.
	hurt = function(self: Entity, amount: number): boolean
		if self.dashing > 0 or self.grace > 0 or round.phase ~= "playing" then
			return false
		end
		self.health, self.grace = math.max(0, self.health - amount), self.grace_seconds
		moult(self, if self.health > 0 then 7 else 30)
		camera.shake(7)
		sound.play("sound/squawk.ogg", { pitch = { 1.1, 1.3 } })
		emit("gull_hurt", self, amount)
		if self.health == 0 then
			self:remove()
			spawn("caught_gull", { pos = self.pos, flip = self.flip })
			emit("gull_caught", self)
		end
		return true
	end,

	heal = function(self: Entity, amount: number)
		self.health = math.min(self.max_health, self.health + amount)
	end,

	draw = function(self: Entity)
		if round.phase == "playing" then
			poop.preview(self)
		end
		if self.fiery > 0 then
			draw.circle(self.pos, 62, { color = "#ff6a2a", alpha = 0.7, soft = 55, additive = true, layer = 53 })
		end
		if self.tangled > 0 then
			draw.sprite("art/net.svg", self.pos, { scale = 1.25, angle = math.sin(world.time * 20) * 0.2 })
		end
	end,
}

kind "caught_gull" {
	shape = circle(18),
	body = "character",
	gravity = vec(0, 900),
	vel = vec(0, -260),
	sprite = "art/gull.svg",
	frames = 10,
	frame = WALK_FRAME,
	scale = 0.88,
	layer = 54,
	draw = function(self: Entity)
		draw.sprite("art/net.svg", self.pos - vec(0, 8), { scale = vec(1.5, 1.1) })
	end,
}
