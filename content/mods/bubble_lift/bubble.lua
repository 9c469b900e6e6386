-- A bubble gives the jump back, and lifts the jellyfish until it jumps out, hits something or the bubble pops.
local effects = require("@kalindis/effects")

local LIFT, SECONDS, WARNING_SECONDS = vec(0, -520), 1.8, 0.5
-- How much of its opacity a bubble loses over the warning, before it pops.
local THINNING = 0.8

kind "bubble" {
	is = { "obstacle" },
	event = "bubble",
	shape = circle(58),
	sprite = "art/bubble.svg",
	layer = 11,
	update = function(self: Entity)
		local wobble = 0.05 * math.sin(world.time * 5 + self.id)
		self.scale = vec(1 + wobble, 1 - wobble)
	end,
	pop = function(self: Entity)
		effects.bubbles(self.pos, 24, 420)
		sound.play("sound/stick.ogg", { pitch = 1.8 })
		self:remove()
	end,
}

local riding = {
	enter = function(self: Entity, bubble: Entity)
		self.has_jump, self.sprite, self.gravity, self.vel = true, "kalindis:art/jellyfish_clinging.svg", false, LIFT
		self.bubble, bubble.shape, bubble.lifetime = bubble, false, false
		bubble:attach(self, vec(0, 8))
		sound.play("sound/jump_1.ogg", { pitch = 0.6 })
	end,
	update = function(self: Entity): string?
		local left = SECONDS - self.machine:time()
		self.bubble.alpha = 1 - THINNING * math.clamp(1 - left / WARNING_SECONDS, 0, 1)
		return if left <= 0 then "ready" else nil
	end,
	-- Stars are left for the jump out.
	star = false,
	exit = function(self: Entity)
		self.bubble:pop()
	end,
}

patch("kalindis:jellyfish", function(jellyfish: Fields)
	jellyfish.states.riding = riding
	jellyfish.states.any.bubble = function(self: Entity, bubble: Entity, hit: Hit)
		self.pos = hit.pos
		self.machine:go("riding", bubble)
	end
end)
