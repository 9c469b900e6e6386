local ui = require("@std/ui")

game { actions = ui.actions }

local UP, DOWN, LEFT, RIGHT = vec(0, -1), vec(0, 1), vec(-1, 0), vec(1, 0)

local heard = {}

local function button(label)
	local function action()
		table.insert(heard, label)
	end
	return { label = label, action = action, height = 50 }
end

local function change(value)
	table.insert(heard, value)
end

local function buttons(count)
	local items = {}
	for place = 1, count do
		items[place] = button(`{place}`)
	end
	return items
end

local function open(items, columns, more)
	local options = more or {}
	options.pos, options.size, options.items, options.columns = vec(100, 100), vec(400, 300), items, columns
	local menu = ui.menu(options)
	on("tick", function()
		menu:update()
	end)
	on("draw", function()
		menu:draw()
	end)
	return menu
end

local function push(...)
	for _, way in { ... } do
		step(1, { ui_move = way })
		step(1)
	end
end

local function accept()
	step(1, { ui_accept = true })
	step(1)
end

local function drag(from, to)
	step(1, { pointer = from, ui_point = true })
	step(1, { pointer = to, ui_point = true })
	step(1, { pointer = to })
end

local function click(point)
	drag(point, point)
end

test("the focus starts on the first button, skips headings and stops at the ends", function()
	open { { label = "Top", is_heading = true }, button("a"), { label = "Note" }, button("b") }
	accept()
	push(DOWN, DOWN)
	accept()
	push(UP, UP)
	accept()
	expect(heard, { "a", "b", "a" })
end)

test("a held button acts once, and a held direction repeats", function()
	open(buttons(4))
	step(60, { ui_accept = true })
	step(60, { ui_move = DOWN })
	step(1)
	accept()
	expect(heard, { "1", "4" })
end)

test("a turn from one direction straight to another moves at once", function()
	open(buttons(4), 2)
	step(3, { ui_move = DOWN })
	step(3, { ui_move = RIGHT })
	step(1)
	accept()
	expect(heard, { "4" })
end)

test("a switch flips", function()
	open { { label = "Music", value = false, change = change } }
	accept()
	click(vec(300, 120))
	expect(heard, { true, false })
end)

test("a slider moves by its step, without rounding errors, and stops at its ends", function()
	open { { label = "Volume", value = 0.2, range = { 0.1, 0.3, 0.1 }, change = change } }
	push(RIGHT, RIGHT, LEFT, LEFT, LEFT)
	expect(heard, { 0.3, 0.2, 0.1 })
end)

test("a slider follows a drag, and ignores a click on its label", function()
	open { { label = "Lives", value = 5, range = { 1, 9, 1 }, change = change } }
	click(vec(120, 126))
	drag(vec(370, 126), vec(900, 126))
	drag(vec(370, 126), vec(0, 126))
	expect(heard, { 9, 1 })
end)

test("a scroll that starts on a slider leaves it alone, and a slide does not scroll", function()
	local items = buttons(20)
	items[3] = { label = "Lives", value = 5, range = { 1, 9, 1 }, change = change }
	open(items)
	step(1, { pointer = vec(330, 246), ui_point = true })
	step(2, { pointer = vec(332, 242), ui_point = true })
	drag(vec(332, 242), vec(332, 186))
	expect(heard, {})
	step(1, { pointer = vec(370, 186), ui_point = true })
	drag(vec(480, 186), vec(480, 20))
	click(vec(120, 125))
	expect(heard, { 9, "2" })
end)

test("a click on a picker's left arrow goes back, and any other goes on", function()
	open { { label = "Pace", value = "slow", choices = { "slow", "brisk", "fast" }, change = change } }
	for _, x in { 325, 475, 120 } do
		click(vec(x, 126))
	end
	expect(heard, { "fast", "slow", "brisk" })
end)

test("a scale enlarges the rows, and a narrow item stands in the middle", function()
	local items = buttons(2)
	items[2].width = 50
	open(items, 1, { scale = 2 })
	for _, point in { vec(120, 190), vec(240, 230), vec(260, 230) } do
		click(point)
	end
	expect(heard, { "1", "2" })
end)

test("a menu that overflows takes clicks below its box", function()
	open(buttons(20), 1, { overflows = true })
	click(vec(300, 425))
	expect(heard, { "6" })
end)

test("notify hears of each move, change and choice, but not of a push at the end", function()
	local function notify(event, item)
		table.insert(heard, `{event} {item.label}`)
	end
	open({ button("a"), { label = "b", value = false, change = change } }, 1, { notify = notify })
	accept()
	push(DOWN, DOWN, RIGHT)
	expect(heard, { "choose a", "a", "move b", "change b", true })
end)

test("a picker wraps round both ways", function()
	open { { label = "Pace", value = "slow", choices = { "slow", "brisk", "fast" }, change = change } }
	push(LEFT, RIGHT, RIGHT)
	expect(heard, { "fast", "slow", "brisk" })
end)

test("a click chooses the item under it, unless it ends elsewhere", function()
	open(buttons(2))
	click(vec(300, 185))
	click(vec(50, 185))
	drag(vec(300, 125), vec(900, 125))
	expect(heard, { "2" })
end)

test("a click finds its item wherever the camera is", function()
	open(buttons(2))
	camera.pos, camera.zoom = vec(-5000, 300), 2
	click(camera.to_world(vec(300, 185)))
	expect(heard, { "2" })
end)

test("a drag scrolls a long menu and chooses nothing, and hidden items take no clicks", function()
	open(buttons(20))
	click(vec(300, 425))
	drag(vec(300, 365), vec(300, 125))
	click(vec(300, 125))
	expect(heard, { "5" })
end)

test("the keys scroll the focus into view", function()
	open(buttons(20))
	step(200, { ui_move = DOWN })
	click(vec(300, 390))
	expect(heard, { "20" })
end)

test("new items keep the focus where they can, and there may be none", function()
	local menu = open(buttons(3))
	push(DOWN, DOWN)
	for _, count in { 4, 2, 0 } do
		menu:set_items(buttons(count))
		accept()
	end
	push(DOWN, LEFT)
	expect(heard, { "3", "1" })
end)

test("an item can span columns, and draws in its own box", function()
	local wide = button("wide")
	wide.span = 2
	wide.draw = function(corner, size)
		expect({ corner, size }, { vec(100, 100), vec(400, 50) })
	end
	open({ wide, button("left"), button("right") }, 2)
	for _, point in { vec(480, 125), vec(120, 185), vec(480, 185) } do
		click(point)
	end
	expect(heard, { "wide", "left", "right" })
end)
