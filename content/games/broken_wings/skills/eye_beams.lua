-- A beam from each of the owner's `eyes`. The wind-up shows where they will start and what they will sweep.
local arena = require("../fight/arena")
local palette = require("../palette")

require("@std/skills")

local LENGTH = 1400
local DOWN = math.pi / 2

kind "beam" {
	is = { "harm" },
	shape = box(LENGTH, 24),
	sprite = "art/beam.svg",
	scale = vec(LENGTH / 128, 1),
	layer = 18,
}

-- The pivot in an eye, on which a beam turns.
kind "gaze" {
	layer = 19,

	open = function(self: Entity, seconds: number)
		self.beam = spawn("beam", { pos = self.pos + arena.heading(self.angle) * LENGTH / 2, angle = self.angle })
		self.beam:attach(self, vec(LENGTH / 2, 0))
		self.spin, self.lifetime = self.sweep / seconds, seconds
	end,

	draw = function(self: Entity)
		local twinkle = math.floor(world.time * 14 * draw.flashes())
		local charge = { frames = 4, frame = twinkle % 4 + 1, additive = true }
		draw.sprite("art/boss_eye_charged.svg", self.pos, charge)
		if self.beam == nil then
			local first = self.pos + arena.heading(self.angle) * LENGTH
			local last = self.pos + arena.heading(self.angle + self.sweep) * LENGTH
			draw.polygon({ self.pos, first, last }, { color = palette.magenta, alpha = 0.17, layer = 1 })
			local flicker = 0.3 * math.sin(world.tick / 2) * draw.flashes()
			draw.line(self.pos, first, { color = palette.pink, width = 3, alpha = 0.6 + flicker })
		end
	end,
}

-- Both beams start beside the hero, and herd them toward the middle of the sky.
kind "eye_beams" {
	is = { "skill" },
	delay = 6,
	windup = 1.2,
	cooldown = 9,
	arc = 0.95,
	seconds = 2.8,

	-- The angle at which an eye's beam starts, and how far it turns.
	course = function(self: Entity, owner: Entity, _eye: vector): (number, number)
		local way = if arena.hero_pos().x > world.view.x / 2 then 1 else -1
		return arena.angle_to_hero(owner.pos) - way * self.arc / 2, way * self.arc
	end,

	begin = function(self: Entity, owner: Entity)
		self.gazes = {}
		for place, eye in owner.eyes :: { vector } do
			local angle, sweep = self:course(owner, eye)
			self.gazes[place] = spawn("gaze", { pos = owner.pos + eye, angle = angle, sweep = sweep })
			self.gazes[place]:attach(self, eye)
		end
		sound.play("sound/beam_charge.ogg")
	end,

	effect = function(self: Entity)
		for _, gaze in self.gazes :: { Entity } do
			gaze:open(self.seconds)
		end
		camera.shake(3, self.seconds)
		sound.play("sound/beam.ogg")
	end,
}

-- The beams close from both sides, and leave only a lane under the owner's face.
kind "closing_beams" {
	is = { "eye_beams" },
	delay = 4,
	arc = 1.25,
	seconds = 3.2,
	lane = 0.2,

	course = function(self: Entity, _owner: Entity, eye: vector): (number, number)
		local way = math.sign(eye.x)
		return DOWN - way * (self.arc + self.lane), way * self.arc
	end,
}
