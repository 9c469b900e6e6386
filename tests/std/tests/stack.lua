local stack = require("@std/stack")

kind "brick" { is = { "stacked" } }

-- Builds on y = 0.
local function build(heights, fields)
	local blocks = {}
	for place, height in heights do
		blocks[place] = spawn("brick", { shape = box(20, height), pos = vec(0, -height / 2) })
	end
	return blocks, stack.new(blocks, fields)
end

local function expect_packed(blocks)
	local floor = 0
	for _, block in blocks do
		if block.alive then
			expect(block.pos, vec(0, floor - block.shape.size.y / 2))
			floor -= block.shape.size.y
		end
	end
end

test("blocks above a removed one fall by its height, and those below stay", function()
	local blocks = build({ 10, 30, 20, 50 })
	expect(blocks[4].pos.y, -85)
	blocks[2]:remove()
	step(60)
	expect({ blocks[1].pos.y, blocks[3].pos.y, blocks[4].pos.y }, { -5, -20, -55 })
end)

test("a fall follows the chosen style", function()
	local blocks = build({ 40, 10 }, { style = "in_quad", seconds = 1 })
	blocks[1]:remove()
	step(30)
	expect_near(blocks[2].pos.y, -45 + 40 * 0.5 ^ 2)
end)

test("several blocks can go in one tick, and the stack settles once", function()
	local blocks, settled = build({ 10, 20, 30, 40, 50, 60 }), 0
	on("stack_settled", function()
		settled += 1
	end)
	for _, place in { 5, 1, 2 } do
		blocks[place]:remove()
	end
	step(60)
	expect_packed(blocks)
	expect(settled, 1)
end)

for _, style in { "out_bounce", "out_elastic", "in_back" } do
	test(`blocks removed in mid-fall leave no overlap and no gap with {style}`, function()
		local heights = {}
		for place = 1, 40 do
			heights[place] = math.random(4, 60)
		end
		local blocks, pile = build(heights, { style = style })
		for _ = 1, 100 do
			if math.random() < 0.3 then
				blocks[math.random(39)]:remove()
			end
			step(1)
			local floor = 0
			for _, block in pile:blocks() do
				assert(block.pos.y + block.shape.size.y / 2 <= floor + 0.01, "blocks overlap")
				floor = block.pos.y - block.shape.size.y / 2
			end
		end
		step(60)
		expect_packed(blocks)
	end)
end

test("the last block's removal empties the stack, once", function()
	local blocks, pile = build({ 10, 10 })
	local emptied = 0
	on("stack_emptied", function()
		emptied += 1
	end)
	blocks[1]:remove()
	blocks[2]:remove()
	step(60)
	expect({ emptied, pile.alive }, { 1, false })
end)

test("a stack 10,000 high falls in the time of one fall, also when half of it goes at once", function()
	local blocks, pile = build(table.create(10000, 8), { seconds = 0.25 })
	blocks[1]:remove()
	step(18)
	expect(pile.falling, false)
	expect_packed(blocks)
	for place = 2, 10000, 2 do
		blocks[place]:remove()
	end
	step(18)
	expect(pile.count, 4999)
	expect_packed(blocks)
end)
