-- The jellyfish's states: how it looks and sounds in each, and how it answers each thing that it touches.
local effects = require("./effects")

local JUMP_SOUNDS =
	{ "sound/jump_1.ogg", "sound/jump_2.ogg", "sound/jump_3.ogg", "sound/jump_4.ogg", "sound/jump_5.ogg" }
local STRETCHED, FLATTENED = vec(0.7, 1.4), vec(1.35, 0.7)
local DIZZY_SECONDS = 0.6

-- Sets what every state decides. A jellyfish that is `held` feels no gravity.
local function become(self: Entity, look: { sprite: string, fps: number, has_jump: boolean, held: boolean? })
	self.sprite, self.fps, self.has_jump = look.sprite, look.fps, look.has_jump
	self.gravity = if look.held then false else nil
end

-- It stops a pixel clear of the surface, so that a jump into that surface is a new touch.
local function settle(self: Entity, hit: Hit)
	self.pos, self.vel, self.scale = hit.pos + hit.normal, vector.zero, FLATTENED
end

local function trail(self: Entity)
	if world.tick % 4 == 0 then
		effects.bubbles(self.pos, 1, 40)
	end
end

local states: Fields = {}

-- What holds in every state that does not say otherwise.
states.any = {
	release = function(self: Entity, vel: vector): string
		self.vel, self.scale = vel, STRETCHED
		self.jumps += 1
		sound.play(JUMP_SOUNDS)
		effects.bubbles(self.pos, 12, 260)
		camera.shake(3, 0.12)
		emit("jumped", self)
		return "spent"
	end,
	star = function(self: Entity, star: Entity): string
		star:collected(self)
		return "ready"
	end,
	pickup = function(self: Entity, pickup: Entity)
		pickup:collected(self)
	end,
	floor = function(self: Entity, _floor: Entity, hit: Hit): string
		settle(self, hit)
		sound.play("sound/land.ogg")
		effects.bubbles(self.pos, 8, 160)
		return "resting"
	end,
	coral = function(self: Entity, coral: Entity, hit: Hit): string
		settle(self, hit)
		coral:gripped(hit.pos - hit.normal * self.radius)
		return "stuck"
	end,
	barrel = function(self: Entity, barrel: Entity, hit: Hit): string
		self.vel = vec(hit.normal.x, 1) * barrel.knock
		barrel:struck(self)
		return "dizzy"
	end,
	hazard = function(self: Entity, hazard: Entity, hit: Hit)
		self.pos = hit.pos
		self.machine:go("dead", hazard.outcome)
	end,
}

states.resting = {
	enter = function(self: Entity)
		become(self, { sprite = "art/jellyfish.svg", fps = 8, has_jump = true, held = true })
	end,
}

-- In open water with a jump.
states.ready = {
	enter = function(self: Entity)
		become(self, { sprite = "art/jellyfish.svg", fps = 16, has_jump = true })
	end,
	update = trail,
}

-- In open water without one.
states.spent = {
	enter = function(self: Entity)
		become(self, { sprite = "art/jellyfish_spent.svg", fps = 16, has_jump = false })
	end,
	update = trail,
	release = function()
		sound.play("sound/dud.ogg")
	end,
}

states.stuck = {
	enter = function(self: Entity)
		become(self, { sprite = "art/jellyfish_clinging.svg", fps = 5, has_jump = true, held = true })
	end,
	star = false,
}

states.dizzy = {
	enter = function(self: Entity)
		become(self, { sprite = "art/jellyfish_dizzy.svg", fps = 24, has_jump = true })
		self.scale = FLATTENED
		camera.shake(12, 0.3)
	end,
	update = function(self: Entity): string?
		return if self.machine:time() >= DIZZY_SECONDS then "ready" else nil
	end,
}

states.dead = {
	enter = function(self: Entity, outcome: string)
		effects.sparks(self.pos, "#ff8fc9", 40)
		effects.bubbles(self.pos, 40, 480)
		sound.play("sound/death.ogg")
		camera.shake(20, 0.5)
		self:remove()
		emit("died", outcome)
	end,
}

return states
