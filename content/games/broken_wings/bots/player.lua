-- A player for every scene. The bots differ only in what they say to a bargain.
local fly = require("./flying")

return function(_takes_bargains: boolean): Fields
	local flyer = world.first("flyer")
	if flyer then
		return fly(flyer)
	end
	return { confirm = world.count("title") > 0 and world.tick % 2 == 0 }
end
