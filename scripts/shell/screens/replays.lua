-- A game's replays that are on no leaderboard.
local state = require("../state")

local HEADINGS: { [string]: string } = { recent = "Your latest runs", exchange = "Exchanged", errors = "Errors" }

return function(): Fields
	local items: { any }, sort = {}, ""
	for _, replay in (state.chosen().replays or {}) :: { Fields } do
		if replay.sort ~= sort then
			sort = replay.sort
			table.insert(items, { label = HEADINGS[sort], is_heading = true })
		end
		local item = state.request(replay.when, { action = "view", path = replay.path })
		item.value = (if replay.score then `Score {replay.score}   ·   ` else "") .. state.clock(replay.ticks)
		table.insert(items, item)
	end
	if #items == 0 then
		table.insert(items, { detail = "Each run that you play is kept here, to watch again." })
	end
	return state.page("Replays", items)
end
