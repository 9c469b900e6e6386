-- Gull-Tastrophe: a seagull wrecks a seaside town, and the town fights back.
-- events.csv says what scores, warning.csv how the town responds, and town/town.tmx what stands where.
game {
	view = vec(1280, 720),
	background = "#26304d",
	actions = {
		move = { "wasd", "arrows", "left_stick", "dpad", "touch_left" },
		dash = { "space", "pad_a", "pad_rb", "touch_button" },
		dash_at_pointer = { "mouse_left" },
		poop = { "x", "shift", "mouse_right", "pad_x", "pad_lb", "touch_button" },
		confirm = { "enter", "space", "mouse_left", "pad_a", "touch" },
	},
}

require("./gull")
require("./food")

require("./blasts")
require("./props")
require("./car")
require("./buildings")
require("./police_station")
require("./town_hall")

require("./people")
require("./aircraft")
require("./response")

require("./sky")
require("./hud")
require("./banner")
require("./screens")

local round = require("./round")
local town = require("./town")

-- A retry starts with "play", and skips the title.
on("start", function(mode: string?)
	town.build()
	if mode == "play" then
		round.begin()
	else
		sound.music("sound/music_promenade.ogg", { volume = 0.5 })
	end
end)
