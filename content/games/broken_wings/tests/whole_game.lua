local bargains = require("../bargains")
local play = require("../bots/play")
local tempted = require("../bots/tempted")

local function ending_of(bot)
	while world.count("ending") == 0 and world.tick < 60000 do
		step(300, bot)
	end
	return world.first("ending").kind
end

test("a player who refuses every bargain reaches the good ending", function()
	expect(ending_of(play), "broken_wings:good_ending")
	expect(bargains.taken, {})
end)

test("a player who takes the bargains reaches the bad ending", function()
	expect(ending_of(tempted), "broken_wings:bad_ending")
	expect(bargains.taken, { "double_jump", "dash", "shield" })
end)
