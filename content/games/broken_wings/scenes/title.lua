-- The title.
local hint = require("../hint")
local palette = require("../palette")
local scenes = require("@std/scenes")

local function write(text: string, y: number, size: number, color: Color, font: string)
	draw.text(text, vec(80, y), { size = size, color = color, font = font, shadow = palette.ink, screen = true })
end

kind "title" {
	is = { "scene" },
	pos = vec(640, 360),
	sprite = "art/title.svg",

	enter = function(self: Entity)
		sound.music("sound/music_title.ogg", { volume = 0.5 })
		self:every(0.4, "shed")
	end,

	shed = function(_self: Entity)
		particles.burst {
			pos = vec(330, 480),
			count = 1,
			radius = 40,
			angle = -0.4,
			spread = 0.7,
			speed = { 50, 110 },
			spin = { -2, 2 },
			life = { 3, 6 },
			sprite = "art/particle_feather.svg",
			color = palette.gold,
		}
	end,

	update = function(_self: Entity)
		if input.pressed("confirm") and not scenes.changing() then
			sound.play("sound/menu_confirm.ogg")
			scenes.go("climb", nil, { style = "iris", seconds = 2, color = palette.ink })
		end
	end,

	draw = function(_self: Entity)
		write("Broken Wings", 76, 86, palette.cream, "bold")
		write("A climb out of depression, and a fight with its voice", 196, 25, palette.lilac, "italic")
		hint.draw_banner("{confirm} to begin", vec(640, 635), 26, palette.cream)
	end,
}
