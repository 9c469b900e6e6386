-- The line that shows a throw's flight, and the marker where it ends.
local aiming = {}

local SECONDS, TICKS_PER_BEAD = 1.7, 4
local LINE = "#ffe9a0"

function aiming.flight(boy: Entity): Flight
	return trajectory.predict("head", { pos = boy.head.pos, vel = boy.launch, seconds = SECONDS })
end

local function draw_marker(hit: Hit, radius: number)
	local spot, ring = hit.pos - hit.normal * (radius - 0.06), {}
	local across = vector.normalize(vector.cross(hit.normal, vec(0.48, 0.6, 0.64)))
	local along, size = vector.cross(hit.normal, across), 0.45 + 0.04 * math.sin(world.time * 9)
	for step = 0, 20 do
		local turn = step / 10 * math.pi
		table.insert(ring, spot + (across * math.cos(turn) + along * math.sin(turn)) * size)
	end
	draw.path(ring, { color = LINE, width = 0.07 })
	draw.shape(circle(radius), hit.pos, { color = "#ff9a3c", alpha = 0.45, glow = 1, shadow = false })
end

on("draw", function()
	local boy = world.first("boy")
	if not (boy and boy.launch) then
		return
	end
	local flight = aiming.flight(boy)
	if #flight.points > 1 then
		draw.path(flight.points, { color = LINE, width = 0.04, alpha = 0.7 })
	end
	-- The beads hop along the line, which is a flicker of a kind.
	local first = if draw.flashes() > 0 then world.tick // 3 % TICKS_PER_BEAD + 1 else 1
	for tick = first, #flight.points, TICKS_PER_BEAD do
		draw.circle(flight.points[tick], 0.07, { color = LINE })
	end
	if flight.hit then
		draw_marker(flight.hit, boy.head.lift)
	end
end)

return aiming
