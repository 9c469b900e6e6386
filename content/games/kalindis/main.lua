-- Kalindis: sling a jellyfish from star to star, ahead of the rising wave.
-- The sea floor is at y = 0 and the middle of the shaft at x = 0, so all of the climb has a negative y.
game {
	view = vec(720, 1280),
	background = "#071a3d",
	ghost = "jellyfish",
	actions = {
		drag = { "drag" },
		stick = { "left_stick", "right_stick" },
		hold = { "space", "pad_a" },
		steer = { "arrows", "wasd", "dpad" },
		retry = { "space", "enter", "mouse_left", "touch", "pad_a" },
	},
}

require("./things")
require("./shaft")
require("./things/star")
require("./things/moon")
require("./things/coral")
require("./things/barrel")
require("./things/urchin")
require("./jellyfish")
require("./wave")
require("./course")
require("./score")

require("./screen/backdrop")
require("./screen/aiming")
require("./screen/hud")
require("./screen/tutorial")
require("./screen/ending")

on("start", function()
	sound.music("sound/music.ogg", { volume = 0.55 })
end)
