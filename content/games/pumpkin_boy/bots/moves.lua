-- What a solution is made of. Each move looks at the world and returns this tick's input, so none needs a memory.
-- A spot is `vec(column, row)` on the level's map, counted from 0.
local moves = {}

local ARRIVED = 0.08

function moves.boy(): Entity
	return world.first("boy") :: Entity
end

function moves.spot(entity: Entity): vector
	return vec(entity.pos.x, entity.pos.z)
end

function moves.is_near(entity: Entity, spot: vector, within: number?): boolean
	return vector.magnitude(moves.spot(entity) - spot) < (within or ARRIVED)
end

-- Whether the lantern that is that many along in reading order is lit.
function moves.is_lit(number: number): boolean
	return world.all("lantern")[number].lit
end

-- A press needs a release before it.
function moves.tap(action: string): Fields
	return { [action] = world.tick % 6 == 0 }
end

local function steer(from: vector, to: vector, gain: number): Fields
	local way = (to - from) * gain
	return { move = way / math.max(1, vector.magnitude(way)) }
end

-- The end of the leg of a route that is nearest; at a corner, of the later leg.
local function next_spot(from: vector, route: { vector }): vector
	local goal, least = route[1], math.huge
	for leg = 2, #route do
		local start, span = route[leg - 1], route[leg] - route[leg - 1]
		local share = math.clamp(vector.dot(from - start, span) / vector.dot(span, span), 0, 1)
		local distance = vector.magnitude(start + span * share - from)
		if distance < least + 0.15 then
			goal, least = route[leg], math.min(least, distance)
		end
	end
	return goal
end

function moves.walk(route: { vector }): Fields
	local boy = moves.boy()
	if boy.crate then
		return moves.tap("grab")
	elseif boy.head.steered then
		return moves.tap("switch")
	end
	return steer(moves.spot(boy), next_spot(moves.spot(boy), route), 8)
end

function moves.roll(route: { vector }): Fields
	local head = moves.boy().head
	if not head.steered then
		return moves.tap("switch")
	end
	-- It steers from where it is about to be, which keeps it from overshooting.
	local ahead = moves.spot(head) + vec(head.vel.x, head.vel.z) * 0.15
	return steer(ahead, next_spot(ahead, route), 2.5)
end

-- Walks straight to the head and puts it on.
function moves.fetch(): Fields
	local boy = moves.boy()
	local head = moves.spot(boy.head)
	return if moves.is_near(boy, head, 0.7) then moves.tap("head") else moves.walk({ head })
end

-- Walks the route, takes hold of the crate from the `side` given, and hauls it along its own route.
function moves.haul(crate: Entity, route: { vector }, side: vector, crate_route: { vector }): Fields
	local boy, spot = moves.boy(), moves.spot(crate)
	if boy.crate then
		return if boy.crate == crate then steer(spot, next_spot(spot, crate_route), 8) else moves.tap("grab")
	end
	local grip = spot + side * 1.1
	if vector.magnitude(crate.vel) > 0.05 then
		return {}
	elseif moves.is_near(boy, grip) then
		return moves.tap("grab")
	end
	table.insert(route, grip)
	return moves.walk(route)
end

-- Walks the route, and throws from its end as soon as the line ends on the target, whose z is its height.
function moves.throw(route: { vector }, target: vector): Fields
	local boy = moves.boy()
	if not moves.is_near(boy, route[#route]) then
		return moves.walk(route)
	end
	local toward = vector.normalize(vec(target.x, target.y) - moves.spot(boy))
	if not boy.launch then
		return { throw = world.tick % 6 == 0 }
	end
	local hit = trajectory.predict("head", { pos = boy.head.pos, vel = boy.launch, seconds = 2 }).hit
	local is_on_target = hit ~= nil
		and hit.normal.y > 0.99
		and vector.magnitude(hit.pos - vec(target.x, target.z + boy.head.lift, target.y)) < 0.5
	return { throw = not is_on_target, move = toward }
end

-- A bot that starts the game, and plays each level by the solution under its id.
function moves.player(solutions: { [string]: (boy: Entity, head: Entity) -> Fields }): () -> Fields
	return function(): Fields
		local level = world.first("level")
		if level == nil then
			return if world.first("title") and world.count("std:scene_curtain") == 0 then moves.tap("ui_accept") else {}
		end
		local boy, solution = moves.boy(), solutions[level.level]
		local head: Entity = boy.head
		return if solution and not level.solved and not head.flying then solution(boy, head) else {}
	end
end

return moves
