-- What the tests share.
local scenes = require("@std/scenes")

local rig = { NORTH = vec(0, -1), SOUTH = vec(0, 1), EAST = vec(1, 0), WEST = vec(-1, 0) }

-- Plays a map as one more level, lets it settle, and returns the boy and his head.
function rig.play(map)
	table.insert(data("levels.toml").levels, { id = "trial", name = "Trial", map = map })
	scenes.go("level", { level = "trial" }, { style = "cut" })
	step(10)
	return world.first("boy"), world.first("head")
end

function rig.tap(action)
	step(1, { [action] = true })
	step(1)
end

function rig.step_until(holds, actions)
	for _ = 1, 600 do
		if holds() then
			return
		end
		step(1, actions)
	end
	error("it never happened", 2)
end

function rig.face(boy, way)
	boy.heading = math.atan2(way.x, way.y)
end

return rig
