-- How the items of @std/ui look.
local paint = {}

local theme = {
	panel = "#232742",
	focus = "#39406e",
	accent = "#ffc857",
	text = "#f2f0fa",
	faint = "#a3a6c7",
	danger = "#ff8a93",
}
paint.theme = theme

local PADDING = 18
local LABEL_MIDDLE = 26
local SMALLEST_LABEL = 12
local SWITCH = vec(52, 26)
local LEFT, RIGHT = vec(0, 0.5), vec(1, 0.5)

local function style(alpha: number, color: string, more: Fields?): Fields
	local options: Fields = more or {}
	options.screen, options.alpha, options.color = true, alpha, color
	return options
end

-- The left end and the width of a slider's track.
function paint.track(corner: vector, size: vector): (number, number)
	return corner.x + size.x * 0.55, size.x * 0.45 - PADDING - 56
end

local function paint_value(item: Fields, corner: vector, alpha: number)
	local size: vector = item.size
	local right = corner + vec(size.x - PADDING, LABEL_MIDDLE)
	if type(item.value) == "boolean" then
		local is_on: boolean = item.value
		draw.rect(right, SWITCH, style(alpha, is_on and theme.accent or "#11132a", { anchor = RIGHT, radius = 13 }))
		draw.circle(right - vec(is_on and 13 or 39, 0), 10, style(alpha, is_on and theme.panel or theme.faint))
		return
	elseif item.range then
		local left, width = paint.track(corner, size)
		local share: number = (item.value - item.range[1]) / math.max(item.range[2] - item.range[1], 1e-9)
		local start, knob = vec(left, right.y), vec(left + width * share, right.y)
		draw.line(start, start + vec(width, 0), style(alpha, "#11132a", { width = 6 }))
		draw.line(start, knob, style(alpha, theme.accent, { width = 6 }))
		draw.circle(knob, 10, style(alpha, theme.text))
	end
	local text = if item.choices then `‹  {item.value}  ›` else tostring(item.value)
	draw.text(text, right, style(alpha, item.choices and theme.accent or theme.faint, { size = 19, anchor = RIGHT }))
end

function paint.item(item: Fields, corner: vector, has_focus: boolean, alpha: number)
	local size: vector = item.size
	if item.action or item.change then
		draw.rect(
			corner,
			size,
			style(alpha, has_focus and theme.focus or theme.panel, { anchor = vector.zero, radius = 10 })
		)
	end
	if item.draw then
		item.draw(corner, size, alpha)
	end
	if has_focus then
		draw.rect(corner, size, style(alpha, theme.accent, { anchor = vector.zero, radius = 10, stroke = 2.5 }))
	end
	if item.label then
		local options = { size = 21, font = item.is_heading and "bold" or "sans", anchor = vec(0.5, 0.5) }
		local is_narrow = size.x < 110
		options.anchor = if is_narrow then options.anchor else LEFT
		local pos = corner + vec(if is_narrow then size.x / 2 else PADDING, LABEL_MIDDLE)
		-- A long label shrinks, rather than run under its slider or switch.
		if item.range or type(item.value) == "boolean" then
			local right = if item.range then paint.track(corner, size) else corner.x + size.x - PADDING - SWITCH.x
			local share = (right - PADDING - pos.x) / math.max(1, draw.measure(item.label, options).x)
			options.size = math.clamp(math.floor(options.size * share), SMALLEST_LABEL, options.size)
		end
		draw.text(item.label, pos, style(alpha, item.color or theme.text, options))
	end
	if item.detail then
		local pos, color =
			corner + vec(PADDING, item.label and 43 or 6), item.label == nil and item.color or theme.faint
		draw.text(item.detail, pos, style(alpha, color, { size = 15, width = size.x - 2 * PADDING }))
	end
	if item.value ~= nil then
		paint_value(item, corner, alpha)
	end
end

function paint.scroll_bar(pos: vector, size: vector, start: number, share: number)
	local top = pos + vec(size.x + 10, size.y * start)
	draw.line(top, top + vec(0, size.y * share), style(0.6, theme.faint, { width = 4 }))
end

return paint
