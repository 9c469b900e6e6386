-- The same scene in raw memory, as an expert would write it: no sandbox, no per-bullet call.
local common, ffi = require("common"), require("ffi")
local DT = common.DT
ffi.cdef("typedef struct { float x, y, vx, vy; int life; } Bullet;")

return function(size)
	local range = require("range")(size)
	local bullets, count = ffi.new("Bullet[?]", size * 2), 0
	local instances = ffi.new("float[?]", size * 4)

	local function add(x, y, vx, vy)
		local b = bullets[count]
		b.x, b.y, b.vx, b.vy, b.life = x, y, vx, vy, 240
		count = count + 1
	end

	local function frame(tick)
		range.fire(tick, add)
		for i = count - 1, 0, -1 do
			local b = bullets[i]
			b.x, b.y, b.life = b.x + b.vx * DT, b.y + b.vy * DT, b.life - 1
			if range.strike(b.x, b.y) or b.life == 0 then
				count = count - 1
				bullets[i] = bullets[count]
			end
		end
		for i = 0, count - 1 do
			instances[2 * i], instances[2 * i + 1] = bullets[i].x, bullets[i].y
		end
	end

	return { frame = frame, work = range.work }
end
