-- The menu over a running game.
local state = require("../state")

return function(): Fields
	local items: { any } = {
		state.request("Resume", { action = "resume" }),
		state.ending_request("Restart", { action = "restart" }, state.model.has_run_at_stake),
		state.link("Controls", "controls"),
		state.link("Settings", "settings"),
		state.link("Mods", "mods"),
		state.link("Leaderboard", "scores"),
		state.link("Replays", "replays"),
		state.request("Quit", { action = "quit" }),
	}
	if not state.model.is_exported then
		table.insert(items, #items, (state.request("Other games", { action = "leave" })))
	end
	return { title = "Paused", items = items }
end
