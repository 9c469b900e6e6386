-- The top of each screen: its title, and the logo or a way back. A menu scrolls away under it.
local backdrop = require("./backdrop")
local state = require("./state")
local ui = require("@std/ui")

local header = {}

local TITLE_SIZE, MARK_SIZE, MARK_GAP = 36, 56, 18
local BANNER_SCALE = 1.55
local BAND_GAP = 8
local HINTS: { [string]: { string } } = { keys = { "Enter", "Esc" }, pad = { "A", "B" } }
local HINT_ROOM = 240

local last_device: string? = nil

on("control", function(control: string)
	last_device = state.device_of(control)
end)

-- The capture screen takes every click for itself.
local function has_way_back(): boolean
	return #state.pages > 1 and state.top().take_tick == nil
end

local function mark_middle(box: Fields, mark_size: number): vector
	return box.pos + vec(mark_size, box.size.y) / 2
end

function header.is_on_way_back(box: Fields, point: vector): boolean
	local offset = vector.abs(point - mark_middle(box, MARK_SIZE))
	return has_way_back() and offset.x < MARK_SIZE and offset.y < box.size.y / 2 - BAND_GAP
end

local function draw_way_back(middle: vector)
	draw.circle(middle, MARK_SIZE / 2 - 2, { screen = true, color = ui.theme.panel })
	local points = { middle + vec(4, -11), middle + vec(-7, 0), middle + vec(4, 11) }
	draw.path(points, { screen = true, color = ui.theme.text, width = 3.5 })
end

local function draw_hints(right: vector)
	local hints = HINTS[last_device or (if state.model.is_phone then "touch" else "keys")]
	if hints and state.top().take_tick == nil then
		local can_go_back = #state.pages > 1 or state.model.is_over_game
		local text = `{hints[1]}: choose` .. (if can_go_back then `     {hints[2]}: back` else "")
		draw.text(text, right, { screen = true, size = 15, color = ui.theme.faint, anchor = vec(1, 0.5) })
	end
end

-- A screen with a `motto` gets a larger header.
function header.draw(screen: Fields, box: Fields, is_scrolled: boolean)
	local size: vector, scale = box.size, if screen.motto then BANNER_SCALE else 1
	if is_scrolled then
		local options = { screen = true, color = backdrop.TOP, anchor = vector.zero }
		draw.rect(vec(-2, -2), vec(world.view.x + 4, size.y - BAND_GAP), options)
	end
	local middle = mark_middle(box, MARK_SIZE * scale)
	if has_way_back() then
		draw_way_back(middle)
	else
		draw.sprite("logo.svg", middle, { screen = true, size = vector.one * MARK_SIZE * scale })
	end
	local pos = middle + vec(MARK_SIZE * scale / 2 + MARK_GAP, 0)
	local right = vec(box.pos.x + size.x, pos.y)
	if screen.motto then
		local options = { size = 18, color = ui.theme.faint, anchor = vec(0, 0.5) }
		ui.line(screen.motto, pos + vec(2, 28), right.x - pos.x, options)
		pos -= vec(0, 14)
	end
	local options =
		{ size = TITLE_SIZE * math.sqrt(scale), font = "bold", color = ui.theme.accent, anchor = vec(0, 0.5) }
	if pos.x + ui.line(screen.title, pos, right.x - pos.x, options) < right.x - HINT_ROOM and size.x > 600 then
		draw_hints(right)
	end
end

return header
