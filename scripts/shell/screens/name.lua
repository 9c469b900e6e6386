-- The player's name, by typing or from a grid of letters.
local state = require("../state")

local LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
local COLUMNS, LONGEST = 9, 20
local BACKSPACE = "\b"

-- The first letter replaces the old name.
local function write(text: string)
	local name: string = state.top().about or (text == BACKSPACE and state.model.preferences.name or "")
	if text == BACKSPACE then
		name = string.sub(name, 1, (utf8.offset(name, -1) or 1) - 1)
	elseif (utf8.len(name) or 0) < LONGEST then
		name ..= text
	end
	state.top().about, state.is_stale = name, true
end

local function key(label: string, text: string, span: number?): Fields
	return {
		label = label,
		span = span,
		action = function()
			write(text)
		end,
	}
end

on("text", function(text: string)
	if state.top().name == "name" then
		write(text)
	end
end)

return function(typed: string?): Fields
	local name = typed or state.model.preferences.name
	local function keep()
		host.request { action = "prefer", name = "name", value = name }
		state.back()
	end
	local items: { any } = { { label = `{name}▏`, value = "Done", action = keep, span = COLUMNS } }
	for letter in string.gmatch(LETTERS, ".") do
		table.insert(items, key(letter :: string, letter :: string))
	end
	table.insert(items, key("Space", " ", 5))
	table.insert(items, key("Delete", BACKSPACE, 4))
	local screen = state.page("Your name", items)
	screen.columns, screen.is_general = COLUMNS, true
	return screen
end
