-- How the town answers the warning level: each row of warning.csv says how many of what are out.
local round = require("./round")
local town = require("./town")
local warning = require("@std/warning")

-- What holds before the first level.
local CALM = { strollers = 6, cars = 2, traffic = "car" }
-- Seconds between one arrival and the next.
local VISITOR_SECONDS, CAR_SECONDS, DRONE_SECONDS, HELICOPTER_SECONDS = 3, 4, 5, 14
local ARRIVAL_HEIGHT = 120
local MUSIC = { volume = 0.5 }

local response = {}

local function orders(): any
	return warning.row() or CALM
end

-- The number in a column of the present level's row.
function response.wanted(column: string): number
	return orders()[column] or 0
end

function response.officer_skills(): { string }
	local names: string? = orders().officer_skills
	return if names then string.split(names, " ") else {}
end

-- Most people come out of doors, but a few walk in, so that a levelled district is not left empty.
local function send_visitor(name: string, column: string)
	local x = town.offstage()
	if x > 0 and x < town.WIDTH and world.count(name) < response.wanted(column) then
		spawn(name, { pos = vec(x, town.GROUND - kinds[name].height / 2), facing = math.sign(camera.pos.x - x) })
	end
end

local function send_car()
	local road, x, name = world.first("road"), town.offstage(), cell.kind(orders(), "traffic")
	local driving = 0
	for _, car in world.all(name) do
		driving += if car.speed > 0 then 1 else 0
	end
	if road and math.abs(x - road.pos.x) < road.size.x / 2 and driving < response.wanted("cars") then
		spawn(name, { pos = vec(x, town.GROUND - kinds[name].shape.size.y / 2), facing = math.sign(camera.pos.x - x) })
	end
end

local function send_aircraft(name: string, column: string)
	if round.phase == "playing" and world.count(name) < response.wanted(column) then
		spawn(name, { pos = vec(town.offstage(), ARRIVAL_HEIGHT) })
	end
end

on("round_began", function()
	sound.music("sound/music_promenade.ogg", MUSIC)
	world.every(VISITOR_SECONDS, send_visitor, "stroller", "strollers")
	world.every(VISITOR_SECONDS, send_visitor, "angry_local", "locals")
	world.every(CAR_SECONDS, send_car)
	world.every(DRONE_SECONDS, send_aircraft, "drone", "drones")
	world.every(HELICOPTER_SECONDS, send_aircraft, "helicopter", "helicopters")
end)

on("warning_raised", function(_: number, row: any)
	if row.music then
		sound.music(cell.path(row, "music"), MUSIC)
	end
	send_aircraft("drone", "drones")
	send_aircraft("helicopter", "helicopters")
end)

return response
