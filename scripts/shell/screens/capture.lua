-- Waits for the key, the button or the stick that an action is to have.
local state = require("../state")

local WAYS = { "up", "left", "down", "right" }
local DPAD = { "pad_up", "pad_left", "pad_down", "pad_right" }

local function needed(about: Fields): number
	return if about.device == "keys" and state.action(about.action).is_directional then #WAYS else 1
end

local function device_of(control: string): string
	local is_pad = string.match(control, "^pad_") or string.match(control, "_stick$")
	return if control == "touch" then "touch" elseif is_pad then "pad" else "keys"
end

on("control", function(control: string)
	local about: Fields = state.top().about
	if state.top().name ~= "capture" or #about.got == needed(about) then
		return
	end
	local is_directional, is_stick = state.action(about.action).is_directional, string.match(control, "_stick$") ~= nil
	if is_stick and not (is_directional and about.device == "pad") then
		return
	elseif device_of(control) ~= about.device or (is_directional and string.match(control, "^mouse_")) then
		about.is_given_up = true
	elseif about.device == "pad" and is_directional and not is_stick then
		about.got[1], about.is_given_up = "dpad", table.find(DPAD, control) == nil
	elseif not table.find(about.got, control) then
		table.insert(about.got, control)
	end
	state.is_stale = true
end)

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
		end
	end
	local ask = if action.is_directional then "Push a stick or the D-pad" else "Press a button of the pad"
	if about.device == "keys" then
		local way = WAYS[math.min(#about.got + 1, #WAYS)]
		ask = if action.is_directional then `Press the key for {way}` else "Press a key or a mouse button"
	end
	local way_out = "To keep it as it is, press Escape or Start, or use another device."
	return { title = action.title, items = { { label = ask, is_heading = true, detail = way_out } } }
end
