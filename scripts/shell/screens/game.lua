-- One game, before it is played.
local state = require("../state")

return function(): Fields
	local about = state.chosen()
	local items: { any } = {
		state.request(about.can_continue and "New game" or "Play", { action = "play" }),
		state.link("Mods", "mods"),
		state.link("Leaderboard", "scores"),
		state.link("Controls", "controls"),
	}
	if about.can_continue then
		local resume: Fields = state.request("Continue", { action = "play", from_save = true })
		table.insert(items, 1, resume)
	end
	table.insert(items, 1, { detail = about.description })
	return state.page(about.title, items)
end
