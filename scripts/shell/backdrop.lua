-- What lies behind the menus. A software rasteriser pays for each pixel of each layer, so only one covers the view.
local backdrop = {}

backdrop.TOP = "#0d0f22"

local BOTTOM = "#231946"
local OVER_GAME, OVER_REPLAY = 0.92, 0.25
local PANEL_RIM = 14
local HILLS = vec(1600, 240)
local STARS = 56
-- Beside a title, a star would pass for a full stop.
local SKY_TOP = vec(0, 130)
-- Multiples of these spread points evenly, and with no pattern that shows.
local STAR_STEP = vec(0.7548777, 0.5698403)

local function cover(alpha: number)
	local options = { screen = true, color = backdrop.TOP, color2 = BOTTOM, alpha = alpha }
	draw.rect(world.view / 2, world.view + vec(4, 4), options)
end

function backdrop.night()
	cover(1)
	for place = 1, STARS do
		local spot = STAR_STEP * place + vec(math.sin(place * 7), math.sin(place * 13)) * 0.05
		local color = if place % 5 == 0 then "#ffc857" else "#c9c4ff"
		local options = { screen = true, color = color, alpha = 0.12 + place % 4 * 0.07 }
		draw.circle(SKY_TOP + (spot - vector.floor(spot)) * (world.view - SKY_TOP), 1 + place % 3 * 0.4, options)
	end
	local size = HILLS * math.max(0.85, (world.view.x + 4) / HILLS.x)
	draw.sprite("hills.svg", world.view + vec(2, 2), { screen = true, size = size, anchor = vec(1, 1) })
end

-- A replay stays in sight, so that one can see where a skip has led.
function backdrop.veil(is_thin: boolean)
	cover(if is_thin then OVER_REPLAY else OVER_GAME)
end

-- Under a thin veil, a menu and the header above it need a ground of their own.
function backdrop.panel(pos: vector, size: vector)
	local options = { screen = true, color = backdrop.TOP, alpha = OVER_GAME, anchor = vector.zero, radius = 18 }
	draw.rect(vec(pos.x - PANEL_RIM, PANEL_RIM), size + vec(2 * PANEL_RIM, pos.y), options)
end

return backdrop
