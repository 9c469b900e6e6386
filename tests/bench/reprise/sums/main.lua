-- Arithmetic on a list, with no help from the engine.
local SIZE = require("./size")

on("tick", function()
	local values, total, tick = table.create(100, 0.3), 0, world.tick
	for i = 1, SIZE do
		local place = i % 100 + 1
		local value = values[place] * 0.5 + math.sqrt(i + tick)
		values[place] = value
		total += value
	end
	if tick == 600 then
		print("work", total / SIZE)
	end
end)
