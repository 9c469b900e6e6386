-- How the items of @std/ui look. Lengths are those at a scale of 1.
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

local GROOVE = "#11132a"
local PADDING, RADIUS = 18, 10
local LABEL_MIDDLE = 26
local LABEL_SIZE, VALUE_SIZE, DETAIL_SIZE, SMALLEST_SIZE = 21, 19, 15, 12
-- An item that is narrower than this has its label in the middle.
local NARROW = 110
-- A slider or a picker starts at this share of the item's width.
local CONTROL_START = 0.55
local NUMBER_WIDTH, ARROW_WIDTH = 70, 22
local SWITCH = vec(52, 26)
local LEFT, MIDDLE, RIGHT = vec(0, 0.5), vec(0.5, 0.5), vec(1, 0.5)

local function style(alpha: number, color: string, more: Fields?): Fields
	local options: Fields = more or {}
	options.screen, options.alpha, options.color = true, alpha, color
	return options
end

-- Draws one line in the view, smaller if it would be wider than `room`. Returns its width.
function paint.line(text: string, pos: vector, room: number, options: Fields): number
	local size: number = options.size
	local share = room / math.max(1, draw.measure(text, options).x)
	options.screen, options.size = true, math.min(size, math.max(math.floor(size * share), SMALLEST_SIZE))
	return draw.text(text, pos, options).x
end

-- The left end and the width of a slider's track. A picker's left arrow is at that end too.
function paint.track(corner: vector, size: vector, scale: number): (number, number)
	return corner.x + size.x * CONTROL_START, size.x * (1 - CONTROL_START) - (PADDING + NUMBER_WIDTH) * scale
end

-- Returns the left edge of what it has drawn.
local function paint_value(item: Fields, corner: vector, alpha: number, scale: number): number
	local size: vector = item.size
	local right = corner + vec(size.x - PADDING * scale, LABEL_MIDDLE * scale)
	local left, width = paint.track(corner, size, scale)
	local function write(text: string, pos: vector, anchor: vector, room: number, color: string): number
		return paint.line(text, pos, room, style(alpha, color, { size = VALUE_SIZE * scale, anchor = anchor }))
	end
	local start, text = vec(left, right.y), `{item.value}{item.unit or ""}`
	if type(item.value) == "boolean" then
		local is_on: boolean, switch = item.value, SWITCH * scale
		local knob = right - vec(if is_on then switch.y / 2 else switch.x - switch.y / 2, 0)
		local options = { anchor = RIGHT, radius = switch.y / 2 }
		draw.rect(right, switch, style(alpha, is_on and theme.accent or GROOVE, options))
		draw.circle(knob, RADIUS * scale, style(alpha, is_on and theme.panel or theme.faint))
		return right.x - switch.x
	elseif item.range then
		local share: number = (item.value - item.range[1]) / math.max(item.range[2] - item.range[1], 1e-9)
		local knob = start + vec(width * share, 0)
		draw.line(start, start + vec(width, 0), style(alpha, GROOVE, { width = 6 * scale }))
		draw.line(start, knob, style(alpha, theme.accent, { width = 6 * scale }))
		draw.circle(knob, RADIUS * scale, style(alpha, theme.text))
		write(text, right, RIGHT, (NUMBER_WIDTH - RADIUS) * scale, theme.faint)
		return left
	elseif item.choices then
		write("◀", start, LEFT, math.huge, theme.faint)
		write("▶", right, RIGHT, math.huge, theme.faint)
		write(text, (start + right) / 2, MIDDLE, right.x - left - 2 * ARROW_WIDTH * scale, theme.accent)
		return left
	end
	return right.x - write(text, right, RIGHT, size.x * CONTROL_START, theme.faint)
end

function paint.item(item: Fields, corner: vector, has_focus: boolean, alpha: number, scale: number)
	local size: vector, padding = item.size, PADDING * scale
	if item.action or item.change then
		local options = { anchor = vector.zero, radius = RADIUS * scale }
		draw.rect(corner, size, style(alpha, has_focus and theme.focus or theme.panel, options))
	end
	if item.draw then
		item.draw(corner, size, alpha)
	end
	if has_focus then
		local options = { anchor = vector.zero, radius = RADIUS * scale, stroke = 2.5 * scale }
		draw.rect(corner, size, style(alpha, theme.accent, options))
	end
	local right = if item.value ~= nil then paint_value(item, corner, alpha, scale) else corner.x + size.x
	if item.label then
		local is_centred = item.is_centred or size.x < NARROW * scale
		local pos = corner + vec(if is_centred then size.x / 2 else padding, LABEL_MIDDLE * scale)
		local room = if is_centred then size.x - padding else right - padding - pos.x
		local font, anchor = item.is_heading and "bold" or "sans", if is_centred then MIDDLE else LEFT
		local options = { size = LABEL_SIZE * scale, font = font, anchor = anchor }
		paint.line(item.label, pos, room, style(alpha, item.color or theme.text, options))
	end
	if item.detail then
		local pos = corner + vec(PADDING, item.label and 43 or 6) * scale
		local color = item.label == nil and item.color or theme.faint
		draw.text(item.detail, pos, style(alpha, color, { size = DETAIL_SIZE * scale, width = size.x - 2 * padding }))
	end
end

function paint.scroll_bar(pos: vector, size: vector, start: number, share: number)
	local top = pos + vec(size.x + 10, size.y * start)
	draw.line(top, top + vec(0, size.y * share), style(0.6, theme.faint, { width = 4 }))
end

return paint
