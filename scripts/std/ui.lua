-- Menus that work by keys, mouse, pad and touch. See docs/reference/ui.md.
local paint = require("./ui_paint")

local ui = { theme = paint.theme, line = paint.line }

ui.actions = {
	ui_move = { "arrows", "dpad", "left_stick" },
	ui_accept = { "enter", "pad_a" },
	ui_point = { "mouse_left", "touch" },
}

local GAP = 10
local ROW_HEIGHT = 52
local DETAIL_HEIGHT = 20
-- A held direction repeats after the first count of ticks, and then at the second.
local REPEAT_AFTER, REPEAT_EVERY = 22, 6
-- A push counts as a new one when less than this is left of it along the old direction.
local TURNED = 0.2
-- A press that moves further than this scrolls or slides instead of choosing.
local SLOP = 14
-- How far to either side of a picker's left arrow a click goes back.
local ARROW_REACH = 44
-- A longer move in one tick is no hover: the window has only just learnt where the pointer rests.
local JUMP = 200

local Menu = {}
Menu.__index = Menu

local function is_active(item: Fields): boolean
	return item.action ~= nil or item.change ~= nil
end

-- Gives each item a `corner`, from the top of the list, and a `size`.
function Menu.arrange(self: any)
	local columns: number, scale: number = self.columns or 1, self.scale
	local cell_width = (self.size.x / scale - GAP * (columns - 1)) / columns
	local column, top, tallest = 0, 0, 0
	for _, item in self.items :: { Fields } do
		local span: number = math.min(item.span or 1, columns)
		if column + span > columns then
			column, top, tallest = 0, top + tallest + GAP, 0
		end
		local room = cell_width * span + GAP * (span - 1)
		local item_width = math.min(item.width or room, room)
		-- Text cannot be measured outside drawing, so the lines of a detail are estimated.
		local lines = if item.detail then math.ceil((utf8.len(item.detail) or 0) * 8.2 / (item_width - 36)) else 0
		local height: number = item.height or (if item.label then ROW_HEIGHT else 16) + DETAIL_HEIGHT * lines
		item.corner = vec(column * (cell_width + GAP) + (room - item_width) / 2, top) * scale
		item.size = vec(item_width, height) * scale
		column, tallest = column + span, math.max(tallest, height)
	end
	self.length = (top + tallest) * scale
end

function Menu.scroll_by(self: any, distance: number)
	self.scroll = math.clamp(self.scroll + distance, 0, math.max(0, self.length - self.size.y))
end

local function reveal(self: any)
	local item = self.items[self.focus]
	if item then
		self:scroll_by(math.max(0, item.corner.y + item.size.y - self.size.y - self.scroll))
		self:scroll_by(math.min(0, item.corner.y - self.scroll))
	end
end

local function notify(self: any, event: string, item: Fields)
	if self.notify then
		self.notify(event, item)
	end
end

local function set_focus(self: any, place: number)
	if place ~= self.focus then
		self.focus = place
		notify(self, "move", self.items[place])
	end
end

-- Replaces the items, keeping the focus and the scroll where they can stay.
function Menu.set_items(self: any, items: { Fields })
	self.items = items
	self:arrange()
	self:scroll_by(0)
	if items[self.focus] == nil or not is_active(items[self.focus]) then
		local had_focus = self.focus > 0
		self.focus = 0
		for place = #items, 1, -1 do
			self.focus = if is_active(items[place]) then place else self.focus
		end
		if had_focus then
			reveal(self)
		end
	end
end

local function move_focus(self: any, way: vector)
	local from, best, least = self.items[self.focus], nil, math.huge
	for place, item in self.items :: { Fields } do
		if from and is_active(item) then
			local offset: vector = (item.corner + item.size / 2) - (from.corner + from.size / 2)
			local ahead = vector.dot(offset, way)
			local cost = ahead + math.abs(vector.cross(offset, way).z) * (if way.x == 0 then 0.1 else 100)
			if ahead > 1 and cost < least and (way.x == 0 or item.corner.y == from.corner.y) then
				best, least = place, cost
			end
		end
	end
	if best then
		set_focus(self, best)
		reveal(self)
	else
		-- There may be more to read past the last item that takes the focus.
		self:scroll_by(way.y * ROW_HEIGHT * 2)
	end
end

local function set_value(self: any, item: Fields, value: any)
	if value ~= item.value then
		item.value = value
		notify(self, "change", item)
		item.change(value)
	end
end

local function snap(item: Fields, value: number): number
	local least: number, most: number, step: number = table.unpack(item.range)
	return math.clamp(math.round((least + math.round((value - least) / step) * step) * 1e6) / 1e6, least, most)
end

