-- Which moves the boy may make while he holds a crate.
local hauling = {}

-- His lower half, a little slimmer than he is, and how far up or down one stride may take it.
local LEGS, LEGS_LIFT, STEP = circle(0.28), 0.3, vec(0, 0.12, 0)

local function ground_height(feet: vector): number?
	local legs = feet + vec(0, LEGS_LIFT, 0)
	local hit = world.sweep(LEGS, legs + STEP, legs - STEP, { solid = true })
	return hit and hit.pos.y
end

-- The crate rises and sinks with him, so the slope that he is about to walk counts. He will not back over a ledge.
local function is_clear(boy: Entity, stride: vector): boolean
	local here, there = ground_height(boy:feet()), ground_height(boy:feet() + stride)
	if here == nil or there == nil then
		return false
	end
	local wall = world.sweep(boy.shape, boy.pos, boy.pos + stride, { kind = "obstacle", ignore = boy.crate })
	local is_stopped = wall ~= nil and wall.entity.solid and wall.normal.y < 0.6
	return not is_stopped and boy.crate:fits(boy.crate.pos + stride + vec(0, there - here, 0))
end

-- The stride, or the part of it that runs along a wall, or nothing.
function hauling.allow(boy: Entity, stride: vector): vector
	for _, part in { stride, stride * vec(1, 0, 0), stride * vec(0, 0, 1) } do
		if part ~= vector.zero and is_clear(boy, part) then
			return part
		end
	end
	return vector.zero
end

return hauling
