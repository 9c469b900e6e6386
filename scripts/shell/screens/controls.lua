-- What each of a game's actions is bound to.
local state = require("../state")

local NAMES: { [string]: string } = {
	wasd = "W A S D",
	arrows = "arrow keys",
	dpad = "D-pad",
	drag = "drag with the mouse or a finger",
	touch = "tap",
	touch_left = "left thumb",
	touch_right = "right thumb",
	touch_button = "on-screen button",
	mouse_left = "left click",
	mouse_right = "right click",
	mouse_middle = "middle click",
}

local function in_words(name: string): string
	local spaced = string.gsub(name, "_", " ")
	return NAMES[name] or if #name == 1 then string.upper(name) else spaced
end

return function(): Fields
	local items: { any } = {}
	for _, action in (state.chosen().actions or {}) :: { Fields } do
		local controls: { string } = {}
		for place, control in action.controls :: { string } do
			controls[place] = in_words(control)
		end
		local label = string.gsub(string.gsub(action.name, "_", " "), "^%l", string.upper)
		table.insert(
			items,
			{ label = label, detail = table.concat(controls, "  ·  "), is_heading = true, height = 62 }
		)
	end
	return state.page("Controls", items)
end
