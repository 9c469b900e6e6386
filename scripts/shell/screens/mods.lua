-- A game's mods: their switches, settings, conflicts and errors.
local ui = require("@std/ui")
local state = require("../state")

local function add_settings(items: { any }, package: string, settings: { Fields }?)
	for _, setting in settings or {} do
		table.insert(items, {
			label = `    {setting.title}`,
			value = setting.value,
			range = setting.range,
			choices = if setting.range == nil then setting.choices else nil,
			change = function(value: any)
				host.request { action = "set", package = package, name = setting.name, value = value }
			end,
		})
	end
end

return function(): Fields
	local about, items = state.chosen(), {} :: { any }
	add_settings(items, about.id, about.settings)
	for _, mod in (about.mods or {}) :: { Fields } do
		local hint = if mod.is_installed and mod.on then "Switch it off to uninstall it." else ""
		table.insert(items, {
			label = mod.title,
			detail = (string.gsub(`{mod.description} {hint}`, "^ ", "")),
			value = mod.on,
			change = function(is_on: boolean)
				host.request { action = "switch", mod = mod.id, on = is_on }
			end,
		})
		for _, trouble in mod.troubles :: { string } do
			table.insert(items, { detail = trouble, color = ui.theme.danger })
		end
		add_settings(items, mod.id, mod.settings)
		if mod.is_installed and not mod.on then
			table.insert(items, (state.request("    Uninstall", { action = "remove", mod = mod.id })))
		end
	end
	if state.model.is_phone then
		table.insert(items, (state.request("Install from a zip", { action = "pick" })))
	else
		table.insert(items, { detail = "To install a mod, drop its zip on this window." })
	end
	return state.page("Mods", items)
end
