local events = require("@std/events")

kind "scoring_gem" {}
kind "scoring_ruby" { is = { "scoring_gem" } }
kind "scoring_stone" {}

local function start()
	local scores = {}
	on("scored", function(points)
		table.insert(scores, points)
	end)
	events.start("scoring.csv")
	return scores
end

local function times(count, event)
	for _ = 1, count do
		emit(event)
	end
end

test("a normal event scores each time", function()
	local scores = start()
	times(2, "bell")
	expect(scores, { 10, 10 })
end)

test("a row with a kind scores only for that kind and its descendants", function()
	local scores = start()
	emit("picked", spawn("scoring_ruby"))
	emit("picked", spawn("scoring_stone"))
	emit("picked", 4)
	emit("picked")
	expect(scores, { 7 })
end)

test("a count scores on every Nth time", function()
	local scores = start()
	times(2, "lap")
	expect(scores, {})
	times(5, "lap")
	expect(scores, { 100, 100 })
	expect({ events.count("lap") }, { 7, 1 })
end)

test("a combo holds its scores until its event, then scores their sum once", function()
	local scores = start()
	times(3, "flip")
	step(200)
	expect(scores, {})
	expect({ events.held()[1].points, events.held()[1].chain }, { 15, 3 })
	times(2, "touched_down")
	expect(scores, { 15 })
	expect(events.held(), {})
end)

test("a combo's pause counts from its latest link, and its bonus grows", function()
	local scores = start()
	for _ = 1, 3 do
		emit("hit")
		step(29)
	end
	expect(scores, {})
	step(1)
	expect(scores, { 10 + 12 + 14 })
end)

test("a lost combo scores nothing", function()
	local scores = start()
	times(2, "flip")
	emit("crashed")
	emit("touched_down")
	expect(scores, {})
end)

test("an edited table applies at once and keeps the counts", function()
	local scores, rows = start(), data("scoring.csv")
	times(2, "lap")
	rows[3].score, rows[3].count = 500, 4
	table.insert(rows, 1, { id = "horn", type = "normal", score = 1 })
	emit("reloaded")
	emit("horn")
	emit("lap")
	expect(scores, { 1 })
	emit("lap")
	expect(scores, { 1, 500 })
end)

test("a deleted combo scores what it held, and then no more", function()
	local scores = start()
	times(2, "flip")
	table.remove(data("scoring.csv"), 4)
	emit("reloaded")
	emit("flip")
	emit("touched_down")
	expect(scores, { 10 })
end)

test("nothing scores after a stop", function()
	local scores = start()
	events.stop()
	emit("bell")
	expect(scores, {})
end)

test("a wrong row is refused with its cause", function()
	local rows = data("scoring.csv")
	for cause, row in
		{
			["normal, count or combo"] = { id = "a", type = "sum", score = 1 },
			["score must be a number"] = { id = "a", type = "normal", score = "ten" },
			["a whole number"] = { id = "a", type = "count", score = 1, count = 0 },
			["ends_on or pause"] = { id = "a", type = "combo", score = 1 },
			["already a row"] = { id = "bell", type = "normal", score = 1 },
			["cannot score on"] = { id = "scored", type = "normal", score = 1 },
		}
	do
		rows[6] = row
		local passed, message = pcall(events.check, "scoring.csv")
		assert(not passed and string.find(tostring(message), cause, 1, true), `{cause}: {message}`)
	end
end)
