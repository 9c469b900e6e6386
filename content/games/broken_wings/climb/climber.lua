-- The hero on foot. The running and jumping are those of @std/platformer.
local effects = require("../effects")
local palette = require("../palette")

require("@std/platformer")

local FEET = vec(0, 21)
local HARD_LANDING = 300
local POSES: { [string]: { sprite: string, frames: number, fps: number } } = {
	idle = { sprite = "art/hero_idle.svg", frames = 8, fps = 6 },
	run = { sprite = "art/hero_run.svg", frames = 8, fps = 14 },
	jump = { sprite = "art/hero_jump.svg", frames = 4, fps = 12 },
	fall = { sprite = "art/hero_fall.svg", frames = 4, fps = 12 },
}

kind "climber" {
	is = { "platformer" },
	shape = box(18, 42),
	sprite = POSES.idle.sprite,
	frames = POSES.idle.frames,
	layer = 10,
	-- Saving the map leaves the hero where they are.
	stays = true,
	respawn_seconds = 0.6,
	-- With the shield, thorns throw the hero this high instead.
	shielded = false,
	bounce_height = 290,
	-- How much wider and shorter than usual the hero is drawn.
	squash = 0,

	update = function(self: Entity, dt: number)
		kinds.platformer.update(self, dt)
		local on_ground = if math.abs(self.vel.x) > 20 then POSES.run else POSES.idle
		local pose = if self.grounded then on_ground elseif self.vel.y < 0 then POSES.jump else POSES.fall
		self.sprite, self.frames, self.fps = pose.sprite, pose.frames, pose.fps
		self.squash *= 0.82
		self.flip, self.scale = self.facing < 0, vec(1 + self.squash, 1 - self.squash)
	end,

	jumped = function(self: Entity, in_air: boolean)
		self.squash = -0.22
		sound.play("sound/jump.ogg", { pitch = if in_air then 0.75 else { 0.95, 1.1 } })
		if in_air then
			effects.sparks(self.pos + FEET, palette.magenta, 12, 160)
		end
	end,

	landed = function(self: Entity, speed: number)
		if speed > HARD_LANDING then
			self.squash = 0.22
			effects.smoke(self.pos + FEET, 8, 4)
			sound.play("sound/land.ogg")
		end
	end,

	dashed = function(self: Entity)
		self.squash = 0.3
		effects.sparks(self.pos, palette.magenta, 18, 220)
		sound.play("sound/dash.ogg")
	end,

	-- Nothing is lost by a fall but the way from the last lantern.
	fall = function(self: Entity)
		if not self.controlled then
			return
		end
		self.controlled, self.visible = false, false
		self:launch(vector.zero)
		self:after(self.respawn_seconds, "rise")
		effects.feathers(self.pos, 20)
		camera.shake(6)
		sound.play("sound/hero_hurt.ogg")
		emit("climber_fell", self)
	end,

	rise = function(self: Entity)
		self.controlled, self.visible = true, true
		self:place(self.checkpoint)
		effects.sparks(self.pos, palette.gold, 16, 160)
	end,

	touch = {
		hazard = function(self: Entity, hazard: Entity, hit: Hit)
			if not self.shielded then
				return self:fall()
			end
			effects.sparks(self.pos, palette.magenta, 10, 200)
			sound.play("sound/shield.ogg", { volume = 0.6 })
			if hazard:is("thorns") and hit.normal.y < 0.5 then
				self:launch(vec(self.vel.x, -self:jump_speed(self.bounce_height)))
			end
		end,
	},

	draw = function(self: Entity)
		effects.glow(self.pos, 260, palette.amber, 0.16)
		if self.shielded then
			draw.sprite("art/shield_bubble.svg", self.pos, { scale = 0.8 })
		end
	end,
}
