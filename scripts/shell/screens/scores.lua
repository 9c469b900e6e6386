-- A game's leaderboards: one for the game as it comes, and one for each set of mods and settings.
local ui = require("@std/ui")
local state = require("../state")

return function(): Fields
	local items: { any }, board = {}, ""
	for _, entry in state.chosen().scores :: { Fields } do
		if entry.board ~= board then
			board = entry.board
			table.insert(items, { label = `With {board}`, is_heading = true })
		end
		table.insert(items, {
			label = `{entry.rank}.  {entry.name}`,
			value = `{entry.score}   ·   {entry.day}`,
			color = if entry.is_latest then ui.theme.accent else nil,
			action = function()
				state.open("entry", entry)
			end,
		})
	end
	if #items == 0 then
		table.insert(items, { detail = "No run has ended with a score yet." })
	end
	local name, import = state.link("Your name", "name"), state.request("Import", { action = "import" })
	name.value = state.model.preferences.name
	import.detail = `Checks and adds each replay in {state.model.exchange}, or drop one on this window.`
	import = if state.model.is_phone then state.request("Import a replay", { action = "pick" }) else import
	table.insert(items, name)
	table.insert(items, import)
	return state.page("Leaderboard", items)
end
