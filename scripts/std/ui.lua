-- Menus that work by keys, mouse, pad and touch. See docs/reference/ui.md.
local paint = require("./ui_paint")

local ui = { theme = paint.theme }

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
-- A press that moves further than this scrolls instead of choosing.
local SLOP = 14

local Menu = {}
Menu.__index = Menu

local function is_active(item: Fields): boolean
	return item.action ~= nil or item.change ~= nil
end

-- Gives each item a `corner`, from the top of the list, and a `size`.
function Menu.arrange(self: any)
	local columns: number, width: number = self.columns or 1, self.size.x
	local cell_width = (width - GAP * (columns - 1)) / columns
	local column, top, tallest = 0, 0, 0
	for _, item in self.items :: { Fields } do
		local span: number = math.min(item.span or 1, columns)
		if column + span > columns then
			column, top, tallest = 0, top + tallest + GAP, 0
		end
		local item_width = cell_width * span + GAP * (span - 1)
		-- Text cannot be measured outside drawing, so the lines of a detail are estimated.
		local lines = if item.detail then math.ceil((utf8.len(item.detail) or 0) * 8.2 / (item_width - 36)) else 0
		local height: number = item.height or (if item.label then ROW_HEIGHT else 16) + DETAIL_HEIGHT * lines
		item.corner, item.size = vec(column * (cell_width + GAP), top), vec(item_width, height)
		column, tallest = column + span, math.max(tallest, height)
	end
	self.length = top + tallest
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

-- Replaces the items, keeping the focus and the scroll where they can stay.
function Menu.set_items(self: any, items: { Fields })
	self.items = items
	self:arrange()
	self:scroll_by(0)
	if items[self.focus] == nil or not is_active(items[self.focus]) then
		self.focus = 0
		for place = #items, 1, -1 do
			self.focus = if is_active(items[place]) then place else self.focus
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
		self.focus = best
		reveal(self)
	else
		-- There may be more to read past the last item that takes the focus.
		self:scroll_by(way.y * ROW_HEIGHT * 2)
	end
end

local function set_value(item: Fields, value: any)
	if value ~= item.value then
		item.value = value
		item.change(value)
	end
end

local function snap(item: Fields, value: number): number
	local least: number, most: number, step: number = table.unpack(item.range)
	return math.clamp(math.round((least + math.round((value - least) / step) * step) * 1e6) / 1e6, least, most)
end

local function adjust(item: Fields, steps: number)
	if item.range then
		set_value(item, snap(item, item.value + steps * item.range[3]))
	elseif type(item.value) == "boolean" then
		set_value(item, not item.value)
	else
		local choices: { any } = item.choices
		set_value(item, choices[((table.find(choices, item.value) or 1) - 1 + steps) % #choices + 1])
	end
end

local function choose(item: Fields)
	if item.action then
		item.action()
	elseif not item.range then
		adjust(item, 1)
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
			adjust(item, self.way.x)
		else
			move_focus(self, self.way)
		end
	elseif item and input.pressed("ui_accept") then
		choose(item)
	end
end

local function item_at(self: any, point: vector): number?
	local inside: vector = point - self.pos
	for place, item in self.items :: { Fields } do
		local offset: vector = inside + vec(0, self.scroll) - item.corner
		local is_within = offset.x >= 0 and offset.y >= 0 and offset.x <= item.size.x and offset.y <= item.size.y
		if is_within and inside.y >= 0 and inside.y <= self.size.y and is_active(item) then
			return place
		end
	end
	return nil
end

local function follow_pointer(self: any)
	local point = camera.to_view(input.pointer())
	local moved: vector, under = point - (self.point or point), item_at(self, point)
	self.point = point
	if input.pressed("ui_point") then
		self.press, self.focus = { start = point, place = under, is_scroll = false }, under or self.focus
		return
	elseif self.press == nil then
		-- A jump is no hover: the window has only just learnt where the pointer rests.
		local distance = vector.magnitude(moved)
		self.focus = if distance > 0 and distance < 200 and under then under else self.focus
		return
	end
	local press: any = self.press
	local item: any = self.items[press.place or 0]
	press.is_scroll = press.is_scroll or math.abs(point.y - press.start.y) > SLOP
	if press.is_scroll then
		self:scroll_by(-moved.y)
	elseif item and item.range then
		local left, width = paint.track(self.pos + item.corner, item.size)
		if press.start.x >= left - SLOP then
			set_value(item, snap(item, math.lerp(item.range[1], item.range[2], (point.x - left) / width)))
		end
	elseif item and not input.held("ui_point") and under == press.place then
		choose(item)
	end
	self.press = if input.held("ui_point") then press else nil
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
		if alpha > 0 then
			paint.item(item, self.pos + vec(item.corner.x, top), place == self.focus, alpha)
		end
	end
	if self.length > self.size.y then
		paint.scroll_bar(self.pos, self.size, self.scroll / self.length, self.size.y / self.length)
	end
end

function ui.menu(options: Fields): any
	local self: any = setmetatable({ pos = options.pos, size = options.size, columns = options.columns }, Menu)
	self.focus, self.scroll, self.held = 0, 0, 0
	self:set_items(options.items)
	return self
end

return ui
