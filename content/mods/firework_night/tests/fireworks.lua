local events = require("@std/events")

local PLAY = { start = "play" }

test("a rise of the warning level sends a crate, which comes to rest on the street", PLAY, function()
	emit("scored", data("gull_tastrophe:warning.csv")[1].score)
	local crate = world.first("firework_crate")
	step(600)
	expect_near(crate.pos.y, 624 - 32, 2)
	expect(crate.vel, vector.zero)
end)

test("a broken crate's five bursts score the mod's row once", PLAY, function()
	local scores = {}
	on("scored", function(points, row)
		table.insert(scores, if row.id == "finale" then points else nil)
	end)
	spawn("firework_crate", { pos = vec(600, 400) }):damage("poop")
	expect(world.count("rocket"), 5)
	step(160)
	expect({ events.count("finale") }, { 5, 0 })
	expect(scores, { 200 })
end)

test("rockets hunt an aircraft before anything else", PLAY, function()
	local helicopter = spawn("helicopter", { pos = vec(300, 200) })
	spawn("firework_crate", { pos = vec(600, 500) }):damage("dash")
	step(160)
	assert(helicopter.health <= kinds.helicopter.health - 4, `the helicopter still has {helicopter.health}`)
end)
