-- Turns a map into entities. levels.toml explains the format.
local layout = {}

export type Cell = { height: number, floor: number, sign: Fields }
type Grid = { [number]: { [number]: Cell } }

local function read(plan: Fields, field: string): (Grid, vector)
	local legend, grid: Grid, columns, rows = data("levels.toml").legend, {}, 0, 0
	for line in string.gmatch(plan[field], "[^\r\n]+") do
		local column = 0
		grid[rows] = {}
		for word in string.gmatch(line, "%S+") do
			local height, sign = tonumber(string.sub(word, 1, 1)), legend[string.sub(word, 2)]
			if height and sign then
				grid[rows][column] = { height = height, floor = height - (sign.dig or 0), sign = sign }
			elseif word ~= ".." then
				cell.fail(plan, field, `"{word}" in row {rows + 1} is not "..", or a digit and a sign of the legend`)
			end
			column += 1
		end
		columns, rows = math.max(columns, column), rows + 1
	end
	return grid, vec(columns, 0, rows)
end

-- Covers the grid with rectangles of cells that are alike, so that things slide over few seams.
local function each_block(grid: Grid, alike: (Cell, Cell) -> boolean, visit: (Cell, vector, vector) -> ())
	local taken: { [Cell]: boolean } = {}
	local function can_take(first: Cell, row: number, from: number, to: number): boolean
		for column = from, to do
			local other = grid[row] and grid[row][column]
			if other == nil or taken[other] or not alike(first, other) then
				return false
			end
		end
		return true
	end
	local function grow(first: Cell, left: number, top: number)
		local right, bottom = left, top
		while can_take(first, top, right + 1, right + 1) do
			right += 1
		end
		while can_take(first, bottom + 1, left, right) do
			bottom += 1
		end
		for row = top, bottom do
			for column = left, right do
				taken[grid[row][column]] = true
			end
		end
		visit(first, vec(left + right, 0, top + bottom) / 2, vec(right - left + 1, 0, bottom - top + 1))
	end
	for top, cells in grid do
		for left, first in cells do
			if not taken[first] then
				grow(first, left, top)
			end
		end
	end
end

local function same_floor(one: Cell, other: Cell): boolean
	return one.floor == other.floor
end

local function same_thing(one: Cell, other: Cell): boolean
	return one.sign.joins == true and one.sign == other.sign and one.height == other.height
end

-- Spawns the map in `plan[field]` with its first cell at `origin`, and returns its size.
function layout.build(plan: Fields, field: string, origin: vector): vector
	local grid, extent = read(plan, field)
	each_block(grid, same_floor, function(first: Cell, middle: vector, size: vector)
		spawn("land", { pos = origin + middle + vec(0, first.floor, 0), size = size, rise = first.floor })
	end)
	for row, cells in grid do
		for column in cells do
			if not (grid[row + 1] and grid[row + 1][column]) then
				spawn("crag", { pos = origin + vec(column, 0, row) })
			end
		end
	end
	each_block(grid, same_thing, function(first: Cell, middle: vector, size: vector)
		if first.sign.kind then
			local fields = table.clone(first.sign)
			fields.kind, fields.pos, fields.size = nil, origin + middle + vec(0, first.height, 0), size
			fields.rotation = vec(0, math.rad(fields.turn or 0), 0)
			spawn(cell.kind(first.sign, "kind"), fields)
		end
	end)
	return extent
end

-- A text that changes whenever the level would be built differently.
function layout.fingerprint(plan: Fields): string
	local parts = { plan.map }
	for symbol, sign in data("levels.toml").legend do
		if string.find(plan.map, symbol, 1, true) then
			for field, value in sign do
				table.insert(parts, `{symbol} {field} {value}`)
			end
		end
	end
	return table.concat(parts, "\n")
end

on("check", function()
	for _, sign in data("levels.toml").legend do
		if sign.kind then
			cell.kind(sign, "kind")
		end
	end
	for _, plan in data("levels.toml").levels do
		read(plan, "map")
		if not (string.find(plan.map, "@") and string.find(plan.map, "X")) then
			cell.fail(plan, "map", 'a level needs a boy ("@") and an arch ("X")')
		end
	end
end)

return layout
