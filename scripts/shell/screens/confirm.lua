-- Asks before a run is ended. The safe answer comes first, so that a double press does no harm.
local state = require("../state")

return function(question: Fields): Fields
	local items: { any } = {
		{ detail = question.detail },
		{ label = "Keep my run", action = state.back, is_back = true },
		state.request(question.label, question.request),
	}
	return { title = question.title, items = items }
end
