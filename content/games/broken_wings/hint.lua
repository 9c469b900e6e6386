-- Words that name controls. In them `{jump}` stands for the player's control for that action, drawn as a key.
local palette = require("./palette")

local ACTION = "{([%w_]+)}"
-- Shares of the text's size.
local LINE_HEIGHT = 1.75
local KEY_PADDING = vec(0.8, 0.25)
local BANNER_PADDING = vec(5, 3)

local hint = {}

type Piece = { text: string, is_key: boolean, width: number }

local function pieces_of(line: string, size: number): ({ Piece }, number)
	local pieces: { Piece }, total = {}, 0
	local function add(text: string, is_key: boolean)
		local width = draw.measure(text, { size = size, font = if is_key then "bold" else "sans" }).x
		width += if is_key then KEY_PADDING.x * size else 0
		table.insert(pieces, { text = text, is_key = is_key, width = width })
		total += width
	end
	local from = 1
	while from <= #line do
		local first, last, action = string.find(line, ACTION, from)
		add(string.sub(line, from, (first or 0) - 1), false)
		if action then
			add(input.prompt(action), true)
		end
		from = (last or #line) + 1
	end
	return pieces, total
end

function hint.names_control(text: string): boolean
	return string.find(text, ACTION) ~= nil
end

-- The width of one line.
function hint.width(line: string, size: number): number
	local _, width = pieces_of(line, size)
	return width
end

local function draw_line(line: string, middle: vector, look: Fields)
	local function style(own: Fields): Fields
		own.alpha, own.screen, own.layer = look.alpha, look.screen, look.layer
		return own
	end
	local size: number = look.size
	local pieces, width = pieces_of(line, size)
	local left = middle.x - width / 2
	for _, piece in pieces do
		local pos = vec(left + piece.width / 2, middle.y)
		local letters = style { size = size, anchor = vec(0.5, 0.5), color = look.color, shadow = palette.ink }
		if piece.is_key then
			local key = vec(piece.width, size * (1.2 + KEY_PADDING.y))
			draw.rect(pos, key, style { color = palette.indigo, radius = size / 3 })
			draw.rect(pos, key, style { color = palette.lilac, radius = size / 3, stroke = 1.5 })
			letters.font, letters.color = "bold", palette.cream
		end
		draw.text(piece.text, pos, letters)
		left += piece.width
	end
end

-- Draws lines, the first centred on `middle`. `look` has a `size` and a `color`, and may have `alpha`, `screen` and `layer`.
function hint.draw(text: string, middle: vector, look: Fields)
	for place, line in string.split(text, "\n") do
		draw_line(line, middle + vec(0, (place - 1) * LINE_HEIGHT * look.size), look)
	end
end

-- One line of the view, on a dark backing.
function hint.draw_banner(line: string, middle: vector, size: number, color: Color)
	local backing = vec(hint.width(line, size), 0) + BANNER_PADDING * size
	draw.rect(middle, backing, { color = palette.ink, alpha = 0.7, radius = backing.y / 2, soft = size, screen = true })
	hint.draw(line, middle, { size = size, color = color, screen = true })
end

return hint
