-- One game, before it is played.
local layout = require("../layout")
local poster = require("../poster")
local state = require("../state")

return function(): Fields
	local about = state.chosen()
	local items: { any } = {
		state.ending_request(about.can_continue and "New game" or "Play", { action = "play" }, about.can_continue),
		state.link("Mods", "mods"),
		state.link("Leaderboard", "scores"),
		state.link("Replays", "replays"),
		state.link("Controls", "controls"),
	}
	if about.can_continue then
		local resume: Fields = state.request("Continue", { action = "play", from_save = true })
		table.insert(items, 1, resume)
	end
	-- Where the poster has no room beside the menu, it heads it.
	if not layout.is_wide() then
		table.insert(items, 1, (poster.item(about)))
	end
	if state.model.is_exported then
		table.insert(items, (state.link("Settings", "settings")))
		table.insert(items, (state.request("Quit", { action = "quit" })))
		return { title = about.title, items = items }
	end
	return state.page(about.title, items)
end
