-- The palette, and the lettering and panels that all of the interface shares.
local style =
	{ INK = "#26304d", CREAM = "#fff6e3", RED = "#ec5b52", PINK = "#ffab9e", GOLD = "#ffc545", TEAL = "#35b3b0" }

local OUTLINE = { vec(-1, -1), vec(1, -1), vec(-1, 1.6), vec(1, 1.6) }

-- Bold text with an outline, centred on `pos` and on the screen unless the options say otherwise.
function style.label(text: string, pos: vector, size: number, options: Fields?)
	local look: Fields = { size = size, font = "bold", anchor = vec(0.5, 0.5), screen = true, color = style.CREAM }
	for name, value in options or {} do
		look[name] = value
	end
	local color, alpha: number = look.color, look.alpha or 1
	-- The outline's copies overlap, so each must fade faster than the letters.
	look.color, look.alpha = style.INK, alpha ^ #OUTLINE
	for _, offset in OUTLINE do
		draw.text(text, pos + offset * math.max(1.2, size / 20), look)
	end
	look.color, look.alpha = color, alpha
	draw.text(text, pos, look)
end

function style.panel(centre: vector, size: vector, alpha: number?)
	draw.rect(centre, size, { color = style.INK, alpha = alpha or 0.72, radius = 14, screen = true })
end

-- A bar that starts at `left` and is filled by that share.
function style.bar(left: vector, size: vector, share: number, color: Color)
	local look = { anchor = vec(0, 0.5), radius = size.y / 2, screen = true, color = "#ffffff30" :: Color }
	draw.rect(left, size, look)
	if share > 0 then
		look.color = color
		draw.rect(left, vec(math.max(size.y, size.x * math.min(1, share)), size.y), look)
	end
end

return style
