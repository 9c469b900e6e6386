-- Where a launch would take the jellyfish, up to the first thing that would change its course.
local flight = {}

local SECONDS = 1.6

-- `trajectory.predict` takes obstacles as still, so barrels are followed along their swing here.
-- Returns the tick of the flight in which the two meet, and the point of the flight.
local function meeting(jellyfish: Entity, points: { vector }, barrel: Entity): (number?, vector?)
	local reach = jellyfish.radius + barrel.radius
	local last, apart = jellyfish.pos, jellyfish.pos - barrel.pos
	for tick, pos in points do
		local next_apart = pos - barrel:pos_in(tick)
		-- The first root of |apart + t * closing| = reach. An overlap that has already begun is no new touch.
		local closing = next_apart - apart
		local a, b, c = vector.dot(closing, closing), vector.dot(apart, closing), vector.dot(apart, apart) - reach ^ 2
		if c > 0 and b < 0 and b * b >= a * c then
			local share = (-b - math.sqrt(b * b - a * c)) / a
			if share <= 1 then
				return tick, last + (pos - last) * share
			end
		end
		last, apart = pos, next_apart
	end
	return nil, nil
end

-- Returns the position after each tick, and what the flight ends on, if anything.
function flight.predict(jellyfish: Entity, shot: vector): ({ vector }, Entity?)
	local path = trajectory.predict(jellyfish, {
		vel = shot * jellyfish.launch_speed,
		gravity = kinds[jellyfish.kind].gravity,
		seconds = SECONDS,
		stop = "obstacle",
	})
	local points, ends_on = path.points, path.hit and path.hit.entity
	for _, barrel in world.all("barrel") do
		local tick, pos = meeting(jellyfish, points, barrel)
		if tick and pos then
			points, ends_on = table.move(points, 1, tick - 1, 1, {}), barrel
			points[tick] = pos
		end
	end
	return points, ends_on
end

return flight
