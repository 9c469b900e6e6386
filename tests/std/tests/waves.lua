local waves = require("@std/waves")

local heard = {}

kind "drone" {
	speed = 1,
	spawned = function(self)
		table.insert(heard, `{world.tick}: drone {self.pos.x}`)
	end,
}

kind "flare" { lifetime = 1 }

on("wave_started", function(number)
	table.insert(heard, `{world.tick}: wave {number}`)
end)

on("waves_cleared", function()
	table.insert(heard, `{world.tick}: cleared`)
end)

test("unordered rows in any letter case spawn on their ticks, and each wave a tick after the last is gone", function()
	waves.start("waves.csv")
	step(100)
	expect(heard, {
		"0: wave 1",
		"0: drone 1",
		"10: drone 2",
		"10: drone 3",
		"21: wave 2",
		"25: drone 4",
		"28: wave 10",
		"28: drone 5",
		"32: cleared",
	})
end)

test("ticks count from the call, wherever in a tick it is made", function()
	world.after(0.5, waves.start, "waves.csv")
	step(40)
	expect(heard, { "30: wave 1", "30: drone 1", "40: drone 2", "40: drone 3" })
end)

test("a wave whose entities are gone still waits for its later rows", function()
	waves.start("waves.csv")
	world.first("drone"):remove()
	step(16)
	expect(heard, { "0: wave 1", "0: drone 1", "10: drone 2", "10: drone 3", "16: wave 2" })
end)

test("a wave ends a tick after a timer removes its last entity", function()
	waves.start("waves.csv")
	world.first("drone"):after(0.3, "remove")
	step(19)
	expect(heard[#heard], "19: wave 2")
end)

test("an entity that no row spawned does not hold a wave up", function()
	spawn("drone")
	waves.start("waves.csv")
	step(32)
	expect(heard[#heard], "32: cleared")
end)

test("a row gives position, angle, target, text and further columns", function()
	waves.start("wave_fields.csv")
	local drone = world.first("drone")
	expect({ drone.pos, drone.target, drone.text }, { vec(100, 200), vec(300, 400), "Hello, there" })
	expect({ drone.speed, drone.isBoss }, { 80, true })
	expect_near(drone.angle, math.pi / 2, 1e-6)
	expect({ world.first("flare").text, world.first("flare").angle }, { "42", 2 })
end)

test("a short row leaves the kind's own fields", function()
	waves.start("wave_fields.csv")
	local drone = world.all("drone")[2]
	expect({ drone.pos, drone.angle, drone.speed }, { vec(0, 0), 0, 1 })
	expect(drone.target, nil)
end)

test("lifespan is in ticks, and 0 or empty is the kind's own", function()
	waves.start("wave_fields.csv")
	for _, pair in { { 6, 3 }, { 7, 2 }, { 59, 2 }, { 60, 0 } } do
		step(pair[1] - world.tick)
		expect(world.count("flare"), pair[2])
	end
end)

test("a table can start at a later wave, and current follows it", function()
	expect(waves.current(), nil)
	waves.start("waves.csv", 2)
	expect({ waves.current() }, { 2, 10 })
	step(11)
	expect(heard, { "0: wave 2", "4: drone 4", "7: wave 10", "7: drone 5", "11: cleared" })
	expect(waves.current(), nil)
end)

test("stopping one table leaves its entities and the other tables", function()
	waves.start("wave_fields.csv")
	waves.start("waves.csv")
	waves.stop("wave_fields.csv")
	step(10)
	expect(world.count("flare"), 2)
	expect(heard[#heard], "10: drone 3")
end)

test("a handler can stop the waves before their first row", function()
	on("wave_started", function()
		waves.stop()
	end)
	waves.start("waves.csv")
	step(40)
	expect(heard, { "0: wave 1" })
end)

test("a table can start again when it is cleared", function()
	on("waves_cleared", function()
		waves.start("waves.csv", 10)
	end)
	waves.start("waves.csv", 10)
	step(4)
	expect(heard, { "0: wave 10", "0: drone 5", "4: cleared", "4: wave 10", "4: drone 5" })
end)

test("an edit applies to the rows still to come, and repeats none", function()
	waves.start("waves.csv")
	step(5)
	data("waves.csv")[3].tickNo = 7
	emit("reloaded")
	step(5)
	expect(heard, { "0: wave 1", "0: drone 1", "7: drone 2", "10: drone 3" })
end)

test("a misspelt kind in a later wave is refused at the start, with its line", function()
	local is_fine, message = pcall(waves.start, "wave_mistake.csv")
	expect({ is_fine, heard }, { false, {} })
	assert(string.find(tostring(message), "wave_mistake.csv:3", 1, true), tostring(message))
end)
