-- The launcher and the pause menu. The program sends "show" with all that they display, and takes `host.request`s.
local ui = require("@std/ui")
local state = require("./state")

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
	replays = require("./screens/replays"),
	replay = require("./screens/replay"),
}

local MARGIN, HEADER = 28, 112
local WIDTH = 640

game { actions = ui.actions }
game { actions = { back = "pad_b" } }

local title, laid_out_for = "", vector.zero

-- Each screen returns its title, its items, and optionally its width and its columns.
local function refresh()
	local page = state.top()
	local screen = screens[page.name](page.about)
	local width = math.min(screen.width or WIDTH, world.view.x - 2 * MARGIN)
	page.menu = page.menu or ui.menu { items = {}, size = vector.one }
	page.menu.pos, page.menu.size = vec((world.view.x - width) / 2, HEADER), vec(width, world.view.y - HEADER - MARGIN)
	page.menu.columns = screen.columns
	page.menu:set_items(screen.items)
	title, laid_out_for, state.is_stale = screen.title, world.view, false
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

on("tick", function()
	if state.top().take_tick then
		state.top().take_tick()
	elseif input.pressed("back") then
		state.back()
	elseif not state.is_stale then
		state.top().menu:update()
	end
	if state.is_stale or laid_out_for ~= world.view then
		refresh()
	end
end)

on("draw", function()
	local is_over_game: boolean = state.model.is_over_game
	local backdrop = { screen = true, color = "#0d0f22", color2 = "#1d1638", alpha = if is_over_game then 0.88 else 1 }
	draw.rect(world.view / 2, world.view + vec(4, 4), backdrop)
	local menu = state.top().menu
	if menu then
		local pos = vec(menu.pos.x, HEADER / 2 + 6)
		draw.text(
			title,
			pos,
			{ screen = true, size = 38, font = "bold", color = ui.theme.accent, anchor = vec(0, 0.5) }
		)
		menu:draw()
	end
end)
