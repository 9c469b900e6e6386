-- One run on a leaderboard.
local state = require("../state")

return function(entry: Fields): Fields
	local items: { any } = { state.request("Watch", { action = "watch", key = entry.key }) }
	-- A phone's owner cannot reach the folder that it would go to.
	if not state.model.is_phone then
		table.insert(items, (state.request("Export", { action = "export", key = entry.key })))
	end
	return state.page(`{entry.score} by {entry.name}`, items)
end
