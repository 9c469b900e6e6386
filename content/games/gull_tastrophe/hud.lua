-- The HUD: the gull's state, the warning level, the score with the combos held, and what to do next.
local dash = require("./dash")
local events = require("@std/events")
local poop = require("./poop")
local prompts = require("./prompts")
local round = require("./round")
local style = require("./style")
local town = require("./town")
local warning = require("@std/warning")

local LOW_HEALTH = 0.3
local MAP_WIDTH = 520
-- How far the combos stand aside for a touch screen's pause button.
local PAUSE_BUTTON_ROOM = 72
local LEFT, RIGHT = vec(0, 0.5), vec(1, 0.5)

-- A row of icons, of which the first `full` are lit.
local function pips(sprite: string, first: vector, spacing: number, count: number, full: number)
	for place = 1, count do
		local look = { screen = true, alpha = if place <= full then 1 else 0.22, scale = 0.9 }
		draw.sprite(sprite, first + vec((place - 1) * spacing, 0), look)
	end
end

local function draw_gull(gull: Entity)
	local share = gull.health / gull.max_health
	style.panel(vec(156, 50), vec(284, 76))
	if share < LOW_HEALTH then
		local alpha = if world.tick % 30 < 15 then 1 else 1 - draw.flashes()
		draw.rect(
			vec(156, 50),
			vec(284, 76),
			{ color = style.RED, stroke = 4, radius = 14, alpha = alpha, screen = true }
		)
	end
	draw.sprite("art/heart.svg", vec(40, 34), { screen = true })
	style.bar(vec(62, 33), vec(222, 22), share, style.RED)
	style.label(`{math.ceil(gull.health)} / {gull.max_health}`, vec(173, 33), 15)
	pips("art/bolt.svg", vec(39, 66), 22, dash.CHARGES, if gull.fiery > 0 then dash.CHARGES else gull.charges)
	pips("art/poop.svg", vec(128, 66), 21, poop.BELLY, gull.belly)
end

local function draw_warning()
	local level, top = warning.level()
	local middle, row = world.view.x / 2, warning.row()
	style.panel(vec(middle, 50), vec(math.max(260, top * 40 + 40), 76))
	pips("art/siren.svg", vec(middle - (top - 1) * 20, 33), 40, top, level)
	style.label(if row then row.name else "Just a bird", vec(middle, 60), 15)
	style.bar(vec(middle - 110, 77), vec(220, 7), warning.progress(), style.GOLD)
end

local function draw_score()
	local right = world.view.x - 30
	style.panel(vec(right - 94, 38), vec(220, 52))
	style.label(tostring(warning.score()), vec(right, 38), 30, { anchor = RIGHT, color = style.GOLD })
	style.label("SCORE", vec(right - 188, 39), 13, { anchor = LEFT })
end

local function draw_combos()
	local right = world.view.x - 30 - (if input.device() == "touch" then PAUSE_BUTTON_ROOM else 0)
	for place, combo in events.held() do
		local y = 42 + place * 56
		style.panel(vec(right - 114, y), vec(260, 50))
		style.label(`{combo.row.text or combo.row.id} ×{combo.chain}`, vec(right - 228, y - 9), 16, { anchor = LEFT })
		style.label(`+{combo.points}`, vec(right, y - 9), 18, { anchor = RIGHT, color = style.GOLD })
		if combo.left then
			style.bar(vec(right - 228, y + 13), vec(228, 6), combo.left, style.TEAL)
		elseif combo.row.ends_on == "landed" then
			style.label("Land to bank it", vec(right - 228, y + 12), 13, { anchor = LEFT, color = "#8fe3df" })
		end
	end
end

local function objective(gull: Entity): string
	local hall, siege: number? = world.first("hall_block"), round.siege
	if siege == nil then
		return "Wreck things until the town calls the helicopter"
	elseif siege > 0 then
		return `Survive for {math.ceil(siege)} seconds`
	elseif hall and not town.is_near(hall.pos, 0) then
		return if hall.pos.x > gull.pos.x then "Wreck the town hall  →" else "←  Wreck the town hall"
	end
	return "Wreck the town hall!"
end

-- The town as a line, with what still stands of the police and the hall.
local function draw_map(gull: Entity)
	local left = vec((world.view.x - MAP_WIDTH) / 2, world.view.y - 22)
	local function mark(entity: Entity, size: vector, color: Color)
		draw.rect(
			left + vec(entity.pos.x / town.WIDTH * MAP_WIDTH, 0),
			size,
			{ color = color, radius = 3, screen = true }
		)
	end
	style.panel(left + vec(MAP_WIDTH / 2, -14), vec(MAP_WIDTH + 40, 56))
	style.label(
		objective(gull),
		left + vec(MAP_WIDTH / 2, -24),
		17,
		{ color = if round.siege then style.GOLD else nil }
	)
	style.bar(left, vec(MAP_WIDTH, 4), 0, style.CREAM)
	for _, station in world.all("police_station") do
		mark(station, vec(10, 10), "#6fa8ff")
	end
	for _, block in world.all("hall_block") do
		mark(block, vec(14, 14), style.GOLD)
	end
	local place = left + vec(gull.pos.x / town.WIDTH * MAP_WIDTH, 0)
	draw.sprite("art/gull.svg", place, { frames = 10, frame = 1, scale = 0.3, flip = gull.flip, screen = true })
end

on("draw", function()
	local gull = world.first("gull")
	if gull and (round.phase == "playing" or round.phase == "ending") then
		draw_gull(gull)
		draw_warning()
		draw_score()
		draw_combos()
		draw_map(gull)
		-- For whoever skipped the title, until they first hit something.
		if warning.score() == 0 then
			prompts.controls(vec(world.view.x / 2, 124))
		end
	end
end)
