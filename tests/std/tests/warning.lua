local warning = require("@std/warning")

local function start()
	local heard = {}
	warning.start("thresholds.csv")
	on("warning_raised", function(level, row)
		table.insert(heard, `{level} {row.name}`)
	end)
	return heard
end

test("the level rises on reaching a threshold, and is announced once", function()
	local heard = start()
	emit("scored", 99)
	expect(warning.level(), 0)
	emit("scored", 1)
	emit("scored", 75)
	expect(heard, { "1 low" })
	expect_near(warning.progress(), 0.5)
end)

test("one score that crosses several thresholds announces each in order", function()
	local heard = start()
	emit("scored", 5000)
	expect(heard, { "1 low", "2 middle", "3 high" })
	expect(warning.progress(), 1)
end)

test("levels stay in order when a listener scores", function()
	on("warning_raised", function()
		emit("scored", 150)
	end)
	local heard = start()
	emit("scored", 100)
	expect(heard, { "1 low", "2 middle" })
	expect(warning.score(), 400)
end)

test("lost points do not lower the level or announce it again", function()
	local heard = start()
	for _, points in { 100, -60, 60 } do
		emit("scored", points)
		expect(warning.level(), 1)
	end
	expect(heard, { "1 low" })
end)

test("a threshold edited to below the score is announced at once", function()
	local heard = start()
	emit("scored", 50)
	data("thresholds.csv")[1].score = 40
	emit("reloaded")
	expect(heard, { "1 low" })
end)

test("thresholds must ascend", function()
	data("thresholds.csv")[2].score = 100
	expect(pcall(warning.check, "thresholds.csv"), false)
end)
