-- What the tests share.
local course = require("../../course")

local rig = {}

-- Takes the course away and lays no more of it. Returns the jellyfish.
function rig.empty_sea()
	for _, entity in course.laid do
		entity:remove()
	end
	course.top = vec(0, -1e6)
	return world.first("jellyfish")
end

-- Pulls for a tick, and lets go in the next.
function rig.jump(pull)
	step(1, { drag = pull })
	step(1)
end

function rig.step_until(holds, most_ticks)
	for _ = 1, most_ticks or 300 do
		if holds() then
			return
		end
		step(1)
	end
	error("it never happened", 2)
end

function rig.step_until_state(jellyfish, state)
	rig.step_until(function()
		return jellyfish.machine:is(state)
	end)
end

return rig
