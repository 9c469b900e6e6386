-- Each game with its cover, a line about it and its best score.
local ui = require("@std/ui")
local state = require("../state")

local NARROWEST, WIDEST, TEXT_HEIGHT, INSET = 280, 520, 140, 8

local function card(about: Fields, width: number): Fields
	local cover = vec(1, 9 / 16) * (width - 2 * INSET)
	local best: Fields? = about.scores[1]
	local status = (if best and best.mods == "" then `Best {best.score}   ` else "")
		.. (about.can_continue and "Continue ›" or "")
	return {
		height = cover.y + TEXT_HEIGHT,
		action = function()
			host.request { action = "choose", game = about.id }
			state.open("game")
		end,
		draw = function(corner: vector, size: vector, alpha: number)
			local function text(words: string, y: number, height: number, color: string, font: string?)
				local options =
					{ screen = true, size = height, color = color, font = font, alpha = alpha, width = size.x - 32 }
				draw.text(words, corner + vec(16, cover.y + y), options)
			end
			local middle = corner + vec(INSET, INSET) + cover / 2
			if about.cover then
				draw.sprite(about.cover, middle, { screen = true, size = cover, alpha = alpha })
			else
				draw.rect(middle, cover, { screen = true, color = "#4a3d8f", color2 = "#191c38", alpha = alpha })
			end
			text(string.sub(about.title, 1, 40), 16, 22, ui.theme.text, "bold")
			text(string.sub(about.description, 1, 130), 46, 14, ui.theme.faint)
			text(status, 116, 14, ui.theme.accent, "bold")
		end,
	}
end

return function(): Fields
	local columns = math.clamp((world.view.x - 46) // (NARROWEST + 10), 1, 4)
	local width = math.min((world.view.x - 46) // columns - 10, WIDEST)
	local items: { any } = {}
	for _, about in state.model.games :: { Fields } do
		table.insert(items, card(about, width))
	end
	for _, item in { state.link("Settings", "settings"), state.request("Quit", { action = "quit" }) } :: { Fields } do
		item.span = columns
		table.insert(items, item)
	end
	return { title = "Reprise", items = items, columns = columns, width = (width + 10) * columns - 10 }
end
