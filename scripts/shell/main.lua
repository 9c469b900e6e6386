-- The launcher and the pause menu. The program sends "show" with all that they display, and takes `host.request`s.
local backdrop = require("./backdrop")
local header = require("./header")
local layout = require("./layout")
local poster = require("./poster")
local sounds = require("./sounds")
local state = require("./state")
local ui = require("@std/ui")

local screens: { [string]: any } = {
	launcher = require("./screens/launcher"),
	game = require("./screens/game"),
	pause = require("./screens/pause"),
	mods = require("./screens/mods"),
	settings = require("./screens/settings"),
	controls = require("./screens/controls"),
	scores = require("./screens/scores"),
	entry = require("./screens/entry"),
	name = require("./screens/name"),
	action = require("./screens/action"),
	capture = require("./screens/capture"),
	confirm = require("./screens/confirm"),
	replays = require("./screens/replays"),
	replay = require("./screens/replay"),
}

-- After a pad's control is bound, the menu waits until its stick has rested for this many ticks.
local SETTLE_TICKS = 12

ui.theme.panel, ui.theme.focus, ui.theme.faint = "#2a2d56", "#414885", "#b9bcdc"

game { actions = ui.actions }
game { actions = { back = "pad_b" } }

local laid_out_for, rested = vector.zero, 0

-- Each screen returns its `title` and `items`, and optionally its `width` and `columns`. One that `is_general` is about
-- no game, and one that `shows_game` leaves the game in sight.
local function refresh()
	local page = state.top()
	page.screen = screens[page.name](page.about)
	page.boxes = layout.of(page.screen)
	page.menu = page.menu or ui.menu { items = {}, size = vector.one, overflows = true, notify = sounds.play }
	page.menu.pos, page.menu.size = page.boxes.menu.pos, page.boxes.menu.size
	page.menu.columns, page.menu.scale = page.screen.columns, layout.scale()
	page.menu:set_items(page.screen.items)
	laid_out_for, state.is_stale = world.view, false
end

-- The pages from which a replay was put on.
local left_at: { Fields }? = nil

on("show", function(model: Fields)
	state.model, state.is_stale = model, true
	if model.screen == "back" then
		state.pages, left_at = left_at or { { name = "launcher" } }, nil
	elseif model.screen == "game" and not model.is_exported then
		state.pages = { { name = "launcher" }, { name = "game" } }
	elseif model.screen then
		left_at = if model.screen == "replay" then left_at or state.pages else nil
		state.pages = { { name = model.screen } }
	end
	refresh()
end)

on("back", state.back)

on("scroll", function(distance: number)
	if not state.is_stale then
		state.top().menu:scroll_by(distance)
	end
end)

-- The system has taken the finger away, so its press must choose nothing.
on("cancel", function()
	if not state.is_stale then
		state.top().menu.press = nil
	end
end)

local function is_way_back_clicked(page: Fields): boolean
	local function is_on(point: vector): boolean
		return header.is_on_way_back(page.boxes.header, point)
	end
	local press: Fields? = page.menu.press
	return press ~= nil and not input.held("ui_point") and is_on(press.start) and is_on(camera.to_view(input.pointer()))
end

on("tick", function()
	local page = state.top()
	if laid_out_for ~= world.view and page.menu then
		-- A resize shifts a resting pointer within the view, and that is no hover.
		page.menu.point = nil
		refresh()
	end
	if page.take_tick then
		page.take_tick()
	elseif page.is_settling then
		rested = if input.held("ui_move") then 0 else rested % SETTLE_TICKS + 1
		page.is_settling = rested < SETTLE_TICKS
	elseif input.pressed("back") or (page.menu and is_way_back_clicked(page)) then
		state.back()
	elseif not state.is_stale then
		page.menu:update()
	end
	if state.is_stale then
		refresh()
	end
end)

on("draw", function()
	local page = state.top()
	local screen: Fields, boxes: Fields, menu: any = page.screen or {}, page.boxes, page.menu
	if state.model.is_over_game then
		backdrop.veil(screen.shows_game == true)
	else
		backdrop.night()
	end
	if menu == nil then
		return
	elseif screen.shows_game then
		backdrop.panel(boxes.menu.pos, vec(menu.size.x, menu.length))
	elseif boxes.poster then
		poster.draw(state.chosen(), boxes.poster.pos, boxes.poster.width, page.name ~= "game")
	end
	menu:draw()
	header.draw(screen, boxes.header, menu.scroll > 0)
end)
