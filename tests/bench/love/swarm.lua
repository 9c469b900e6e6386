local common = require("common")
local DT, sqrt = common.DT, math.sqrt

return function(size)
	local flies, batch = {}, common.batch(size)
	for i = 1, size do
		local x, y = common.spot(i, common.FIELD)
		flies[i] = { x = x, y = y, vx = 0, vy = 0 }
	end

	local function frame(tick)
		local tx, ty = 1024 + 1600 * math.cos(tick / 100), 1024 + 1600 * math.sin(tick / 100)
		batch:clear()
		for i = 1, size do
			local f = flies[i]
			local dx, dy = tx - f.x, ty - f.y
			local pull = 200 * DT / sqrt(dx * dx + dy * dy)
			f.vx, f.vy = f.vx * 0.98 + dx * pull, f.vy * 0.98 + dy * pull
			f.x, f.y = f.x + f.vx * DT, f.y + f.vy * DT
		end
		for i = 1, size do
			batch:add(flies[i].x, flies[i].y)
		end
	end

	local function work()
		local total = 0
		for _, f in ipairs(flies) do
			total = total + sqrt((f.x - 1024) ^ 2 + (f.y - 1024) ^ 2)
		end
		return total / size
	end

	return { frame = frame, work = work }
end
