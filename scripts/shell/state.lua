-- What the menus show, and the pages that lead to the present one.
local sounds = require("./sounds")

local state: Fields = { model = {} :: Fields, pages = { { name = "launcher" } }, is_stale = true }

-- Better words for the actions that @std/ui adds to a game.
local ACTION_TITLES: Fields = { ui_move = "Menus: move", ui_accept = "Menus: choose", ui_point = "Menus: click" }

function state.open(name: string, about: any)
	table.insert(state.pages, { name = name, about = about })
	state.is_stale = true
end

function state.top(): Fields
	return state.pages[#state.pages]
end

function state.back()
	local model: any = state.model
	if #state.pages > 1 then
		sounds.play("back")
		table.remove(state.pages)
		state.is_stale = true
	elseif model.is_over_game then
		sounds.play("back")
		host.request { action = "resume" }
	elseif model.is_phone then
		host.request { action = "quit" }
	end
end

-- The game that the menus are about.
function state.chosen(): Fields
	for _, about in state.model.games :: { Fields } do
		if about.id == state.model.chosen then
			return about
		end
	end
	return { title = "", description = "", scores = {} }
end

-- A game's best score with no mod or setting, in words.
function state.best(about: Fields): string
	local best: Fields? = about.scores[1]
	return if best and best.board == "" then `Best {best.score}` else ""
end

-- One of the chosen game's actions.
function state.action(name: string): Fields
	for _, action in (state.chosen().actions or {}) :: { Fields } do
		if action.name == name then
			return action
		end
	end
	local unbound = { names = "", label = "" }
	return { name = name, title = name, keys = unbound, pad = unbound, touch = unbound }
end

function state.title_of(action: Fields): string
	return ACTION_TITLES[action.name] or action.title
end

function state.device_of(control: string): string
	local is_pad = string.match(control, "^pad_") or string.match(control, "_stick$")
	return if control == "touch" then "touch" elseif is_pad then "pad" else "keys"
end

-- Gives an action other controls on one device.
function state.bind(action: Fields, device: string, names: string)
	local all: { string } = {}
	for place, each in { "keys", "pad", "touch" } do
		all[place] = if each == device then names else action[each].names
	end
	host.request { action = "bind", name = action.name, controls = table.concat(all, " ") }
end

-- Ticks as minutes and seconds.
function state.clock(ticks: number): string
	return string.format("%d:%02d", ticks // 3600, ticks // 60 % 60)
end

-- An item that opens another page.
function state.link(label: string, name: string, about: any?): Fields
	return {
		label = label,
		action = function()
			state.open(name, about)
		end,
	}
end

-- An item that asks something of the program.
function state.request(label: string, request: Fields): Fields
	return {
		label = label,
		action = function()
			host.request(request)
		end,
	}
end

-- An item that asks for something which ends a run, and if there is one at stake, checks first.
function state.ending_request(label: string, request: Fields, is_at_stake: boolean?): Fields
	if not is_at_stake then
		return state.request(label, request)
	end
	local detail = "This ends the run that you have under way. Your scores and unlocks stay."
	return state.link(label, "confirm", { title = `{label}?`, detail = detail, label = label, request = request })
end

-- A page of these items and a way back.
function state.page(title: string, items: { any }): Fields
	table.insert(items, { label = "Back", action = state.back, span = math.huge, is_back = true })
	return { title = title, items = items }
end

return state
