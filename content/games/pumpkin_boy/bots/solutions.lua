-- How to solve each level: the first thing that is still to do, judged from the world alone.
local moves = require("./moves")

local fetch, haul, is_lit, is_near = moves.fetch, moves.haul, moves.is_lit, moves.is_near
local roll, throw, walk = moves.roll, moves.throw, moves.walk
local SOUTH, WEST = vec(0, 1), vec(-1, 0)

local solutions = {}

local function is_placed(crate: Entity, spot: vector): boolean
	return is_near(crate, spot, 0.15)
end

function solutions.hill(): Fields
	if not is_lit(2) then
		return walk { vec(5, 7), vec(5, 5), vec(1.8, 5) }
	elseif not is_lit(3) then
		return walk { vec(10.3, 5.8) }
	end
	return walk { vec(10.3, 5.8), vec(8.6, 5.2), vec(8.6, 1.8), vec(6, 1.8), vec(6, 0) }
end

function solutions.gap(boy: Entity, head: Entity): Fields
	if not is_lit(2) then
		return walk { vec(7.3, 6) }
	elseif boy.pos.z > 2.7 and head.pos.z > 4 then
		if boy.wearing then
			return if is_near(boy, vec(2.5, 6)) then moves.tap("head") else walk { vec(2.5, 6) }
		end
		return walk { vec(2.5, 2.5) }
	elseif not boy.wearing then
		return if head.pos.z > 3.2 then roll { vec(2, 6), vec(2.5, 5), vec(2.5, 2.8) } else fetch()
	end
	return walk { if is_lit(1) then vec(5, 0) else vec(7.3, 2) }
end

function solutions.burrow(boy: Entity, head: Entity): Fields
	if boy.pos.z > 3 then
		if not is_near(head, vec(5, 3), 0.3) then
			return roll { vec(6, 8.5), vec(4, 7.2), vec(4, 5), vec(1.8, 5), vec(1.8, 3), vec(5, 3) }
		end
		return walk { vec(6, 8), vec(9, 7), vec(9, 2) }
	elseif not boy.wearing then
		return if head.pos.x < 8.5 then roll { vec(5, 3), vec(5, 1), vec(9, 1) } else fetch()
	end
	return walk { vec(9, 0) }
end

function solutions.weight(): Fields
	local nook, loose = table.unpack(world.all("crate"))
	if not is_placed(loose, vec(2, 4)) then
		return haul(loose, { vec(5, 7), vec(2, 7.5) }, SOUTH, { vec(2, 4) })
	elseif not is_placed(nook, vec(9, 6)) then
		return haul(nook, { vec(2, 5.2), vec(9, 5.2) }, SOUTH, { vec(9, 6) })
	elseif not is_lit(1) then
		return walk { vec(9, 7.2), vec(5, 7.2), vec(5, 1), vec(6.3, 1) }
	end
	return walk { vec(5, 0) }
end

function solutions.edge(boy: Entity): Fields
	local crate = world.first("crate") :: Entity
	if not is_lit(2) then
		return walk { vec(8, 8), vec(3, 10), vec(0.5, 10), vec(0.5, 5.8) }
	elseif crate.pos.y > 1 then
		return if crate.pos.x > 3.7 then walk { moves.spot(boy) } else haul(crate, {}, WEST, { vec(4, 6) })
	elseif not is_near(crate, vec(8, 3), 0.3) then
		return haul(crate, { vec(3, 7.2), vec(4.5, 8) }, SOUTH, { vec(5, 5.5), vec(8, 5), vec(8, 3) })
	elseif boy.crate == nil and crate.pos.y > -0.45 then
		return {}
	elseif not is_lit(1) then
		return walk { vec(8, 5), vec(8, 1.5), vec(6.7, 1) }
	end
	return walk { vec(8, 0) }
end

function solutions.throw(boy: Entity, head: Entity): Fields
	if boy.wearing then
		if not is_lit(1) then
			return throw({ vec(2, 6.5) }, vec(2, 2.3, 2))
		end
		return if is_lit(2) then walk { vec(6, 3), vec(6, 0) } else throw({ vec(8.5, 5) }, vec(13, 5, 0))
	elseif head.pos.y > 1 then
		return roll { if is_lit(1) then vec(2, 4.5) else vec(1.6, 1.6) }
	elseif head.pos.x > 9.5 then
		return roll { if is_lit(2) then vec(13, 8) else vec(13.4, 4.4) }
	end
	return fetch()
end

function solutions.apart(boy: Entity, head: Entity): Fields
	local crate = world.first("crate") :: Entity
	if boy.pos.z > 6.2 and boy.pos.x < 7 and not is_placed(crate, vec(10, 3)) then
		if boy.wearing then
			return throw({ vec(4.5, 10) }, vec(1, 7.6, 1))
		elseif not is_lit(2) then
			return roll { vec(1.3, 6.5) }
		end
		return if is_near(head, vec(1, 7), 0.3)
			then walk { vec(4.5, 10), vec(6, 8.5), vec(6, 6) }
			else roll { vec(1, 7) }
	elseif not is_placed(crate, vec(10, 3)) then
		return haul(crate, { vec(6, 6), vec(9, 6) }, SOUTH, { vec(10, 3) })
	elseif boy.crate then
		return moves.tap("grab")
	elseif not boy.wearing then
		return if head.pos.x < 5.5 then roll { vec(1, 7), vec(1, 3.6), vec(6, 3.6) } else fetch()
	end
	return if is_lit(1) then walk { vec(6, 0) } else walk { vec(7, 3.8), vec(6, 3.2), vec(6, 1), vec(3.7, 1) }
end

function solutions.hallows(boy: Entity, head: Entity): Fields
	local crate = world.first("crate") :: Entity
	if not is_lit(3) then
		return walk { vec(1.7, 9.4) }
	elseif not is_near(crate, vec(4, 7), 0.3) then
		if boy.wearing then
			return if is_near(boy, vec(2.5, 11)) then moves.tap("head") else walk { vec(2.5, 11) }
		end
		local way_out = { vec(8.1, 10), vec(8.1, 12.4), vec(4.5, 12.4), vec(4, 9), vec(4, 7) }
		return haul(crate, { vec(2.5, 11), vec(6, 13), vec(8.1, 13) }, SOUTH, way_out)
	elseif not boy.wearing and head.pos.z > 8 then
		return fetch()
	elseif boy.pos.z > 2.2 then
		if boy.wearing then
			return throw({ vec(3, 11), vec(4, 9), vec(4, 5), vec(6.8, 5) }, vec(11, 5, 0))
		elseif not is_lit(2) then
			return roll { vec(12.4, 4.4) }
		end
		return if is_near(head, vec(12, 5), 0.3)
			then walk { vec(7, 5), vec(4, 4.5), vec(4, 1.5) }
			else roll { vec(12, 5) }
	elseif not boy.wearing then
		return if head.pos.x > 5 then roll { vec(12, 5), vec(12, 1), vec(4.5, 1) } else fetch()
	end
	return walk { if is_lit(1) then vec(4, 0) else vec(2.7, 1.6) }
end

return solutions
