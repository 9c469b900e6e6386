-- Anything with a door sends people into the street, as many as the warning level asks for.
local response = require("./response")
local town = require("./town")

-- How many rush out of each door in sight when the level rises.
local RUSH = 2

kind "doorway" {
	-- For each kind that it sends, the column of warning.csv that says how many may be about.
	sends = { stroller = "strollers", angry_local = "locals" },
	send_seconds = 2.2,
	-- How far out of sight it still sends.
	send_range = 500,

	spawned = function(self: Entity)
		self:after(math.random() * self.send_seconds, "keep_sending")
	end,

	keep_sending = function(self: Entity)
		self:send()
		self:after(self.send_seconds, "keep_sending")
	end,

	send = function(self: Entity)
		if not town.is_near(self.pos, self.send_range) then
			return
		end
		for name, column in self.sends :: { [string]: string } do
			if world.count(name) < response.wanted(column) then
				spawn(name, { pos = vec(self.pos.x + math.random(-20, 20), town.GROUND - kinds[name].height / 2) })
			end
		end
	end,
}

on("warning_raised", function()
	for _, door in world.all("doorway") do
		for turn = 1, RUSH do
			door:after(turn * 0.3, "send")
		end
	end
end)
