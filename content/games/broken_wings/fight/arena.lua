-- The sky in which the fight takes place, and the sums that its skills share.
local arena = {}

local MARGIN = vec(28, 28)

-- The nearest point that is well inside the view.
function arena.clamp(pos: vector): vector
	return vector.clamp(pos, MARGIN, world.view - MARGIN)
end

function arena.heading(angle: number): vector
	return vec(math.cos(angle), math.sin(angle))
end

function arena.angle_of(direction: vector): number
	return math.atan2(direction.y, direction.x)
end

-- The shorter turn from one angle to another.
function arena.turn(from: number, to: number): number
	return (to - from + math.pi) % (2 * math.pi) - math.pi
end

-- Where the hero is, or once they have fallen, the middle.
function arena.hero_pos(): vector
	local flyer = world.first("flyer")
	return if flyer then flyer.pos else world.view / 2
end

function arena.angle_to_hero(from: vector): number
	return arena.angle_of(arena.hero_pos() - from)
end

return arena
