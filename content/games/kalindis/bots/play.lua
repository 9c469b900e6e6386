-- Climbs from star to star by the joystick until it has TARGET points, and then lets the run end.
local score = require("../score")

local TARGET = 60
-- The room that it leaves a barrel, and the speed of a fall at which it stops waiting for one.
local MARGIN, FAST_FALL = 6, 300
local POWERS = { 0.9, 1, 0.75, 0.6 }
-- Where the thumb rests in the view, and the length of a full drag.
local THUMB, REACH = vec(360, 1020), 180

-- A bot cannot call the game's functions, so it works out each barrel's swing for itself.
local function meets_barrel(jellyfish: Entity, points: { vector }): boolean
	for _, barrel in world.all("barrel") do
		local from, swing, clearance = barrel.from, barrel.to - barrel.from, jellyfish.radius + barrel.radius + MARGIN
		local angle, step = (world.tick - barrel.began) * math.pi / barrel.swing_ticks, math.pi / barrel.swing_ticks
		for tick = 2, #points, 2 do
			local pos = from + swing * (1 - math.cos(angle + tick * step)) / 2
			if vector.magnitude(points[tick] - pos) < clearance then
				return true
			end
		end
	end
	return false
end

-- Whether a launch would touch a star before any obstacle or barrel.
local function reaches_star(jellyfish: Entity, pos: vector, pull: vector): boolean
	local launch = { pos = pos, vel = -pull * jellyfish.launch_speed, seconds = 3, stop = { "star", "obstacle" } }
	local flight = trajectory.predict("jellyfish", launch)
	return flight.hit ~= nil and flight.hit.entity:is("star") and not meets_barrel(jellyfish, flight.points)
end

local function pull_to(jellyfish: Entity, pos: vector, star: Entity, high: boolean): vector?
	for _, power in POWERS do
		local speed = jellyfish.launch_speed
		local vel = trajectory.aim("jellyfish", { pos = pos, target = star.pos, speed = power * speed, high = high })
		if vel and reaches_star(jellyfish, pos, -vel / speed) then
			return -vel / speed
		end
	end
	return nil
end

-- A pull from `pos` to the next star up. If a barrel bars that way until the fall is fast, a lob to the star below
-- buys time.
local function plan(jellyfish: Entity, pos: vector): vector?
	local stars, above = world.all("star"), 1
	while stars[above + 1] and stars[above].pos.y > pos.y - 80 do
		above += 1
	end
	local pull = pull_to(jellyfish, pos, stars[above], false) or pull_to(jellyfish, pos, stars[above], true)
	if not pull and above > 1 and jellyfish.vel.y > FAST_FALL then
		return pull_to(jellyfish, pos, stars[above - 1], true)
	end
	return pull
end

return function(): Fields
	local jellyfish = world.first("jellyfish")
	if not jellyfish then
		return {}
	end
	local held = jellyfish.sling.pull
	if score.points >= TARGET then
		-- Letting go would be a jump, so the thumb goes back to the middle first.
		return { drag = jellyfish.sling.shot ~= nil }
	end
	if jellyfish.has_jump and held and reaches_star(jellyfish, jellyfish.pos, held) then
		return {}
	end
	local pull = plan(jellyfish, jellyfish.pos + jellyfish.vel / 60) or held or vec(0, 1)
	return { drag = pull, pointer = camera.to_world(THUMB + pull * REACH) }
end
