-- The game's bot, taught the two new levels.
local moves = require("@pumpkin_boy/bots/moves")
local solutions: Fields = table.clone(require("@pumpkin_boy/bots/solutions"))

function solutions.hollow(boy: Entity): Fields
	if not moves.is_lit(2) then
		return moves.walk { vec(5, 7), vec(2, 6.2), vec(2, 3), vec(0.8, 3) }
	elseif not moves.is_lit(1) then
		return moves.walk { vec(1, 3), vec(6, 3.2), vec(6, 0.8), vec(6.4, 0.4) }
	end
	return moves.walk { if boy.grounded then vec(4, 0) else vec(6, 0.8) }
end

function solutions.skip(boy: Entity, head: Entity): Fields
	if boy.pos.z < 1.2 then
		if boy.wearing then
			return moves.walk { vec(2, 0) }
		end
		return if head.pos.x > 3.5
			then moves.roll { vec(15, 4), vec(13, 3.4), vec(13, 0), vec(3, 0) }
			else moves.fetch()
	elseif boy.wearing then
		return moves.throw({ vec(3.8, 4) }, vec(9.3, 4, 0))
	elseif math.abs(head.vel.y) > 0.1 or head.pos.y > 1.5 then
		return {}
	elseif head.pos.x < 5 then
		return moves.fetch()
	elseif not moves.is_lit(1) then
		return moves.roll { vec(15.4, 3.5) }
	end
	return if moves.is_near(head, vec(15, 4), 0.3)
		then moves.walk { vec(4, 4), vec(2, 3.4), vec(2, 1) }
		else moves.roll { vec(15, 4) }
end

return moves.player(solutions)
