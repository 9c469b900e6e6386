-- A player for every scene. The bots differ only in what they say to a bargain.
local bargains = require("../bargains")
local climb = require("./climbing")
local fly = require("./flying")

local function is_offered(): boolean
	for _, altar in world.all("altar") do
		if altar.visitor and altar.visitor.grounded and not table.find(bargains.taken, altar.bargain) then
			return true
		end
	end
	return false
end

return function(takes_bargains: boolean): Fields
	local climber, flyer = world.first("climber"), world.first("flyer")
	if climber then
		return if takes_bargains and is_offered() then { move = vec(0, 1) } else climb(climber)
	elseif flyer then
		return fly(flyer)
	end
	return { confirm = world.count("title") > 0 and world.tick % 2 == 0 }
end
