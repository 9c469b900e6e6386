-- Blocks that stand on each other, and fall when one below goes. See docs/reference/stack.md.
-- A block that goes leaves a gap of its height, which a tween closes. Each block's place is the sum of all that is
-- under it, so any number of falls can overlap and none needs to know of another.
local tween = require("./tween")

local stack = {}

-- A block's room in its stack; without the block, a gap.
type Slot = { block: Entity?, height: number }

local function height_of(block: Entity): number
	local shape = block.shape
	local height = block.height or (shape and shape.type == "box" and shape.size.y)
	if type(height) ~= "number" or height <= 0 then
		error(`a {block.kind} cannot be stacked: give it a box as its shape, or a height above 0`, 3)
	end
	return height
end

local function shut(gap: Fields)
	gap.is_shut = true
end

-- Moves each block to where the slots put it, and drops the gaps that have shut. Returns whether there were any gaps.
local function arrange(self: Entity): boolean
	local kept: { Slot } = {}
	local floor, has_gaps = self.pos.y, false
	for _, slot in self.slots :: { any } do
		local block: Entity? = slot.block
		-- A style that overshoots must not push blocks into each other.
		local height = math.abs(slot.height)
		if block == nil then
			has_gaps = true
		elseif has_gaps and block.alive then
			block:move(vec(0, floor - height / 2 - block.pos.y))
		end
		if not slot.is_shut then
			table.insert(kept, slot)
		end
		floor -= height
	end
	self.slots = kept
	return has_gaps
end

-- Puts every block exactly in its place at once.
local function align(self: Entity)
	local floor = self.pos.y
	for _, slot in self.slots :: { Slot } do
		local block = slot.block
		local place = block and vec(block.pos.x, floor - slot.height / 2)
		if block and place and block.alive and block.pos ~= place then
			block.pos = place
		end
		floor -= slot.height
	end
end

local function vacate(block: Entity)
	local self: Entity?, gap = block.stack, block.stack_slot
	if self == nil or not self.alive or gap.block == nil then
		return
	end
	gap.block = nil
	tween.to(gap, self.seconds, { height = 0 }, { style = self.style, done = shut })
	self.count -= 1
	self.falling = true
	if self.count == 0 then
		self:remove()
		emit("stack_emptied", self)
	end
end

kind "stacked" { removed = vacate }

kind "stack" {
	style = "out_bounce",
	seconds = 0.6,
	count = 0,
	falling = false,
	state = { slots = {} },

	update = function(self: Entity)
		if self.falling and not arrange(self) then
			align(self)
			self.falling = false
			emit("stack_settled", self)
		end
	end,

	-- Its living blocks, from the bottom up.
	blocks = function(self: Entity): { Entity }
		local blocks = {}
		for _, slot in self.slots :: { Slot } do
			if slot.block and slot.block.alive then
				table.insert(blocks, slot.block)
			end
		end
		return blocks
	end,
}

-- Stands blocks on each other, the first at the bottom. `fields` may give `pos`, `style` and `seconds`.
function stack.new(blocks: { Entity }, fields: Fields?): Entity
	if blocks[1] == nil then
		error("a stack needs at least one block", 2)
	end
	local given: Fields = table.clone(fields or {})
	given.pos = given.pos or blocks[1].pos + vec(0, height_of(blocks[1]) / 2)
	local self = spawn("std:stack", given)
	tween.ease(self.style, 0)
	for place, block in blocks do
		if not (block.alive and block:is("std:stacked")) then
			error(`block {place} must be alive, and of a kind with is = \{ "stacked" }`, 2)
		elseif block.stack and block.stack.alive then
			error(`block {place} is already in a stack; remove that stack first`, 2)
		end
		local slot: Slot = { block = block, height = height_of(block) }
		self.slots[place], block.stack, block.stack_slot = slot, self, slot
	end
	self.count = #blocks
	align(self)
	return self
end

return stack
