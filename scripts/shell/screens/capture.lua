-- Waits for the key, the button or the stick that an action is to have.
local layout = require("../layout")
local ui = require("@std/ui")
local state = require("../state")

local WAYS = { "up", "left", "down", "right" }
local DPAD = { "pad_up", "pad_left", "pad_down", "pad_right" }
-- Where the key for each way is drawn, in keys.
local PLACES = { vec(0, -0.5), vec(-1, 0.5), vec(0, 0.5), vec(1, 0.5) }
local ARROWS = { "↑", "←", "↓", "→" }
local KEY_SIZE, KEY_STEP, HEIGHT = 76, 86, 220

local function needed(about: Fields): number
	return if about.device == "keys" and state.action(about.action).is_directional then #WAYS else 1
end

on("control", function(control: string)
	local about: Fields = state.top().about
	if state.top().name ~= "capture" or #about.got == needed(about) then
		return
	end
	local is_directional, is_stick = state.action(about.action).is_directional, string.match(control, "_stick$") ~= nil
	if is_stick and not (is_directional and about.device == "pad") then
		return
	elseif state.device_of(control) ~= about.device or (is_directional and string.match(control, "^mouse_")) then
		about.is_given_up = true
	elseif about.device == "pad" and is_directional and not is_stick then
		about.got[1], about.is_given_up = "dpad", table.find(DPAD, control) == nil
	elseif not table.find(about.got, control) then
		table.insert(about.got, control)
	end
	state.is_stale = true
end)

-- A blank for each control that is needed, with those that have been pressed filled in.
local function blanks(about: Fields): Fields
	local function paint(corner: vector, size: vector)
		local scale, is_cross = layout.scale(), needed(about) > 1
		for place = 1, needed(about) do
			local got: string?, is_next = about.got[place], place == #about.got + 1
			local pos = corner + size / 2 + (if is_cross then PLACES[place] * KEY_STEP * scale else vector.zero)
			local key, color = vector.one * KEY_SIZE * scale, if is_next then ui.theme.accent else ui.theme.faint
			draw.rect(pos, key, { screen = true, radius = 12, color = got and ui.theme.focus or ui.theme.panel })
			draw.rect(pos, key, { screen = true, radius = 12, color = color, stroke = if is_next then 3 else 1 })
			local name = got and string.upper((string.gsub(got, "_", " "))) or (is_cross and ARROWS[place] or "?")
			local options = { size = 30 * scale, color = got and ui.theme.text or color, anchor = vec(0.5, 0.5) }
			ui.line(name, pos, key.x * 0.85, options)
		end
	end
	return { height = HEIGHT, draw = paint }
end

return function(about: Fields): Fields
	local action = state.action(about.action)
	-- While this page waits, no press may work the menu.
	state.top().take_tick = function()
		if about.is_given_up then
			state.back()
			host.request { action = "release" }
		elseif #about.got == needed(about) then
			state.bind(action, about.device, table.concat(about.got, "+"))
			state.back()
			state.top().is_settling = about.device == "pad"
		end
	end
	local ask = if action.is_directional then "Push a stick or the D-pad" else "Press a button of the pad"
	if about.device == "keys" then
		local way = WAYS[math.min(#about.got + 1, #WAYS)]
		ask = if action.is_directional then `Press the key for {way}` else "Press a key or a mouse button"
	end
	local can_click = about.device == "pad" or action.is_directional
	local way_out = `To cancel, press Escape or Start, or {can_click and "click or tap" or "tap"} anywhere.`
	return {
		title = state.title_of(action),
		items = { { label = ask, is_heading = true, detail = way_out }, blanks(about) },
	}
end
