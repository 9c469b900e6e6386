-- One game, before it is played.
local state = require("../state")

return function(): Fields
	local about = state.chosen()
	local items: { any } = {
		state.request(about.can_continue and "New game" or "Play", { action = "play" }),
		state.link("Mods", "mods"),
		state.link("Leaderboard", "scores"),
		state.link("Replays", "replays"),
		state.link("Controls", "controls"),
	}
	if about.can_continue then
		local resume: Fields = state.request("Continue", { action = "play", from_save = true })
		table.insert(items, 1, resume)
	end
	table.insert(items, 1, { detail = about.description })
	if state.model.is_exported then
		table.insert(items, (state.link("Settings", "settings")))
		table.insert(items, (state.request("Quit", { action = "quit" })))
		return { title = about.title, items = items }
	end
	return state.page(about.title, items)
end
