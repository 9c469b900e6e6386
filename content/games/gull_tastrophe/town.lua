-- The town: loads the map, stacks its blocks, and knows where things are.
local level = require("@std/level")
local stack = require("@std/stack")

local MAP = "town/town.tmx"
-- Blocks whose middles are this close, side to side, belong to one stack.
local SAME_COLUMN = 20
-- How far past the edge of the view things arrive.
local WINGS = 130

local town = {
	-- The height of the street.
	GROUND = 624,
	WIDTH = data(MAP).size.x :: number,
}

kind "scenery" { shape = false, layer = -20 }

kind "street" { solid = true }

-- Where cars drive.
kind "road" { shape = false }

kind "district" {
	touch = {
		gull = function(self: Entity)
			emit("district_entered", self)
		end,
	},
}

local function lower_first(a: Entity, b: Entity): boolean
	return if a.pos.y ~= b.pos.y then a.pos.y > b.pos.y else a.id < b.id
end

-- Stacks the blocks that stand at `x` afresh. The lowest chooses how the stack falls.
local function stack_column(x: number)
	local column: { Entity } = {}
	for _, block in world.all("stacked") do
		if math.abs(block.pos.x - x) <= SAME_COLUMN then
			table.insert(column, block)
		end
	end
	for _, block in column do
		if block.stack then
			block.stack:remove()
		end
	end
	table.sort(column, lower_first)
	local base = column[1]
	stack.new(column, {
		pos = vec(base.pos.x, town.GROUND),
		style = base.fall_style,
		seconds = base.fall_seconds,
		is_building = base:is("block"),
	})
end

-- Puts each loose block into a stack with whatever else stands in its column.
function town.stack_blocks()
	for _, block in world.all("stacked") do
		if not (block.stack and block.stack.alive) then
			stack_column(block.pos.x)
		end
	end
end

function town.build()
	level.load(MAP)
	town.stack_blocks()
end

-- An x just out of sight, on a random side.
function town.offstage(): number
	return camera.pos.x + (world.view.x / 2 + WINGS) * (if math.random() < 0.5 then -1 else 1)
end

-- Whether a place is within that distance of the view's edge, side to side.
function town.is_near(pos: vector, margin: number): boolean
	return math.abs(pos.x - camera.pos.x) < world.view.x / 2 + margin
end

-- Plays a sound from a place, if that is in earshot.
function town.play(file: string, pos: vector)
	if town.is_near(pos, WINGS) then
		local pan = math.clamp((pos.x - camera.pos.x) / world.view.x, -0.6, 0.6)
		sound.play(file, { pan = pan, pitch = { 0.9, 1.12 } })
	end
end

-- An edit to the map may have added blocks.
on("reloaded", town.stack_blocks)

return town
