-- One action's controls on each device.
local state = require("../state")

local STICKS = { { "Left thumb", "touch_left" }, { "Right thumb", "touch_right" }, { "Drag", "drag" }, { "None", "" } }
local BUTTONS = {
	{ "Button", "touch_button" },
	{ "Tap", "touch" },
	{ "Left thumb", "touch_left" },
	{ "Right thumb", "touch_right" },
	{ "None", "" },
}

local function touch_picker(action: Fields): Fields
	local choices: { string }, names: { [string]: string }, value = {}, {}, action.touch.label
	for place, option in if action.is_directional then STICKS else BUTTONS do
		choices[place], names[option[1]] = option[1], option[2]
		value = if option[2] == action.touch.names then option[1] else value
	end
	return {
		label = "Touch",
		value = value,
		choices = choices,
		change = function(chosen: string)
			state.bind(action, "touch", names[chosen])
		end,
	}
end

local function buttons(action: Fields): { string }
	local names = string.gsub(`{action.keys.names} {action.pad.names}`, "%+", " ")
	return string.split(names, " ")
end

-- The game's other actions that share a key or a pad's button with this one.
local function sharers(action: Fields): { string }
	local found: { string } = {}
	for _, other in (state.chosen().actions or {}) :: { Fields } do
		local title: string = state.title_of(other)
		for _, name in buttons(other) do
			if other ~= action and name ~= "" and table.find(buttons(action), name) and found[#found] ~= title then
				table.insert(found, title)
			end
		end
	end
	return found
end

return function(name: string): Fields
	local action, items = state.action(name), {} :: { any }
	for place, part in { { "keys", "Keys and mouse" }, { "pad", "Pad" } } do
		items[place] = state.link(part[2], "capture", { action = name, device = part[1], got = {} })
		items[place].detail = if action[part[1]].label == "" then "Nothing" else action[part[1]].label
	end
	table.insert(items, touch_picker(action))
	if action.is_changed then
		table.insert(items, (state.request("Reset", { action = "bind", name = name })))
		if #sharers(action) > 0 then
			table.insert(items, { detail = `It shares a control with: {table.concat(sharers(action), ", ")}` })
		end
	end
	return state.page(state.title_of(action), items)
end
