-- The title, and the newspaper's front page that ends a game.
local events = require("@std/events")
local round = require("./round")
local style = require("./style")
local tween = require("@std/tween")
local warning = require("@std/warning")

local TITLE, TITLE_SIZE = "GULL-TASTROPHE", 92
local CONTROLS = {
	{ "art/feather.svg", "Fly", "WASD, arrows or stick" },
	{ "art/bolt.svg", "Dash", "Space, left click or A" },
	{ "art/poop.svg", "Poop", "Shift, X or right click" },
}
local HEADLINES = {
	won = { "TOWN HALL FALLS TO GULL", "Mayor surrenders the last of the chips" },
	lost = { "GULL IN CUSTODY", "Bird shows no remorse, say police" },
}
-- Rows of events.csv whose counts the paper reports.
local FIGURES = { { "block", "storeys felled" }, { "car", "cars wrecked" }, { "splats", "people splatted" } }
-- A button still being mashed must not skip the front page.
local READING_SECONDS = 1

local function prompt(text: string, y: number)
	style.label(text, vec(world.view.x / 2, y + math.sin(world.time * 5) * 3), 26, { color = style.GOLD })
end

local function draw_title()
	local font = { size = TITLE_SIZE, font = "bold" }
	local x = (world.view.x - draw.measure(TITLE, font).x) / 2
	for place, letter in string.split(TITLE, "") do
		local width = draw.measure(letter, font).x
		local pos = vec(x + width / 2, 140 + math.sin(world.time * 3 - place * 0.5) * 7)
		style.label(letter, pos, TITLE_SIZE, { color = if place <= 4 then "white" else style.GOLD })
		x += width
	end
	style.label("One bird. One town. No manners.", vec(world.view.x / 2, 214), 24)
	prompt("Press Enter, click or tap", 272)
	style.panel(vec(world.view.x / 2, 674), vec(960, 68), 0.88)
	for place, control in CONTROLS do
		local left = vec(world.view.x / 2 - 740 + place * 310, 674)
		draw.sprite(control[1], left, { screen = true, scale = 1.2 })
		style.label(control[2], left + vec(30, -12), 20, { anchor = vec(0, 0.5), color = style.GOLD })
		style.label(control[3], left + vec(30, 13), 16, { anchor = vec(0, 0.5) })
	end
end

local function draw_front_page(headline: { string })
	local arrival = tween.ease("out_back", (world.time - round.finished_at) / 0.5)
	local centre = world.view / 2 + vec(0, 700 * (1 - arrival) - 40)
	local function line(text: string, offset: vector, size: number, font: string, color: Color?)
		local look = { size = size, font = font, color = color or style.INK, anchor = vec(0.5, 0.5), screen = true }
		draw.text(text, centre + offset, look)
	end
	draw.rect(world.view / 2, world.view, { color = style.INK, alpha = 0.5, screen = true })
	draw.rect(centre + vec(8, 10), vec(800, 440), { color = style.INK, alpha = 0.6, screen = true })
	draw.rect(centre, vec(800, 440), { color = style.CREAM, color2 = "#eadfc6", screen = true })
	line("The Seaside Bugle", vec(0, -180), 38, "italic")
	draw.rect(centre - vec(0, 148), vec(740, 4), { color = style.INK, screen = true })
	line(headline[1], vec(0, -102), 48, "bold")
	line(headline[2], vec(0, -52), 22, "italic")
	draw.sprite("cover.svg", centre + vec(-178, 88), { scale = 0.8, screen = true })
	line("Damage", vec(200, -6), 18, "sans")
	line(tostring(warning.score()), vec(200, 36), 54, "bold", style.RED)
	for place, figure in FIGURES do
		line(`{(events.count(figure[1]))} {figure[2]}`, vec(200, 70 + place * 34), 21, "sans")
	end
	prompt("Press Enter, click or tap to fly again", 620)
end

on("tick", function()
	if not input.pressed("confirm") then
		return
	elseif round.phase == "title" then
		sound.play("sound/squawk.ogg")
		round.begin()
	elseif HEADLINES[round.phase] and world.time > round.finished_at + READING_SECONDS then
		world.restart("play")
	end
end)

on("draw", function()
	if round.phase == "title" then
		draw_title()
	elseif HEADLINES[round.phase] then
		draw_front_page(HEADLINES[round.phase])
	end
end)
