-- How the bots fight: try each way to fly, take the one that stays clearest of harm, and shoot at what is nearest.
local WAYS = 12
-- The moments ahead, in seconds, at which each way is judged.
local MOMENTS = { 0.05, 0.12, 0.2, 0.3, 0.42, 0.56 }
local NOTICE = 380
local COMFORT = 46
local HOME = vec(640, 500)
local LOW, HIGH = vec(28, 28), vec(1252, 692)

-- Anything harmful as a moving, turning stick with a thickness. A disc is a stick of no length.
type Threat = { pos: vector, vel: vector, radius: number, angle: number, spin: number, length: number }

local function disc(pos: vector, vel: vector, radius: number): Threat
	return { pos = pos, vel = vel, radius = radius, angle = 0, spin = 0, length = 0 }
end

local function stick(pos: vector, vel: vector, angle: number, spin: number, length: number): Threat
	return { pos = pos, vel = vel, radius = 16, angle = angle, spin = spin, length = length }
end

local function threats_near(here: vector): { Threat }
	local threats = {}
	for _, harm in world.all({ "bullet", "enemy", "strike" }) do
		local pos = harm.pos
		if vector.magnitude(pos - here) < NOTICE then
			table.insert(threats, disc(pos, harm.vel, harm.shape.radius or if harm:is("enemy") then 30 else 10))
		end
	end
	for _, warning in world.all("warning") do
		table.insert(threats, disc(warning.pos, vector.zero, warning.radius))
	end
	for _, blade in world.all("blade") do
		table.insert(threats, disc(blade.pos, blade.parent.owner.vel, 108))
	end
	for _, gaze in world.all("gaze") do
		table.insert(threats, stick(gaze.pos, vector.zero, gaze.angle, gaze.spin, 1400))
	end
	for _, lunge in world.all("lunge") do
		if lunge.casting then
			local way = lunge.goal - lunge.pos
			table.insert(threats, stick(lunge.pos, vector.zero, math.atan2(way.y, way.x), 0, vector.magnitude(way)))
		end
	end
	return threats
end

local function clearance(threat: Threat, pos: vector, seconds: number): number
	local offset = pos - threat.pos - threat.vel * seconds
	if threat.length > 0 then
		local angle = threat.angle + threat.spin * seconds
		local along = vec(math.cos(angle), math.sin(angle))
		offset -= along * math.clamp(vector.dot(offset, along), 0, threat.length)
	end
	return vector.magnitude(offset) - threat.radius
end

local function danger(here: vector, vel: vector, threats: { Threat }, goal: vector): number
	local total = vector.magnitude(here + vel * 0.15 - goal) / 150
	for _, seconds in MOMENTS do
		local pos = vector.clamp(here + vel * seconds, LOW, HIGH)
		for _, threat in threats do
			local lack = COMFORT - clearance(threat, pos, seconds)
			if lack > 0 then
				total += (math.min(lack / COMFORT, 1) ^ 3 + lack / 400) / (seconds + 0.1)
			end
		end
	end
	return total
end

local function goal_of(): vector
	local heart, boss = world.first("heart"), world.first("boss")
	if heart then
		return vector.max(heart.pos, vec(0, 340))
	end
	return if boss then vec(boss.pos.x, 560) else HOME
end

local function aim_from(here: vector, shot_speed: number): vector?
	local best: vector?, least = nil, math.huge
	for _, enemy in world.all("enemy") do
		local distance = vector.magnitude(enemy.pos - here)
		if distance < least and distance > 0 then
			best, least = enemy.pos + enemy.vel * distance / shot_speed - here, distance
		end
	end
	return best and vector.normalize(best)
end

return function(flyer: Entity): Fields
	local here, speed = flyer.pos, flyer.speed
	local threats, goal = threats_near(here), goal_of()
	local move, least = vector.zero, danger(here, vector.zero, threats, goal)
	for way = 1, WAYS do
		local angle = 2 * math.pi * way / WAYS
		local heading = vec(math.cos(angle), math.sin(angle))
		local cost = danger(here, heading * speed, threats, goal)
		if cost < least then
			move, least = heading, cost
		end
	end
	return { move = move, aim = aim_from(here, kinds.feather.speed) }
end
