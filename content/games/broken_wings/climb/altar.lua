-- Where the voice offers its `bargain`. Taking it needs a long kneel, so that nobody does so by accident.
local bargains = require("../bargains")
local effects = require("../effects")
local hint = require("../hint")
local message = require("../message")
local palette = require("../palette")

local GIFT = vec(0, -30)
local NOTICE = vec(0, -186)
local NOTICE_SIZE = 16
local KNEEL_SECONDS = 1
local DOWNWARD = 0.6
local HELP_SECONDS = 6

local function draw_notice(pos: vector, heading: string, text: string)
	draw.rect(
		pos,
		vec(hint.width(text, NOTICE_SIZE) + 110, 104),
		{ color = palette.ink, alpha = 0.75, radius = 30, soft = 24, layer = 2 }
	)
	draw.text(heading, pos - vec(0, 33), { size = 23, align = "center", color = palette.pink, layer = 2 })
	hint.draw(text, pos + vec(0, 16), { size = NOTICE_SIZE, color = palette.cream, layer = 2 })
end

kind "altar" {
	shape = box(230, 240),
	sprite = "art/altar.svg",
	frames = 6,
	fps = 7,
	taken_words = "There. Isn't that better? You need never manage without me.",
	refused_words = "Suit yourself. It will be waiting.",
	-- How much of the kneel is done, from 0 to 1.
	knelt = 0,

	is_open = function(self: Entity): boolean
		return not bargains.has(self.bargain)
	end,

	touch = {
		climber = function(self: Entity, climber: Entity)
			self.visitor = climber
			if self:is_open() and not self.offered then
				self.offered, self.came_from = true, math.sign(climber.pos.x - self.pos.x)
				message.say("message", bargains.about(self.bargain).offer)
			end
		end,
	},

	untouch = {
		climber = function(self: Entity, climber: Entity)
			self.visitor, self.knelt = nil, 0
			local has_passed = math.sign(climber.pos.x - self.pos.x) ~= self.came_from
			if self:is_open() and has_passed and not self.refused then
				self.refused = true
				message.say("message", self.refused_words)
				emit("bargain_refused", self.bargain)
			end
		end,
	},

	update = function(self: Entity, dt: number)
		if self.visitor and self:is_open() then
			local kneeling = self.visitor.grounded and input.axis("move").y > DOWNWARD
			self.knelt = if kneeling then self.knelt + dt / KNEEL_SECONDS else 0
			if kneeling then
				self.visitor.squash = 0.2
			end
			if self.knelt >= 1 then
				self:give(self.visitor)
			end
		end
	end,

	give = function(self: Entity, climber: Entity)
		bargains.take(self.bargain)
		bargains.grant(climber, "climber")
		self.help_ends = world.time + HELP_SECONDS
		message.say("message", self.taken_words)
		effects.sparks(climber.pos, palette.magenta, 40, 340)
		camera.shake(5, 0.8)
		sound.play("sound/bargain.ogg")
	end,

	draw = function(self: Entity)
		local about, gift = bargains.about(self.bargain), self.pos + GIFT + vec(0, 4 * math.sin(world.time * 2))
		if not self:is_open() then
			if world.time < (self.help_ends or 0) then
				draw_notice(self.pos + NOTICE, about.title, about.climb_help)
			end
			return
		end
		local shadow = { frames = 6, frame = math.floor(world.time * 6) % 6 + 1, alpha = 0.8, layer = -1 }
		draw.sprite("art/voice_shadow.svg", self.pos - vec(0, 56), shadow)
		effects.glow(gift, 130 + 200 * self.knelt, palette.magenta, 0.5)
		draw.sprite(about.icon, gift, { scale = 0.85 })
		if self.knelt > 0 then
			draw.circle(gift, 24 + 60 * (1 - self.knelt), { color = palette.pink, stroke = 3 })
		end
		if self.visitor then
			draw_notice(self.pos + NOTICE, about.title, "Hold {move} downward to take it, or walk on to refuse")
		end
	end,
}
