-- What each of a game's actions is bound to.
local state = require("../state")

return function(): Fields
	local items: { any }, is_changed = {}, false
	for _, action in (state.chosen().actions or {}) :: { Fields } do
		local item, parts = state.link(state.title_of(action), "action", action.name), {}
		for _, part in { { "keys", "" }, { "pad", "Pad: " }, { "touch", "Touch: " } } do
			if action[part[1]].label ~= "" then
				table.insert(parts, part[2] .. action[part[1]].label)
			end
		end
		item.detail = if #parts > 0 then table.concat(parts, "   ·   ") else "Nothing"
		is_changed = is_changed or action.is_changed
		table.insert(items, item)
	end
	if is_changed then
		table.insert(items, (state.request("Reset all", { action = "bind" })))
	end
	return state.page("Controls", items)
end