local function adjust(self: any, item: Fields, steps: number)
	if item.range then
		set_value(self, item, snap(item, item.value + steps * item.range[3]))
	elseif type(item.value) == "boolean" then
		set_value(self, item, not item.value)
	else
		local choices: { any } = item.choices
		set_value(self, item, choices[((table.find(choices, item.value) or 1) - 1 + steps) % #choices + 1])
	end
end

local function choose(self: any, item: Fields)
	if item.action then
		notify(self, "choose", item)
		item.action()
	elseif not item.range then
		adjust(self, item, 1)
	end
end

local function follow_keys(self: any)
	local push, item = input.axis("ui_move"), self.items[self.focus]
	local way = if math.abs(push.x) > math.abs(push.y) then vec(math.sign(push.x), 0) else vec(0, math.sign(push.y))
	if vector.magnitude(push) <= 0.5 then
		self.held = 0
	elseif self.held == 0 or vector.dot(push, self.way) < TURNED then
		self.held, self.way = 1, way
	else
		self.held += 1
	end
	if self.held == 1 or (self.held > REPEAT_AFTER and self.held % REPEAT_EVERY == 0) then
		if item and item.change and self.way.x ~= 0 then
			adjust(self, item, self.way.x)
		else
			move_focus(self, self.way)
		end
	elseif item and input.pressed("ui_accept") then
		choose(self, item)
	end
end

local function item_at(self: any, point: vector): number?
	local inside: vector = point - self.pos
	for place, item in self.items :: { Fields } do
		local offset: vector = inside + vec(0, self.scroll) - item.corner
		local is_within = offset.x >= 0 and offset.y >= 0 and offset.x <= item.size.x and offset.y <= item.size.y
		if is_within and inside.y >= 0 and (self.overflows or inside.y <= self.size.y) and is_active(item) then
			return place
		end
	end
	return nil
end

-- A slider stays still until it is clear that the press is no scroll.
local function follow_press(self: any, press: Fields, point: vector, moved: vector)
	local item: any, is_over = self.items[press.place or 0], not input.held("ui_point")
	local travel: vector = vector.abs(point - press.start)
	press.is_scroll = press.is_scroll or (travel.y > SLOP and not press.is_slide)
	if press.is_scroll then
		self:scroll_by(-moved.y)
		return
	elseif item == nil or not is_active(item) then
		return
	end
	local left, width = paint.track(self.pos + item.corner, item.size, self.scale)
	if item.range then
		press.is_slide = press.is_slide or (press.start.x >= left - SLOP and (is_over or travel.x > SLOP))
		if press.is_slide then
			set_value(self, item, snap(item, math.lerp(item.range[1], item.range[2], (point.x - left) / width)))
		end
	elseif is_over and item_at(self, point) == press.place then
		if item.choices and math.abs(point.x - left) < ARROW_REACH * self.scale then
			adjust(self, item, -1)
		else
			choose(self, item)
		end
	end
end

local function follow_pointer(self: any)
	local point = camera.to_view(input.pointer())
	local moved: vector, under = point - (self.point or point), item_at(self, point)
	self.point = point
	if input.pressed("ui_point") then
		self.press, self.focus = { start = point, place = under }, under or self.focus
	elseif self.press then
		follow_press(self, self.press, point, moved)
		self.press = if input.held("ui_point") then self.press else nil
	elseif under and moved ~= vector.zero and vector.magnitude(moved) < JUMP then
		set_focus(self, under)
	end
end

function Menu.update(self: any)
	follow_pointer(self)
	follow_keys(self)
end

function Menu.draw(self: any)
	for place, item in self.items :: { Fields } do
		local top: number = item.corner.y - self.scroll
		-- An item fades as it leaves the box, since nothing is clipped.
		local outside = math.max(0, -top, math.min(top, top + item.size.y - self.size.y))
		local alpha = 1 - outside / math.min(item.size.y * 0.6, 70)
		local corner: vector = self.pos + vec(item.corner.x, top)
		if self.overflows then
			alpha = if corner.y < world.view.y and corner.y + item.size.y > 0 then 1 else 0
		end
		if alpha > 0 then
			paint.item(item, corner, place == self.focus, alpha, self.scale)
		end
	end
	if self.length > self.size.y then
		paint.scroll_bar(self.pos, self.size, self.scroll / self.length, self.size.y / self.length)
	end
end

function ui.menu(options: Fields): any
	local self: any = setmetatable({ pos = options.pos, size = options.size, columns = options.columns }, Menu)
	self.scale, self.overflows, self.notify = options.scale or 1, options.overflows, options.notify
	self.focus, self.scroll, self.held = 0, 0, 0
	self:set_items(options.items)
	return self
end

return ui
