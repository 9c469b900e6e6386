-- The colours and the text style that the screens share.
local lettering = { cream = "#fff1d6", amber = "#ffb347", faint = "#c4b8e6", panel = "#150e2ecc" }

-- Writes in the view, centred on `pos` unless `more` has another anchor. Returns the text's size.
function lettering.write(text: string, pos: vector, size: number, color: Color, more: Fields?): vector
	local options: Fields = { size = size, color = color, font = "bold", anchor = vec(0.5, 0.5), shadow = "#0d0920" }
	for name, value in more or {} :: Fields do
		options[name] = value
	end
	options.screen = true
	return draw.text(text, pos, options)
end

function lettering.clock(seconds: number): string
	return string.format("%d:%02d", seconds // 60, seconds % 60 // 1)
end

return lettering
