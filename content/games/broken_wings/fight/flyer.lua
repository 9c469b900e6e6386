-- The hero in the air: a point that flies one way and shoots another.
local arena = require("./arena")
local effects = require("../effects")
local palette = require("../palette")

require("./feather")

local FEATHER_SPACING = 16
local STICK_DEAD_ZONE = 0.2
-- While nothing can hurt, the hero is this much fainter, and grows solid again over the last of that time.
local SAFE_FADE, SAFE_FADE_SECONDS = 0.6, 0.4
local MERCY_RING_RADIUS = 60

kind "flyer" {
	shape = point(),
	sprite = "art/hero_fly.svg",
	frames = 8,
	fps = 14,
	layer = 10,
	speed = 340,
	health = 6,
	max_health = 6,
	shot = "feather",
	shot_seconds = 0.12,
	-- How long nothing can hurt after a blow.
	mercy_seconds = 1.6,
	controlled = true,
	-- Set while an ending is staged.
	spared = false,

	-- What the bargains change; see bargains.toml.
	feathers = 1,
	can_dash = false,
	dash_speed = 1000,
	dash_seconds = 0.18,
	dash_cooldown = 0.7,
	shielded = false,
	shield_seconds = 7,

	-- Moments on the world's clock.
	state = { next_shot = 0, next_dash = 0, dash_ends = 0, safe_until = 0, shield_returns = 0 },
	aim = vec(1, 0),

	update = function(self: Entity, dt: number)
		if not self.controlled then
			return
		end
		self:fly(dt)
		self:take_aim()
		self.alpha = 1 - SAFE_FADE * math.clamp((self.safe_until - world.time) / SAFE_FADE_SECONDS, 0, 1)
		-- A touch fires only when it begins, which may have been while the hero was safe.
		if self:touching("harm") then
			self:hurt()
		end
	end,

	fly = function(self: Entity, dt: number)
		local move = input.axis("move")
		if self.can_dash and input.pressed("dash") and world.time >= self.next_dash then
			self.dash_way = if move == vector.zero then self.aim else vector.normalize(move)
			self.dash_ends, self.next_dash = world.time + self.dash_seconds, world.time + self.dash_cooldown
			self.safe_until = math.max(self.safe_until, self.dash_ends + 0.1)
			sound.play("sound/dash.ogg")
		end
		local wanted = move * self.speed
		if world.time < self.dash_ends then
			wanted = self.dash_way * self.dash_speed
			effects.sparks(self.pos, palette.magenta, 3, 60)
		end
		self.vel = (arena.clamp(self.pos + wanted * dt) - self.pos) / dt
	end,

	take_aim = function(self: Entity)
		local stick = input.axis("aim")
		local by_stick = vector.magnitude(stick) > STICK_DEAD_ZONE
		if not by_stick and not input.held("fire") then
			return
		end
		local way = if by_stick then stick else input.pointer() - self.pos
		if way ~= vector.zero then
			self.aim, self.flip = vector.normalize(way), way.x < 0
		end
		if world.time >= self.next_shot then
			self.next_shot = world.time + self.shot_seconds
			self:shoot()
		end
	end,

	shoot = function(self: Entity)
		local across = vec(-self.aim.y, self.aim.x) * FEATHER_SPACING
		for place = 1, self.feathers do
			spawn(self.shot, {
				pos = self.pos + self.aim * 16 + across * (place - (self.feathers + 1) / 2),
				vel = self.aim * kinds[self.shot].speed,
				angle = arena.angle_of(self.aim),
				tint = if place > 1 then palette.magenta else nil,
			})
		end
		sound.play("sound/shot.ogg", { pitch = { 0.92, 1.1 } })
	end,

	has_shield = function(self: Entity): boolean
		return self.shielded and world.time >= self.shield_returns
	end,

	hurt = function(self: Entity)
		if world.time < self.safe_until or self.spared then
			return
		end
		self.safe_until = world.time + self.mercy_seconds
		if self:has_shield() then
			self.shield_returns = world.time + self.shield_seconds
			effects.sparks(self.pos, palette.magenta, 24, 360)
			return sound.play("sound/shield.ogg")
		end
		self.health -= 1
		camera.shake(9)
		effects.feathers(self.pos, if self.health > 0 then 10 else 50)
		sound.play(if self.health > 0 then "sound/hero_hurt.ogg" else "sound/hero_death.ogg")
		emit("hero_hurt", self)
		if self.health <= 0 then
			self:remove()
			emit("hero_fell", self)
		end
	end,

	touch = {
		harm = function(self: Entity)
			self:hurt()
		end,
	},

	draw = function(self: Entity)
		effects.glow(self.pos, if self.radiant then 240 else 110, palette.amber, if self.radiant then 0.55 else 0.25)
		draw.circle(self.pos, 5, { color = palette.amber })
		draw.circle(self.pos, 3, { color = "white" })
		draw.line(self.pos + self.aim * 46, self.pos + self.aim * 56, { color = palette.gold, width = 3, alpha = 0.7 })
		-- A ring closes on the spark as the time of safety runs out.
		local mercy = (self.safe_until - world.time) / self.mercy_seconds
		if mercy > 0 then
			draw.circle(
				self.pos,
				5 + MERCY_RING_RADIUS * math.min(1, mercy),
				{ color = palette.cream, stroke = 2, alpha = 0.7 }
			)
		end
		if self:has_shield() then
			draw.sprite("art/shield_bubble.svg", self.pos)
		elseif self.shielded then
			local regrown = 1 - (self.shield_returns - world.time) / self.shield_seconds
			draw.sprite("art/shield_bubble.svg", self.pos, { scale = math.max(0, regrown), alpha = 0.25 })
		end
	end,
}
