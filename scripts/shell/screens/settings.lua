-- The player's own settings.
local state = require("../state")

local function preference(label: string, name: string): Fields
	local value = state.model.preferences[name]
	local is_level = type(value) == "table"
	return {
		label = label,
		value = if is_level then math.round(value.value * 100) else value,
		range = if is_level then { value.least * 100, value.most * 100, 5 } else nil,
		unit = if is_level then "%" else nil,
		change = function(chosen: any)
			host.request { action = "prefer", name = name, value = if is_level then chosen / 100 else chosen }
		end,
	}
end

return function(): Fields
	local name = state.link("Your name", "name")
	name.value = state.model.preferences.name
	local items: { any } = {
		preference("Sound", "sound_volume"),
		preference("Music", "music_volume"),
		preference("Screen shake", "shake"),
		preference("Flashes", "flashes"),
		preference("Game speed", "speed"),
		preference("Ghost of your best run", "ghost"),
		name,
	}
	if not state.model.is_phone then
		table.insert(items, 3, preference("Full screen", "full_screen"))
	end
	local screen = state.page("Settings", items)
	screen.is_general = true
	return screen
end
