-- How the bots climb. The map's hidden "route" layer has a line on each foothold, in order.
-- The one on which the hero last stood says which comes next, so nothing needs remembering.
local FEET = 21
-- The share of the longest possible jump that a bot will try.
local CAUTION = 0.87
-- How far a bot rises before it lets go of the button, under thorns.
local HOP = 66

type Foothold = { low: vector, high: vector, left: number, right: number, y: number, platform: number?, hop: boolean? }

local function read_route(): { Foothold }
	local route = {}
	for _, layer in data("levels/climb.tmx").layers :: { any } do
		for _, line in (if layer.name == "route" then layer.objects else {}) :: { any } do
			local first: vector, second: vector = line.pos + line.points[1], line.pos + line.points[2]
			local foothold: Foothold = {
				low = first,
				high = first,
				left = math.min(first.x, second.x),
				right = math.max(first.x, second.x),
				y = first.y,
				platform = line.properties.platform,
				hop = line.properties.hop,
			}
			for _, point in line.points :: { vector } do
				foothold.low = vector.min(foothold.low, line.pos + point)
				foothold.high = vector.max(foothold.high, line.pos + point)
			end
			table.insert(route, foothold)
		end
	end
	return route
end

local ROUTE = read_route()

local function place_on_route(feet: vector): number?
	for place = #ROUTE, 1, -1 do
		local outside = vector.abs(feet - vector.clamp(feet, ROUTE[place].low, ROUTE[place].high))
		if outside.x < 12 and outside.y < 6 then
			return place
		end
	end
	return nil
end

local function platform_of(foothold: Foothold): Entity?
	for _, platform in if foothold.platform then world.all({ "ferry", "crumble" }) else {} do
		if platform.object_id == foothold.platform then
			return platform
		end
	end
	return nil
end

-- The nearest point of a foothold that is `inset` from its ends.
local function landing(foothold: Foothold, x: number, inset: number): vector
	local left, right, y = foothold.left, foothold.right, foothold.y
	local platform = platform_of(foothold)
	if platform then
		local middle, half = platform.pos, platform.size / 2
		left, right, y = middle.x - half.x, middle.x + half.x, middle.y - half.y
	end
	inset = math.min(inset, (right - left) / 2)
	return vec(math.clamp(x, left + inset, right - inset), y)
end

local function can_reach(climber: Entity, way: vector, hop: boolean?): boolean
	local gravity: number, height: number = climber.gravity.y, if hop then HOP + 8 else climber.jump_height
	if -way.y > height - 8 then
		return false
	end
	local seconds = math.sqrt(2 * height / gravity) + math.sqrt(2 * (height + way.y) / (gravity * climber.fall_gravity))
	local run_up = (climber.run_speed - climber.vel.x * math.sign(way.x)) ^ 2 / (2 * climber.air_acceleration)
	return math.abs(way.x) <= CAUTION * seconds * climber.run_speed - run_up
end

-- A crumbling platform must be whole, and a moving one on its way here.
local function is_ready(platform: Entity?, feet: vector): boolean
	if platform and platform:is("ferry") then
		return vector.dot(platform.vel, feet - platform.pos) > 0
	end
	return not (platform and platform.cracked_at)
end

-- Whether going on now would cross the path of a falling tear.
local function must_wait(climber: Entity, heading: number): boolean
	local here, waits = climber.pos, false
	for _, mourner in world.all("mourner") do
		local offset = mourner.pos - here
		local ahead = offset.x * heading
		if offset.y < 0 and offset.y > -math.min(330, mourner.reach + 60) and ahead > -30 and ahead < 115 then
			if ahead < 34 then
				return false
			end
			-- When the hero would pass, counted from the moment that a tear comes down to the top of a jump.
			local passing = world.time + ahead / climber.run_speed
			local late = (passing - mourner.due + (offset.y + 140) / mourner.tear_speed + 0.3) % mourner.seconds
			waits = waits or late < 0.45 + 190 / mourner.tear_speed
		end
	end
	return waits
end

local function toward(from: number, to: number): vector
	return vec(math.clamp((to - from) / 24, -1, 1), 0)
end

return function(climber: Entity): Fields
	local feet, footing = climber.pos + vec(0, FEET), climber.footing + vec(0, FEET)
	local place = place_on_route(if climber.grounded then feet else footing)
	if place == nil then
		return {}
	end
	local here, goal = ROUTE[place], ROUTE[place + 1]
	if goal == nil then
		return { move = toward(feet.x, assert(world.first("gate"), "the map has a gate").pos.x) }
	end
	if not climber.grounded then
		local holds = climber.vel.y < 0 and not (goal.hop and footing.y - feet.y > HOP)
		return { move = toward(feet.x, landing(goal, feet.x, 30).x), jump = holds }
	end
	local now = landing(goal, feet.x, 4)
	if must_wait(climber, math.sign(now.x - feet.x)) then
		return {}
	end
	if can_reach(climber, now - feet, goal.hop) and is_ready(platform_of(goal), feet) then
		return { move = toward(feet.x, now.x), jump = not input.held("jump") }
	end
	local edge = if here.platform then landing(here, now.x, 2).x else math.clamp(now.x, here.low.x, here.high.x)
	return { move = toward(feet.x, edge) }
end
