-- Pooled tables, a uniform grid and a SpriteBatch.
local common = require("common")
local DT = common.DT

return function(size)
	local range, batch = require("range")(size), common.batch(size * 2)
	local bullets, count = {}, 0

	local function add(x, y, vx, vy)
		count = count + 1
		local b = bullets[count] or {}
		b.x, b.y, b.vx, b.vy, b.life = x, y, vx, vy, 240
		bullets[count] = b
	end

	local function frame(tick)
		range.fire(tick, add)
		for i = count, 1, -1 do
			local b = bullets[i]
			b.x, b.y, b.life = b.x + b.vx * DT, b.y + b.vy * DT, b.life - 1
			if range.strike(b.x, b.y) or b.life == 0 then
				bullets[i], bullets[count] = bullets[count], b
				count = count - 1
			end
		end
		batch:clear()
		for i = 1, count do
			batch:add(bullets[i].x, bullets[i].y)
		end
	end

	return { frame = frame, work = range.work }
end
