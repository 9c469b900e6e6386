-- The level's name and hint, the lanterns, who has the controls, and what the buttons do now.
local lettering = require("./lettering")
local progress = require("../progress")

local write = lettering.write
local LEFT, RIGHT = { anchor = vec(0, 0.5) }, { anchor = vec(1, 0.5) }
local MARGIN, ROW = 28, 34

-- Each action's key, and its button on a pad with that button's colour.
local BUTTONS: { [string]: { string } } = {
	throw = { "Space", "A", "#7ddc7d" },
	head = { "Q", "B", "#ff8a80" },
	grab = { "E", "X", "#82b8ff" },
	switch = { "Tab", "Y", "#ffe066" },
	restart = { "R", "LB", lettering.faint },
	levels = { "L", "Back", lettering.faint },
}

local function prompts(boy: Entity): { { string } }
	local state, list = boy.machine.state, {}
	local function offer(when: any, action: string, label: string)
		if when then
			table.insert(list, { action, label })
		end
	end
	local is_free = state == "walking"
	offer(state == "charging", "throw", "Let go to throw")
	offer(state == "charging", "head", "Cancel")
	offer(state == "hauling", "grab", "Let go")
	offer(is_free and boy:crate_at_hand(), "grab", "Grab crate")
	offer((is_free or state == "slumped") and boy:can_wear(), "head", "Put head on")
	offer(is_free and boy.wearing, "head", "Drop head")
	offer(is_free and boy.wearing, "throw", "Hold to aim")
	offer(is_free, "switch", "Roll head")
	offer(state == "slumped", "switch", "Back to body")
	offer(true, "restart", "Restart")
	offer(true, "levels", "Levels")
	return list
end

local function draw_prompts(boy: Entity)
	local list = prompts(boy)
	for place, prompt in list do
		local pos, button = vec(MARGIN, world.view.y - 34 - (#list - place) * ROW), BUTTONS[prompt[1]]
		draw.rect(pos, vec(104, 28), { anchor = LEFT.anchor, radius = 9, color = lettering.panel, screen = true })
		write(button[1], pos + vec(10, 0), 16, lettering.cream, LEFT)
		write(button[2], pos + vec(94, 0), 14, button[3], RIGHT)
		write(prompt[2], pos + vec(114, 0), 17, if place > #list - 2 then lettering.faint else lettering.cream, LEFT)
	end
end

local function draw_status(level: Entity, boy: Entity)
	local right = world.view.x - MARGIN
	for place, lantern in level.lanterns :: { Entity } do
		local pos = vec(right - 20 - (#level.lanterns - place) * 44, 44)
		draw.sprite(
			"art/icon_lantern.svg",
			pos,
			{ scale = 0.75, tint = if lantern.lit then "white" else "#565080", screen = true }
		)
	end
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
	local pos, style =
		vec(world.view.x / 2, world.view.y - 44),
		{ size = 19, width = 640, align = "center", font = "bold", screen = true }
	draw.rect(pos, draw.measure(text, style) + vec(40, 20), { radius = 16, color = lettering.panel, screen = true })
	write(text, pos, style.size, lettering.cream, style)
end

on("draw", function()
	local level, boy = world.first("level"), world.first("boy")
	if not (level and boy) then
		return
	end
	local plan, number = progress.find(level.level)
	draw_status(level, boy)
	write(plan.name, vec(MARGIN + 74, 38), 27, lettering.amber, LEFT)
	local count = #data("levels.toml").levels
	write(`{number} of {count}  ·  {lettering.clock(level.seconds)}`, vec(MARGIN + 74, 67), 17, lettering.faint, LEFT)
	local text = hint(plan, boy)
	if level.solved then
		write("All lit!", world.view * vec(0.5, 0.72), 64, lettering.amber)
	else
		draw_prompts(boy)
		if text then
			draw_hint(text)
		end
	end
end)
