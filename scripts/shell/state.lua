-- What the menus show, and the pages that lead to the present one.
local state: Fields = { model = {}, pages = { { name = "launcher" } }, is_stale = true }

function state.open(name: string, about: any)
	table.insert(state.pages, { name = name, about = about })
	state.is_stale = true
end

function state.back()
	if #state.pages > 1 then
		table.remove(state.pages)
		state.is_stale = true
	elseif state.model.is_over_game then
		host.request { action = "resume" }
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

-- An item that opens another page.
function state.link(label: string, name: string): Fields
	return {
		label = label,
		action = function()
			state.open(name)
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

-- A page of these items and a way back.
function state.page(title: string, items: { any }): Fields
	table.insert(items, { label = "Back", action = state.back, span = math.huge })
	return { title = title, items = items }
end

return state
