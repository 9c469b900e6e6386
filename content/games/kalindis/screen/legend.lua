-- Lines that name controls. In them `{retry}` stands for the player's control for that action.
local CONTROL, WORDS, BACKING = "#ffd84a", "white", "#06163ae0"
local SIZE, LINE_HEIGHT, PADDING = 28, 38, vec(48, 16)
-- Over the lesson's hand.
local LAYER = 1002

local legend = {}

-- Each run of words or control with its look and its place in the line, and the line's width.
local function pieces_of(line: string): ({ Fields }, number)
	local pieces: { Fields }, width = {}, 0
	-- Every second part lies between braces.
	for place, part in string.split((string.gsub(line, "}", "{")), "{") do
		local is_control = place % 2 == 0
		local text = if is_control then input.prompt(part) else part
		local look: Fields = { size = SIZE, anchor = vec(0, 0.5) }
		look.font, look.color = if is_control then "bold" else "sans", if is_control then CONTROL else WORDS
		pieces[place] = { text = text, look = look, indent = width }
		width += draw.measure(text, look).x
	end
	return pieces, width
end

-- Draws the lines on a backing whose lower edge has its middle at `foot`, in the view.
function legend.draw(lines: { string }, foot: vector, alpha: number)
	local function style(options: Fields, layer: number): Fields
		options.screen, options.layer, options.alpha = true, layer, alpha
		return options
	end
	local widest = 0
	for place, line in lines do
		local pieces, width = pieces_of(line)
		local left = foot - vec(width / 2, PADDING.y / 2 + (#lines - place + 0.5) * LINE_HEIGHT)
		for _, piece in pieces do
			draw.text(piece.text, left + vec(piece.indent, 0), style(piece.look, LAYER + 1))
		end
		widest = math.max(widest, width)
	end
	local size = vec(widest, #lines * LINE_HEIGHT) + PADDING
	draw.rect(foot, size, style({ anchor = vec(0.5, 1), radius = 22, color = BACKING }, LAYER))
end

return legend
