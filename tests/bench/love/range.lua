-- The emitters and targets that both bullet scenes share.
local common = require("common")
local floor, abs, cos, sin = math.floor, math.abs, math.cos, math.sin
local CELL, SIDE, MARGIN = 32, 128, 1024

return function(size)
	local range, emitters, targets, grid = {}, {}, {}, {}
	for i = 1, size / 500 do
		local x, y = common.spot(i, common.FIELD)
		emitters[i] = { x = x, y = y, heading = 0 }
	end
	for cell = 1, SIDE * SIDE do
		grid[cell] = false
	end
	for j = 1, 64 do
		local y, x = common.spot(j, common.FIELD)
		local target = { x = x, y = y, round = j % 2 == 0, c = cos(j * 0.37), s = sin(j * 0.37), hits = 0 }
		targets[j] = target
		for row = floor((y + MARGIN - 21) / CELL), floor((y + MARGIN + 21) / CELL) do
			for column = floor((x + MARGIN - 21) / CELL), floor((x + MARGIN + 21) / CELL) do
				local cell = row * SIDE + column + 1
				grid[cell] = grid[cell] or {}
				table.insert(grid[cell], target)
			end
		end
	end

	function range.fire(tick, add)
		for i, emitter in ipairs(emitters) do
			if (tick + i) % 12 == 0 then
				emitter.heading = emitter.heading + 0.12
				for k = 0, 24 do
					local angle = emitter.heading + k * 2 * math.pi / 25
					add(emitter.x, emitter.y, cos(angle) * 120, sin(angle) * 120)
				end
			end
		end
	end

	function range.strike(x, y)
		local near = grid[floor((y + MARGIN) / CELL) * SIDE + floor((x + MARGIN) / CELL) + 1]
		if not near then
			return false
		end
		for k = 1, #near do
			local t = near[k]
			local dx, dy = x - t.x, y - t.y
			local inside
			if t.round then
				inside = dx * dx + dy * dy <= 144
			else
				inside = abs(dx * t.c + dy * t.s) <= 20 and abs(dy * t.c - dx * t.s) <= 6
			end
			if inside then
				t.hits = t.hits + 1
				return true
			end
		end
		return false
	end

	function range.work()
		local total = 0
		for _, target in ipairs(targets) do
			total = total + target.hits
		end
		return total
	end

	return range
end
