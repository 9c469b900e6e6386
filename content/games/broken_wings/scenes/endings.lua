-- The three ways in which a run ends: the good ending, the bad ending, and a fall in the fight.
local effects = require("../effects")
local hint = require("../hint")
local palette = require("../palette")
local scenes = require("@std/scenes")
local story = require("../story")

local LINE_SECONDS = 1.4
local LINE_HEIGHT = 29
-- The thumb sticks cover the view from here down, so on a touch screen words that would reach them go to the top.
local THUMBS_TOP, TOUCH_TOP = 495, 16

local function write(text: string, y: number, size: number, color: Color, alpha: number)
	draw.text(text, vec(640, y), {
		size = size,
		font = if size > 30 then "bold" else "sans",
		align = "center",
		color = color,
		shadow = palette.ink,
		alpha = math.clamp(alpha, 0, 1),
		screen = true,
	})
end

kind "ending" {
	is = { "scene" },
	pos = vec(640, 360),
	heading_color = palette.cream,

	enter = function(self: Entity)
		self.born = world.time
		sound.play(self.jingle)
		sound.music(self.music, { volume = 0.5, fade = 4 })
		self:after(LINE_SECONDS * (#self.lines + 1), "conclude")
	end,

	-- The run ends only once its words are all on the screen.
	conclude = function(self: Entity)
		self.concluded = true
		world.finish { outcome = self.outcome, score = self.score, resumable = self.keeps_climb }
	end,

	update = function(self: Entity)
		if self.concluded and input.pressed("confirm") and not scenes.changing() then
			sound.play("sound/menu_confirm.ogg")
			self:again()
		end
	end,

	draw = function(self: Entity)
		local shown = (world.time - self.born) / LINE_SECONDS
		local top, height = self.top, 60 + LINE_HEIGHT * #self.lines
		if input.device() == "touch" and top + height > THUMBS_TOP then
			top = TOUCH_TOP
			local backing = { color = palette.ink, alpha = 0.85, radius = 50, soft = 40, screen = true }
			draw.rect(vec(640, top + height / 2), vec(1100, height + 70), backing)
		end
		write(self.heading, top, 42, self.heading_color, shown * 2)
		for place, line in self.lines :: { string } do
			write(line, top + 26 + LINE_HEIGHT * place, 22, palette.cream, (shown - place + 0.4) * 2)
		end
		if self.concluded then
			local score = if self.score then `Score {self.score}  ·  ` else ""
			hint.draw_banner(`{score}\{confirm} to {self.prompt}`, vec(640, 695), 19, palette.gold)
		end
	end,
}

kind "good_ending" {
	is = { "ending" },
	outcome = "won",
	sprite = "art/ending_good.svg",
	jingle = "sound/win.ogg",
	music = "sound/music_dawn.ogg",
	top = 16,
	heading = "Morning",
	lines = {
		"The voice may speak again some night. You know now that it lies.",
		"Behind you the lanterns still burn, for whoever climbs next.",
	},
	prompt = "return to the title",
	again = function(_self: Entity)
		world.restart()
	end,
}

kind "bad_ending" {
	is = { "ending" },
	outcome = "lost",
	sprite = "art/ending_bad.svg",
	jingle = "sound/lose.ogg",
	music = "sound/music_title.ogg",
	pos = vec(640, 346),
	top = 560,
	heading = "Borrowed wings",
	heading_color = palette.pink,
	lines = {
		"The voice cannot be beaten with what it lends. Anyone so tired might have said yes.",
		"An ember still burns. The climb can be made without a single bargain.",
	},
	prompt = "climb again",
	again = function(_self: Entity)
		world.restart("climb")
	end,
}

kind "fallen" {
	is = { "ending" },
	outcome = "lost",
	sprite = "art/sky_storm.svg",
	jingle = "sound/lose.ogg",
	top = 390,
	heading = "You fell",
	-- The save stays, so that Continue comes back to this screen and not to the foot of the climb.
	keeps_climb = true,
	lines = { "The climb is still behind you. Rest, and rise when you are ready." },
	prompt = "fight again",
	draw = function(self: Entity)
		local pos = vec(640, 280 + 8 * math.sin(world.time * 1.5))
		effects.glow(pos, 380, palette.amber, 0.3)
		draw.sprite("art/hero_fall.svg", pos, { frames = 4, frame = math.floor(world.time * 6) % 4 + 1, scale = 2.4 })
		kinds.ending.draw(self)
	end,
	again = function(_self: Entity)
		world.restart(story.resume("fight"))
	end,
}
