-- Pumpkin Boy: drop, roll and throw your own head to light the lanterns on the way home.
-- A map's columns run along +x and its rows along +z, toward the camera, a metre to each cell.
local scenes = require("@std/scenes")
local ui = require("@std/ui")

game {
	dimensions = 3,
	background = "#171233",
	camera = { fov = 0.7 },
	actions = {
		move = { "wasd", "arrows", "left_stick", "dpad", "touch_left" },
		throw = { "space", "pad_a", "touch_button" },
		grab = { "e", "pad_x", "touch_button" },
		head = { "q", "pad_b", "touch_button" },
		switch = { "tab", "f", "pad_y", "touch_button" },
	},
}
-- On-screen buttons stack upward, call by call, so these two end up where a thumb will not hit them by mistake.
game {
	actions = {
		restart = { "r", "pad_lb", "touch_button" },
		levels = { "l", "pad_back", "touch_button" },
	},
}
game { actions = ui.actions }

require("./things")
require("./things/terrain")
require("./things/scenery")
require("./things/crate")
require("./things/gate")
require("./things/lantern")
require("./boy")
require("./head")
require("./level")

require("./screen/night")
require("./screen/aiming")
require("./screen/hud")
require("./screen/title")
require("./screen/ending")

on("start", function(start: (string | number)?)
	sound.music("sound/music.ogg", { volume = 0.5 })
	local plan = start and data("levels.toml").levels[tonumber(start)]
	if plan then
		scenes.go("level", { level = plan.id }, { style = "cut" })
	else
		scenes.go("title")
	end
end)
