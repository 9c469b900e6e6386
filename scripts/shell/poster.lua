-- A game's cover, with what there is to say about it.
local layout = require("./layout")
local state = require("./state")
local ui = require("@std/ui")

local poster = {}

local SHAPE = vec(1, 9 / 16)
local LONGEST_DESCRIPTION, LINE_HEIGHT, LETTER_WIDTH = 200, 24, 10

-- At most `count` letters of a text.
function poster.shorten(text: string, count: number): string
	local is_long = (utf8.len(text) or 0) > count
	return if is_long then `{string.sub(text, 1, (utf8.offset(text, count) or 1) - 1)}…` else text
end

-- Returns its size. A game that has no cover gets the logo.
function poster.cover(about: Fields, corner: vector, width: number): vector
	local size = SHAPE * width
	local middle = corner + size / 2
	if about.cover then
		draw.sprite(about.cover, middle, { screen = true, size = size })
	else
		draw.rect(middle, size, { screen = true, color = "#4a3d8f", color2 = "#191c38" })
		draw.sprite("logo.svg", middle, { screen = true, size = vector.one * size.y * 0.55 })
	end
	draw.rect(middle, size, { screen = true, color = "#ffffff28", stroke = 1.5 })
	return size
end

-- The title is left out where the header has it already.
function poster.draw(about: Fields, corner: vector, width: number, has_title: boolean)
	local scale, pos = layout.scale(), corner + vec(0, poster.cover(about, corner, width).y + 16)
	local function write(text: string, size: number, color: string, font: string?)
		local options = { screen = true, size = size * scale, color = color, font = font, width = width }
		pos += vec(0, draw.text(text, pos, options).y + 8)
	end
	if has_title then
		write(poster.shorten(about.title, 60), 26, ui.theme.text, "bold")
	end
	write(poster.shorten(about.description, LONGEST_DESCRIPTION), 18, ui.theme.faint)
	write(state.best(about), 18, ui.theme.accent, "bold")
end

-- The poster as an item, for a menu that has no room beside it.
function poster.item(about: Fields): Fields
	-- A low view has no height to spare either.
	if world.view.y < world.view.x * 1.4 then
		return { detail = about.description }
	end
	local width = layout.room()
	local lines = math.ceil(math.min(#about.description, LONGEST_DESCRIPTION) * LETTER_WIDTH / width)
	return {
		height = SHAPE.y * width + (lines + (if state.best(about) == "" then 1 else 2)) * LINE_HEIGHT,
		draw = function(corner: vector)
			poster.draw(about, corner, width, false)
		end,
	}
end

return poster
