-- The level's name and hint, the lanterns, who has the controls, and the result.
local lettering = require("./lettering")
local progress = require("../progress")
local prompts = require("./prompts")

local write = lettering.write
local LEFT = { anchor = vec(0, 0.5) }
local MARGIN, LANTERN_SPACING = 28, 44
-- Narrow enough to fit between the prompts and a touch screen's buttons.
local HINT_WIDTH = 590

local function draw_lanterns(lanterns: { Entity })
	local right, lit = vec(world.view.x - MARGIN, 42), 0
	for _, lantern in lanterns do
		lit += if lantern.lit then 1 else 0
	end
	local is_done = lit == #lanterns
	local text = if is_done then "The arch is open" else `{lit} of {#lanterns} lit`
	local icons = #lanterns * LANTERN_SPACING
	local size = vec(icons + draw.measure(text, { size = 17, font = "bold" }).x + 30, 56)
	draw.rect(right + vec(8, 0), size, { anchor = vec(1, 0.5), radius = 16, color = lettering.panel, screen = true })
	write(
		text,
		right - vec(icons + 4, 0),
		17,
		if is_done then lettering.amber else lettering.cream,
		{ anchor = vec(1, 0.5) }
	)
	for place, lantern in lanterns do
		local pos = right - vec(icons - (place - 0.5) * LANTERN_SPACING, 0)
		draw.sprite(
			"art/icon_lantern.svg",
			pos,
			{ scale = 0.75, tint = if lantern.lit then "white" else "#6a80e0", screen = true }
		)
	end
end

local function draw_driver(boy: Entity)
	local driver = if boy.head.steered then boy.head else boy
	draw.circle(vec(MARGIN + 30, 50), 32, { color = lettering.panel, screen = true })
	draw.sprite(
		if driver == boy then "art/icon_body.svg" else "art/icon_head.svg",
		vec(MARGIN + 30, 50),
		{ scale = 0.75, screen = true }
	)
	if not boy.wearing then
		local tip = camera.to_view(driver.pos + vec(0, 0.75, 0)) * vec(1, 1) + vec(0, 3 * math.sin(world.time * 6))
		draw.polygon({ tip, tip + vec(-9, -14), tip + vec(9, -14) }, { color = lettering.cream, screen = true })
	end
end

local function hint(plan: Fields, boy: Entity): string?
	local arch = world.first("arch")
	if arch and vector.magnitude(boy.pos - arch.pos) < 1.6 then
		if not arch.open then
			return "The arch opens once every lantern is lit."
		elseif not boy.wearing then
			return "You cannot go home without your head."
		end
	end
	return plan.hint
end

local function draw_hint(text: string)
	local style = { size = 18, width = HINT_WIDTH, align = "center", font = "bold" }
	local size = draw.measure(text, style) + vec(36, 18)
	local pos = vec(world.view.x / 2, world.view.y - 20 - size.y / 2)
	draw.rect(pos, size, { radius = 16, color = lettering.panel, screen = true })
	write(text, pos, style.size, lettering.cream, style)
end

local function draw_result(seconds: number)
	local pos = world.view * vec(0.5, 0.76)
	draw.rect(pos, vec(400, 140), { radius = 24, color = lettering.panel, screen = true })
	write("All lit!", pos - vec(0, 22), 64, lettering.amber)
	write(`{lettering.clock(seconds)}  ·  {progress.marks_for(seconds)} points`, pos + vec(0, 40), 24, lettering.cream)
end

on("draw", function()
	local level, boy = world.first("level"), world.first("boy")
	if not (level and boy) then
		return
	end
	local plan, number = progress.find(level.level)
	draw_lanterns(level.lanterns)
	draw_driver(boy)
	write(plan.name, vec(MARGIN + 74, 38), 27, lettering.amber, LEFT)
	local count = #data("levels.toml").levels
	write(`{number} of {count}  ·  {lettering.clock(level.seconds)}`, vec(MARGIN + 74, 67), 17, lettering.faint, LEFT)
	local text = hint(plan, boy)
	if level.solved then
		draw_result(level.seconds)
	else
		prompts.draw(boy)
		if text then
			draw_hint(prompts.fill(text))
		end
	end
end)
