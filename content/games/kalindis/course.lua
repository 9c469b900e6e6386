-- Lays the course of course.toml in batches just above the view, and clears what the wave has covered.
local places = require("./places")

local AHEAD, BURIED = 200, 400

-- `top` is the last star, and `laid` holds what is still to be cleared.
local course = { batch = 0, top = vec(0, 0), laid = {} :: { Entity } }

local function lay(row: Fields, pos: vector)
	table.insert(course.laid, spawn(cell.kind(row, "kind"), { pos = pos, batch = course.batch }))
end

local function how_many(extra: Fields, counter: number): number
	local age = course.batch - (extra.from_batch or 1) + 1
	if age < 1 or (extra.counters and not table.find(extra.counters, counter)) then
		return 0
	end
	-- A fraction is a chance of one more, so that the density grows without steps.
	return if extra.crowding then math.floor(extra.crowding * math.sqrt(age) + math.random()) else 1
end

function course.lay_batch()
	local plan = data("course.toml")
	local stars, route = plan.stars, { course.top }
	course.batch += 1
	local rise = stars.rise + (if course.batch % stars.long_every == 0 then stars.long_rise else 0)
	for _ = 1, stars.count do
		course.top = vec(math.random(-stars.spread, stars.spread), course.top.y - rise)
		table.insert(route, course.top)
		lay(stars, course.top)
	end
	local counter = (course.batch - 1) % plan.cycle + 1
	for _, extra in plan.extras do
		local first_gap = math.random(stars.count)
		for index = 1, how_many(extra, counter) do
			local gap = math.min(extra.gap or (first_gap + index) % stars.count + 1, stars.count)
			lay(extra, places[extra.place](route[gap], route[gap + 1]))
		end
	end
	emit("batch_laid", course.batch, route)
end

local function lay_ahead()
	while course.top.y > camera.pos.y - world.view.y / 2 - AHEAD do
		course.lay_batch()
	end
end

local function clear_below(depth: number)
	for index = #course.laid, 1, -1 do
		local entity = course.laid[index]
		if not entity.alive or entity.pos.y > depth then
			entity:remove()
			table.remove(course.laid, index)
		end
	end
end

on("start", lay_ahead)

on("tick", function()
	lay_ahead()
	local wave = world.first("wave")
	if wave then
		clear_below(wave.pos.y + BURIED)
	end
end)

on("check", function()
	for _, extra in data("course.toml").extras do
		cell.kind(extra, "kind")
		if places[extra.place] == nil then
			cell.fail(extra, "place", `places.lua has no place named "{extra.place}"`)
		end
	end
end)

return course
