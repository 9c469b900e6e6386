--# selene: allow(undefined_variable)
-- Each step of an arc is one Box2D ray cast.
local common = require("common")
local DT = common.DT

return function(size)
	local world, landed = love.physics.newWorld(), 0
	for j = 1, 500 do
		local y, x = common.spot(j, common.FIELD)
		love.physics.newFixture(
			love.physics.newBody(world, x, y),
			love.physics.newRectangleShape(0, 0, 16, 8, j * 0.37)
		)
	end

	local nearest
	local function clip(_, _, _, _, _, fraction)
		nearest = fraction
		return fraction
	end

	local points = {}
	local function frame(tick)
		for i = 1, size do
			local x, y = common.spot(i, common.FIELD)
			local vx, vy = 400 * math.cos(i + tick / 50), 400 * math.sin(i + tick / 50)
			nearest = nil
			for step = 1, 90 do
				local dx, dy = vx * DT, (vy + 400 * DT) * DT
				vy = vy + 800 * DT
				world:rayCast(x, y, x + dx, y + dy, clip)
				x, y = x + dx * (nearest or 1), y + dy * (nearest or 1)
				points[2 * step - 1], points[2 * step] = x, y
				if nearest then
					landed = landed + 1
					break
				end
			end
		end
	end

	return {
		frame = frame,
		work = function()
			return landed
		end,
	}
end
