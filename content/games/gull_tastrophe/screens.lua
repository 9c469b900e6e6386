-- The title, and the newspaper's front page that ends a game.
local events = require("@std/events")
local prompts = require("./prompts")
local round = require("./round")
local style = require("./style")
local tween = require("@std/tween")
local warning = require("@std/warning")

local TITLE, TITLE_SIZE = "GULL-TASTROPHE", 92
local HEADLINES = {
	won = { "TOWN HALL FALLS TO GULL", "Mayor surrenders the last of the chips" },
	lost = { "GULL IN CUSTODY", "Bird shows no remorse, say police" },
}
-- Rows of events.csv whose counts the paper reports.
local FIGURES = {
	{ id = "block", one = "storey felled", many = "storeys felled" },
	{ id = "car", one = "car wrecked", many = "cars wrecked" },
	{ id = "splats", one = "person splatted", many = "people splatted" },
}
-- The paper's picture, and the bars over it when the gull is caught.
local PICTURE, BARS, BAR_WIDTH = vec(384, 216), 8, 10
-- A button still being mashed must not skip the front page.
local READING_SECONDS = 1

local function offer(text: string, y: number)
	prompts.row({ { action = "confirm", text = text } }, vec(world.view.x / 2, y + math.sin(world.time * 5) * 3))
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
	offer("Take off", 266)
	prompts.controls(vec(world.view.x / 2, 682))
end

local function draw_bars(picture: vector)
	local look = { color = "#8a93ad", color2 = style.INK, screen = true }
	for bar = 0, BARS - 1 do
		draw.rect(picture + vec((bar / (BARS - 1) - 0.5) * (PICTURE.x - BAR_WIDTH), 0), vec(BAR_WIDTH, PICTURE.y), look)
	end
end

local function is_read(): boolean
	return world.time > round.finished_at + READING_SECONDS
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
	local picture = centre + vec(-178, 88)
	draw.sprite("cover.svg", picture, { size = PICTURE, screen = true })
	if round.phase == "lost" then
		draw_bars(picture)
	end
	line("Damage", vec(200, -6), 18, "sans")
	line(tostring(warning.score()), vec(200, 36), 54, "bold", style.RED)
	for place, figure in FIGURES do
		local count = events.count(figure.id)
		line(`{count} {if count == 1 then figure.one else figure.many}`, vec(200, 70 + place * 34), 21, "sans")
	end
	if is_read() then
		offer("Fly again", 596)
	end
end

on("tick", function()
	if not input.pressed("confirm") then
		return
	elseif round.phase == "title" then
		sound.play("sound/squawk.ogg")
		round.begin()
	elseif HEADLINES[round.phase] and is_read() then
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
