-- The way to the bad ending: the voice shows the threads on its gifts, feeds on them, and takes them back.
local arena = require("../fight/arena")
local bargains = require("../bargains")
local effects = require("../effects")
local message = require("../message")
local palette = require("../palette")
local sequence = require("@std/sequence")
local tween = require("@std/tween")

require("@std/skills")

local MEND_SECONDS = 7
local RECLAIM_SECONDS = 2.5
local BEADS = 6

local STEPS = {
	message.step("message", "So close. But whose strength did you think that was?"),
	function(self: Entity)
		self.feeding = true
		tween.to(self.owner, MEND_SECONDS, { health = self.owner.max_health }, { style = "linear" })
		sound.play("sound/bargain.ogg")
	end,
	message.step("message", "Every gift you took from me has a thread on it."),
	function(self: Entity)
		self.owner.sprite = self.owner.phases[1].sprite
		effects.smoke(self.pos, 120, 20)
	end,
	message.step("message", "While you lean on me, each blow you strike only feeds me."),
	function(self: Entity)
		tween.to(self, RECLAIM_SECONDS, { reclaimed = 1 }, { style = "in_quad" })
		message.say("message", "And what I lend, I can take back.")
		sound.music(nil, { fade = RECLAIM_SECONDS })
		return RECLAIM_SECONDS
	end,
	function(self: Entity)
		local flyer = world.first("flyer")
		if flyer then
			flyer.controlled, flyer.shielded, flyer.alpha = false, false, 1
			flyer.sprite, flyer.frames = "art/hero_fall.svg", 4
			flyer.vel, flyer.gravity = vec(0, -80), vec(0, 240)
			effects.feathers(flyer.pos, 60)
			sound.play("sound/hero_death.ogg")
		end
		self.visible = false
	end,
	1,
	function()
		emit("bargains_reclaimed")
	end,
}

kind "reckoning" {
	is = { "skill" },
	delay = 0,
	layer = 12,
	-- How far the gifts have travelled back along their threads, from 0 to 1.
	reclaimed = 0,

	condition = function(self: Entity): boolean
		return not self.started and world.count("flyer") > 0
	end,

	effect = function(self: Entity, boss: Entity)
		self.started, boss.untouchable = true, true
		for _, flyer in world.all("flyer") do
			flyer.spared = true
		end
		sequence.start(STEPS, self)
	end,

	draw = function(self: Entity)
		local hero = arena.hero_pos()
		for place, name in bargains.taken do
			local held = hero + arena.heading(world.time + place * 2 * math.pi / #bargains.taken) * 62
			local gift = vector.lerp(held, self.pos, self.reclaimed)
			draw.line(gift, self.pos, { color = palette.magenta, width = 3, alpha = 0.8, layer = 4 })
			for bead = 1, if self.feeding then BEADS else 0 do
				effects.glow(vector.lerp(gift, self.pos, (world.time * 0.6 + bead / BEADS) % 1), 44, palette.pink, 0.9)
			end
			draw.sprite(bargains.about(name).icon, gift, { scale = 0.8 })
		end
	end,
}
