-- Plays to win: wrecks whatever is nearest, lands to bank its combo, keeps moving in the siege, then goes for the hall.
local poop = require("../poop")
local round = require("../round")

local DASH_RANGE = 170
local DODGE_RANGE = 110
local HUNGRY = 0.6
-- Of every so many ticks, it spends the last few on landing.
local LANDING_PERIOD, LANDING_TICKS = 900, 90

local function nearest(gull: Entity, names: string | { string }, is_wanted: ((Entity) -> boolean)?): (Entity?, number)
	local here, best, least = gull.pos, nil :: Entity?, math.huge
	for _, entity in world.all(names) do
		local distance = vector.magnitude(entity.pos - here)
		if distance < least and (is_wanted == nil or is_wanted(entity)) then
			best, least = entity, distance
		end
	end
	return best, least
end

local function is_fair_game(entity: Entity): boolean
	return entity.hurt_by.dash ~= nil and not entity:is("hall_block")
end

local function has_poop_target(gull: Entity): boolean
	local shot = { pos = gull.pos, vel = vec(gull.vel.x * 0.7, 140), seconds = 1, stop = poop.TARGETS }
	local hit = trajectory.predict("poop", shot).hit
	return hit ~= nil and hit.entity:is("destructible") and hit.entity.hurt_by.poop ~= nil
end

local function choose(gull: Entity): Entity?
	local food, distance = nearest(gull, { "fish", "chilli", "golden_feather" })
	if distance < (if gull.health < gull.max_health * HUNGRY then 700 else 200) then
		return food
	elseif round.siege == 0 then
		return (nearest(gull, "hall_block"))
	end
	return nearest(gull, "wreckable", is_fair_game) or nearest(gull, "hall_block")
end

return function(): Fields
	local gull = world.first("gull")
	-- A press needs a release before it.
	local may_press = world.tick % 2 == 0
	if gull == nil or round.phase ~= "playing" then
		return { confirm = round.phase == "title" and may_press }
	end
	if round.siege == nil and world.tick % LANDING_PERIOD >= LANDING_PERIOD - LANDING_TICKS and not gull.grounded then
		return { move = vec(0, 1) }
	end
	local target = choose(gull)
	local way = if target then target.pos - gull.pos else vector.zero
	local distance = vector.magnitude(way)
	local _, threat = nearest(gull, "missile")
	local is_in_reach = target ~= nil and target:is("wreckable") and distance < DASH_RANGE
	return {
		move = if gull.grounded then vec(math.sign(way.x), -1) elseif distance > 1 then way / distance else vec(1, 0),
		dash = may_press and gull.dashing == 0 and (threat < DODGE_RANGE or is_in_reach and gull.charges >= 1.5),
		poop = has_poop_target(gull),
	}
end
