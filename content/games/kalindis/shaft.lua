-- The shaft that is climbed: a floor, and two walls of spines.
local shaft = { half_width = 320 }

local WALL_WIDTH, WALL_HEIGHT = 200, 16000
local SPINES_HEIGHT, SPINES_INSET = 640, 8

kind "floor" {
	is = { "obstacle" },
	event = "floor",
	shape = box(800, 200),
	pos = vec(0, 100),
	draw = function()
		-- The sand lies lower than the shape, to leave room for tentacles.
		draw.sprite("art/floor.svg", vec(0, 26), { layer = -5 })
	end,
}

kind "wall" {
	is = { "obstacle", "hazard" },
	outcome = "stung",
	shape = box(WALL_WIDTH, WALL_HEIGHT),
	update = function(self: Entity)
		if math.abs(self.pos.y - camera.pos.y) > WALL_HEIGHT / 8 then
			self.pos = vec(self.pos.x, camera.pos.y)
		end
	end,
}

on("start", function()
	spawn("floor")
	for side = -1, 1, 2 do
		spawn("wall", { pos = vec(side * (shaft.half_width + WALL_WIDTH / 2), 0) })
	end
end)

on("draw", function()
	local middle = math.round(camera.pos.y / SPINES_HEIGHT)
	for row = middle - 2, math.min(middle + 2, 0) do
		for side = -1, 1, 2 do
			local pos = vec(side * (shaft.half_width + SPINES_INSET), row * SPINES_HEIGHT)
			draw.sprite("art/spines.svg", pos, { flip = side > 0, layer = 2 })
		end
	end
end)

return shaft
