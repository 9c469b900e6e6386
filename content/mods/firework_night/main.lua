-- Firework Night: crates of fireworks come down by parachute, and the gull sets them off.
require("./crate")
local popups = require("@gull_tastrophe/popups")
local round = require("@gull_tastrophe/round")
local town = require("@gull_tastrophe/town")

local DELIVERY_SECONDS =
	setting("delivery_seconds", { title = "Seconds between crates", default = 15, min = 5, max = 60, step = 5 })
-- How far ahead of the gull a crate comes down, and how many may wait at once.
local AHEAD, MOST_CRATES = 320, 6

patch("gull_tastrophe:events.csv", function(rows: { any })
	table.insert(
		rows,
		{ id = "finale", on = "firework_burst", type = "count", count = 5, score = 200, text = "Ooh! Aah!" }
	)
end)

local function deliver()
	local gull = world.first("gull")
	if gull == nil or round.phase ~= "playing" then
		return
	end
	local crates = world.all("firework_crate")
	if #crates >= MOST_CRATES then
		crates[1]:remove()
	end
	local x = math.clamp(gull.pos.x + gull.facing * AHEAD, AHEAD, town.WIDTH - AHEAD)
	local crate = spawn("firework_crate", { pos = vec(x, 0) })
	popups.show("Fireworks!", crate.pos)
end

local function keep_delivering()
	deliver()
	world.after(DELIVERY_SECONDS, keep_delivering)
end

on("start", function()
	world.after(DELIVERY_SECONDS, keep_delivering)
end)

on("warning_raised", deliver)
