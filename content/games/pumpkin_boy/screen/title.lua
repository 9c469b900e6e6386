-- The title, which is also where a level is chosen.
local layout = require("../layout")
local lettering = require("./lettering")
local progress = require("../progress")
local prompts = require("./prompts")
local scenes = require("@std/scenes")
local ui = require("@std/ui")

local COLUMN, ROW_HEIGHT = 320, 52
local LOCKED = "#8f85ba"

ui.theme.panel, ui.theme.focus, ui.theme.accent = "#35265f", "#5d3873", lettering.amber

-- A level's name, and under it the best time. On one line, the two would not fit.
local function painter(name: string, best: number?, is_open: boolean): (vector, vector, number) -> ()
	return function(corner: vector, size: vector, alpha: number)
		local left, look = corner + vec(18, size.y / 2), { anchor = vec(0, 0.5), font = "sans", alpha = alpha }
		lettering.write(
			name,
			left - vec(0, if best then 9 else 0),
			19,
			if is_open then lettering.cream else LOCKED,
			look
		)
		if best then
			lettering.write(`Best {lettering.clock(best)}`, left + vec(0, 13), 14, lettering.amber, look)
		end
	end
end

local function items(): { Fields }
	local list: { any } = {}
	local function opener(plan: Fields): () -> ()
		return function()
			sound.play("sound/select.ogg")
			scenes.go("level", { level = plan.id }, { style = "iris", color = "#0d0920" })
		end
	end
	local levels, unsolved = data("levels.toml").levels, nil
	for number, plan in levels :: { Fields } do
		local best, is_open = progress.best(plan.id), progress.is_open(number)
		unsolved = unsolved or (if best then nil else plan)
		table.insert(list, {
			height = ROW_HEIGHT,
			draw = painter(`{number}  {plan.name}`, best, is_open),
			action = if is_open then opener(plan) else nil,
		})
	end
	local first = unsolved or levels[1]
	table.insert(
		list,
		1,
		{ label = if first == levels[1] then "Play" else "Carry on", span = 2, action = opener(first) }
	)
	return list
end

-- A scene with the boy's home on the right, and a menu on the left.
kind "homestead" {
	is = { "scene" },
	enter = function(_self: Entity)
		layout.build(data("scenery.toml"), "home", vector.zero)
		camera.pos, camera.offset = vec(0.1, 1.3, 3.8), vec(0, 7, 14)
	end,
	update = function(self: Entity)
		self.menu:update()
	end,
}

kind "title" {
	is = { "homestead" },
	enter = function(self: Entity)
		kinds.homestead.enter(self)
		self.menu = ui.menu { pos = vec(COLUMN - 270, 260), size = vec(540, 400), columns = 2, items = items() }
	end,
	draw = function(self: Entity)
		lettering.write("Pumpkin Boy", vec(COLUMN, 130), 80, lettering.amber, { color2 = "#ff6a1a" })
		lettering.write("Keep your head. Or don't.", vec(COLUMN, 202), 24, lettering.cream)
		self.menu:draw()
		prompts.menu(vec(COLUMN, 684))
	end,
}

on("reloaded", function()
	local title = world.first("title")
	if title then
		title.menu:set_items(items())
	end
end)
