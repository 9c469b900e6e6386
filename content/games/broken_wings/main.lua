-- Broken Wings: a climb out of the dark, then a fight with its voice.
local palette = require("./palette")
local story = require("./story")

require("./scenes/title")
require("./scenes/climb")
require("./scenes/fight")
require("./scenes/endings")

game {
	background = palette.ink,
	actions = {
		move = { "wasd", "arrows", "left_stick", "dpad", "touch_left" },
		jump = { "space", "z", "pad_a", "touch_right" },
		aim = { "right_stick", "touch_right" },
		fire = { "mouse_left" },
		dash = { "shift", "x", "mouse_right", "pad_x", "pad_lb", "touch_button" },
		confirm = { "enter", "space", "mouse_left", "pad_a", "touch" },
	},
}

on("start", story.begin)
