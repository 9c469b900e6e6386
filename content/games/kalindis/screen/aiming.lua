-- While the player pulls: the joystick, and the line of the flight.
local flight = require("../flight")
local slingshot = require("@std/slingshot")

local READY, SPENT, DANGER, SAFE = "#ffffff", "#8793a8", "#ff5d73", "#5ff0b0"
local TICKS_PER_DOT = 2
-- A stick or keys have no place on the screen, so they get a small joystick in a corner.
local CORNER, CORNER_RADIUS = vec(570, 1090), 70

local function draw_flight(jellyfish: Entity, shot: vector)
	local points, ends_on = flight.predict(jellyfish, shot)
	local color = if jellyfish.has_jump then READY else SPENT
	draw.path(points, { color = color, alpha = 0.22, width = 3, layer = 9 })
	for tick = TICKS_PER_DOT, #points, TICKS_PER_DOT do
		local left = 1 - tick / #points
		draw.circle(points[tick], 3 + 3.5 * left, { color = color, alpha = 0.3 + 0.7 * left, layer = 9 })
	end
	if ends_on then
		local mark = if ends_on:is("hazard") or ends_on:is("barrel") then DANGER else SAFE
		draw.circle(points[#points], jellyfish.radius, { color = mark, stroke = 4, layer = 9 })
	end
end

on("draw", function()
	local jellyfish = world.first("jellyfish")
	if not jellyfish or not jellyfish.sling.pull then
		return
	end
	local sling = jellyfish.sling
	slingshot.draw(sling.origin or CORNER, sling.pull, {
		color = if jellyfish.has_jump then READY else SPENT,
		radius = if sling.origin then nil else CORNER_RADIUS,
	})
	if sling.shot then
		draw_flight(jellyfish, sling.shot)
	end
end)
