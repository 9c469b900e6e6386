-- Where the parts of a screen go. The view is at least 560 by 720, whatever the window's pixels.
local state = require("./state")

local layout = {}

local MARGIN, HEADER, WIDTH = 28, 108, 640
local POSTER_WIDTH, POSTER_GAP = 480, 40
-- A phone on its side has little height, so rows of the usual size would be too small for a finger.
local SIDEWAYS_SCALE, SIDEWAYS_RATIO = 1.3, 2.05

function layout.scale(): number
	local is_sideways = world.view.x / world.view.y > (if state.model.is_phone then 1.5 else SIDEWAYS_RATIO)
	return if is_sideways then SIDEWAYS_SCALE else 1
end

-- The width between the margins.
function layout.room(): number
	return world.view.x - 2 * MARGIN
end

-- Whether a poster fits beside a menu.
function layout.is_wide(): boolean
	return layout.room() >= WIDTH * layout.scale() + POSTER_GAP + POSTER_WIDTH
end

-- The boxes of a screen's header and menu, and of the game's poster if it has one.
function layout.of(screen: Fields): Fields
	local width = math.min((screen.width or WIDTH) * layout.scale(), layout.room())
	local has_poster = layout.is_wide() and not (screen.is_general or screen.shows_game)
	local aside = if has_poster then POSTER_WIDTH + POSTER_GAP else 0
	local left = if screen.shows_game and layout.is_wide() then MARGIN else (world.view.x - width - aside) / 2
	local top: number = screen.header_height or HEADER
	return {
		header = { pos = vec(left, 0), size = vec(aside + width, top) },
		menu = { pos = vec(left + aside, top), size = vec(width, world.view.y - top - MARGIN) },
		poster = if has_poster then { pos = vec(left, top), width = POSTER_WIDTH } else nil,
	}
end

return layout
