-- The menu over a running game.
local state = require("../state")

return function(): Fields
	return {
		title = "Paused",
		items = {
			state.request("Resume", { action = "resume" }),
			state.request("Restart", { action = "restart" }),
			state.link("Leaderboard", "scores"),
			state.link("Mods", "mods"),
			state.link("Controls", "controls"),
			state.link("Settings", "settings"),
			state.request("Other games", { action = "leave" }),
			state.request("Quit", { action = "quit" }),
		},
	}
end
