-- One run on a leaderboard.
local state = require("../state")

return function(entry: Fields): Fields
	return state.page(`{entry.score} by {entry.name}`, {
		state.request("Watch", { action = "watch", key = entry.key }),
		state.request("Export", { action = "export", key = entry.key }),
	})
end
