-- Where in a gap between two stars an extra goes. Each function takes the lower star's position and the upper one's.
local shaft = require("./shaft")

local places: { [string]: (vector, vector) -> vector } = {}

local DETOUR = 70
-- What lies off the route keeps this far from the straight line between the stars, and from their heights.
local CLEARANCE, STAR_CLEARANCE = 135, 90
local WALL_CLEARANCE = 30

local function between(least: number, most: number): number
	return least + (most - least) * math.random()
end

function places.middle(low: vector, high: vector): vector
	return vec(0, (low.y + high.y) / 2)
end

function places.wall(low: vector, high: vector): vector
	return vec(if math.random() < 0.5 then -shaft.half_width else shaft.half_width, (low.y + high.y) / 2)
end

function places.near_route(low: vector, high: vector): vector
	return (low + high) / 2 + vec(between(-DETOUR, DETOUR), 0)
end

function places.off_route(low: vector, high: vector): vector
	local y = between(high.y + STAR_CLEARANCE, low.y - STAR_CLEARANCE)
	local route = high - low
	local route_x = low.x + route.x * (y - low.y) / route.y
	-- The more the route slants, the wider the same clearance is from side to side.
	local width = CLEARANCE * vector.magnitude(route) / -route.y
	local edge = shaft.half_width - WALL_CLEARANCE
	local left, right = math.max(0, route_x - width + edge), math.max(0, edge - route_x - width)
	local along = between(0, left + right)
	return vec(if along < left then along - edge else edge - (along - left), y)
end

return places
