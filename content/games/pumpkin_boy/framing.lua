-- The camera: it keeps the boy and his head in the picture, and fades what stands before them.
local framing = {}

local OFFSET, LAG = vec(0, 11.5, 10.5), 0.3
-- How far the view leans from the two of them toward the middle of the level.
local TOWARD_MIDDLE = 0.5
-- The largest level that shows at full size.
local ROOM = vec(14, 0, 12)
-- The share of the view, from its middle, within which both must stay.
local SAFE = 0.68
local FADED, FADE_PER_SECOND = 0.4, 4

local faded: { [Entity]: boolean } = {}

local function subjects(): { vector }
	local points = {}
	for _, part in world.all({ "boy", "head" }) do
		table.insert(points, part.pos)
	end
	return points
end

local function focus(size: vector): vector
	local points, middle = subjects(), (size - vec(1, 0, 1)) / 2
	local between = if #points > 0 then (points[1] + points[#points]) / 2 else middle
	return vector.lerp(between, middle, TOWARD_MIDDLE) + vec(0, 0.4, -0.4)
end

-- The closest zoom that suits the level and has both in the safe part of the view.
local function closest_zoom(size: vector): number
	local back, usual = vector.normalize(camera.offset), vector.magnitude(camera.offset)
	local right = vector.normalize(vector.cross(vec(0, 1, 0), back))
	local up, slope = vector.cross(back, right), math.tan(camera.fov / 2) * SAFE
	local distance = usual * math.max(1, size.x / ROOM.x, (size.z + size.y) / ROOM.z)
	for _, pos in subjects() do
		local offset = pos - camera.pos
		local across = math.abs(vector.dot(offset, right)) * world.view.y / world.view.x
		local aside = math.max(across, math.abs(vector.dot(offset, up)))
		distance = math.max(distance, aside / slope + vector.dot(offset, back))
	end
	return usual / distance
end

local function fade_blockers(dt: number)
	local eye, blocking = camera.pos + camera.offset / camera.zoom, {}
	for _, pos in subjects() do
		local hit = world.ray(pos + vec(0, 0.15, 0), eye, "blocker")
		if hit then
			blocking[hit.entity], faded[hit.entity] = true, true
		end
	end
	for blocker in faded do
		local change = FADE_PER_SECOND * dt * (if blocking[blocker] then -1 else 1)
		blocker.alpha = math.clamp(blocker.alpha + change, FADED, 1)
		if blocker.alpha == 1 then
			faded[blocker] = nil
		end
	end
end

function framing.snap(size: vector)
	table.clear(faded)
	camera.pos, camera.offset = focus(size), OFFSET
	camera.zoom = closest_zoom(size)
end

function framing.follow(size: vector, dt: number)
	local share = 1 - math.exp(-dt / LAG)
	camera.pos = vector.lerp(camera.pos, focus(size), share)
	-- It draws back at once and closes in gently, so that no throw outruns it.
	local zoom = closest_zoom(size)
	camera.zoom = math.min(zoom, math.lerp(camera.zoom, zoom, share))
	fade_blockers(dt)
end

return framing
