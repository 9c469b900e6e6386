-- Words on the screen: the voice's taunts, and the hero's answers. A MESSAGE row of waves.csv is one of these.
local palette = require("./palette")

local FADE_SECONDS = 0.4
local LETTERS_PER_SECOND = 22
-- Under the hero and the bullets, which words must never hide.
local LAYER = 2
-- On a touch screen the words lie this much lower, under the thumb sticks.
local BELOW_THUMBS = vec(0, 52)

local function place_of(speech: Entity): vector
	return if input.device() == "touch" then speech.pos + BELOW_THUMBS else speech.pos
end

kind "speech" {
	pos = vec(640, 640),
	text = "",
	lifetime = 4,
	color = palette.cream,
	font = "sans",

	spawned = function(self: Entity)
		self.born = world.time
		for _, other in world.all("speech") do
			if other ~= self and other.pos == self.pos then
				other:remove()
			end
		end
		self.seconds = self.lifetime
	end,

	opacity = function(self: Entity): number
		local age = world.time - self.born
		return math.clamp(math.min(age, self.seconds - age) / FADE_SECONDS, 0, 1)
	end,

	draw = function(self: Entity)
		local look: Fields = { size = 26, font = self.font, align = "center", width = 1100, layer = LAYER }
		local size, alpha = draw.measure(self.text, look), self:opacity()
		local backing =
			{ color = palette.ink, alpha = 0.8 * alpha, radius = 30, soft = 24, screen = true, layer = LAYER }
		draw.rect(place_of(self), size + vec(110, 44), backing)
		look.color, look.alpha, look.screen, look.anchor = self.color, alpha, true, vec(0.5, 0.5)
		draw.text(self.text, place_of(self), look)
	end,
}

kind "message" {
	is = { "speech" },
	color = palette.pink,
	font = "italic",

	spawned = function(self: Entity)
		kinds.speech.spawned(self)
		sound.play("sound/voice_murmur.ogg", { pitch = { 0.9, 1.1 } })
	end,

	draw = function(self: Entity)
		kinds.speech.draw(self)
		local alpha = self:opacity()
		local eyes: Fields =
			{ frames = 4, frame = 1 + math.round(3 * alpha), scale = 0.7, alpha = alpha, screen = true }
		eyes.layer = LAYER
		draw.sprite("art/voice_eyes.svg", place_of(self) - vec(0, 40), eyes)
	end,
}

kind "answer" { is = { "speech" }, color = palette.gold }

local message = {}

-- Shows a "message" or an "answer" for as long as it takes to read, and returns those seconds.
function message.say(speaker: string, text: string): number
	local seconds = 1.6 + #text / LETTERS_PER_SECOND
	spawn(speaker, { text = text, lifetime = seconds })
	return seconds
end

-- The same as a step of a sequence.
function message.step(speaker: string, text: string): () -> number
	return function(): number
		return message.say(speaker, text)
	end
end

return message
