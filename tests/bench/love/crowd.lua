-- A linked-list grid rebuilt each tick; a pair is new if it was apart a tick ago.
local common = require("common")
local DT, floor = common.DT, math.floor
local CELL, MARGIN = 12, 640

return function(size)
	local side = math.sqrt(size) * 20
	local columns = math.ceil((side + 2 * MARGIN) / CELL)
	local people, heads, following, batch, meetings = {}, {}, {}, common.batch(size), 0
	for i = 1, size do
		local x, y = common.spot(i, side)
		people[i] = { x = x, y = y, vx = 60 * math.cos(i), vy = 60 * math.sin(i), cell = 1 }
		following[i] = 0
	end
	for cell = 1, columns * columns do
		heads[cell] = 0
	end

	local function frame()
		for i = 1, size do
			heads[people[i].cell] = 0
		end
		for i = 1, size do
			local a = people[i]
			a.x, a.y = a.x + a.vx * DT, a.y + a.vy * DT
			local corner = floor((a.y + MARGIN - 6) / CELL) * columns + floor((a.x + MARGIN - 6) / CELL)
			for k = 0, 3 do
				local j = heads[corner + k % 2 + floor(k / 2) * columns]
				while j ~= 0 do
					local b = people[j]
					local dx, dy = a.x - b.x, a.y - b.y
					if dx * dx + dy * dy < 36 then
						dx, dy = dx - (a.vx - b.vx) * DT, dy - (a.vy - b.vy) * DT
						if dx * dx + dy * dy >= 36 then
							meetings = meetings + 1
						end
					end
					j = following[j]
				end
			end
			a.cell = floor((a.y + MARGIN) / CELL) * columns + floor((a.x + MARGIN) / CELL)
			following[i], heads[a.cell] = heads[a.cell], i
		end
		batch:clear()
		for i = 1, size do
			batch:add(people[i].x, people[i].y)
		end
	end

	return {
		frame = frame,
		work = function()
			return meetings
		end,
	}
end
