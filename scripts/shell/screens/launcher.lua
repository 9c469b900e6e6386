-- Each game with its cover, a line about it and its best score.
local layout = require("../layout")
local poster = require("../poster")
local state = require("../state")
local ui = require("@std/ui")

local NARROWEST, WIDEST, GAP, MOST_COLUMNS = 280, 520, 10, 4
local TEXT_HEIGHT, INSET, ROW_HEIGHT = 140, 8, 150
local BUTTON_WIDTH = 320
local HEADER_HEIGHT, LOW_HEADER_HEIGHT = 150, 124

-- In a single column the text stands beside the cover, so that more games fit.
local function card(about: Fields, width: number, is_row: boolean): Fields
	local cover_width = if is_row then (ROW_HEIGHT - 2 * INSET) * 16 / 9 else width - 2 * INSET
	local text_corner = if is_row then vec(cover_width + INSET + 14, 10) else vec(16, cover_width * 9 / 16 + 18)
	local function paint(corner: vector)
		local scale = layout.scale()
		local pos, room = corner + text_corner * scale, (width - text_corner.x - 12) * scale
		local function write(text: string, y: number, size: number, color: string, font: string?)
			local options = { screen = true, size = size * scale, color = color, font = font, width = room }
			draw.text(text, pos + vec(0, y * scale), options)
		end
		poster.cover(about, corner + vec(INSET, INSET) * scale, cover_width * scale)
		ui.line(poster.shorten(about.title, 30), pos, room, { size = 22 * scale, color = ui.theme.text, font = "bold" })
		write(poster.shorten(about.description, 96), 31, 14, ui.theme.faint)
		local best = state.best(about)
		local status = if about.can_continue then `Continue{if best == "" then "" else "   ·   "}{best}` else best
		write(status, if is_row then 113 else 97, 14, ui.theme.accent, "bold")
	end
	return {
		height = if is_row then ROW_HEIGHT else cover_width * 9 / 16 + TEXT_HEIGHT,
		draw = paint,
		action = function()
			host.request { action = "choose", game = about.id }
			state.open("game")
		end,
	}
end

return function(): Fields
	local room = layout.room() / layout.scale() + GAP
	local columns = math.clamp(room // (NARROWEST + GAP), 1, MOST_COLUMNS)
	local width = math.min(room // columns - GAP, WIDEST)
	local items: { any } = {}
	for _, about in state.model.games :: { Fields } do
		table.insert(items, card(about, width, columns == 1))
	end
	for _, item in { state.link("Settings", "settings"), state.request("Quit", { action = "quit" }) } :: { Fields } do
		item.span, item.width, item.is_centred = columns, if columns > 1 then BUTTON_WIDTH else nil, true
		table.insert(items, item)
	end
	return {
		title = "Reprise",
		motto = "Play it, change it, play it again.",
		header_height = if layout.scale() > 1 then LOW_HEADER_HEIGHT else HEADER_HEIGHT,
		items = items,
		columns = columns,
		width = (width + GAP) * columns - GAP,
		is_general = true,
	}
end
