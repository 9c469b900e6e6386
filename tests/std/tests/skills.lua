local skills = require("@std/skills")

local used = {}

kind "zap" {
	is = { "skill" },
	effect = function()
		table.insert(used, world.tick)
	end,
}
kind "big_zap" { is = { "zap" } }
kind "rest" { is = { "skill" } }
kind "dummy" {}
kind "wizard" { is = { "skilled" }, skills = { "zap", "rest" } }

test("by default a skill waits a cooldown of one second before each use", function()
	spawn("wizard")
	step(180)
	expect(used, { 60, 120, 180 })
end)

test("delay, wind-up and cooldown follow each other", function()
	local begun = {}
	local function begin()
		table.insert(begun, world.tick)
	end
	skills.add(spawn("dummy"), "zap", { delay = 0.1, windup = 0.5, cooldown = 0.2, begin = begin })
	step(80)
	expect({ begun, used }, { { 6, 48 }, { 36, 78 } })
end)

test("casting and progress show the wind-up", function()
	local zap = skills.add(spawn("dummy"), "zap", { windup = 1 })
	for _, moment in { { 59, false, 0 }, { 60, true, 0 }, { 75, true, 0.25 }, { 120, false, 0 } } do
		step(moment[1] - world.tick)
		expect(zap.casting, moment[2])
		expect_near(zap:progress(), moment[3])
	end
end)

test("a condition that fails is tried again every tenth of a second", function()
	local function is_awake(_, owner)
		return owner.is_awake
	end
	local dummy = spawn("dummy")
	skills.add(dummy, "zap", { condition = is_awake })
	step(67)
	dummy.is_awake = true
	step(10)
	expect(used, { 72 })
end)

test("a skill with uses removes itself after that many", function()
	local dummy = spawn("dummy")
	skills.add(dummy, "zap", { uses = 2 })
	step(300)
	expect({ used, skills.of(dummy) }, { { 60, 120 }, {} })
end)

test("a skill follows its owner, and goes with it even in mid wind-up", function()
	local dummy = spawn("dummy", { vel = vec(60, 0) })
	local zap = skills.add(dummy, "zap", { windup = 0.5 })
	step(89)
	expect_near(zap.pos, vec(89, 0))
	dummy:remove()
	step(60)
	expect({ used, zap.alive }, { {}, false })
end)

test("a skill that removes its owner as it begins has no effect", function()
	local function begin(_, owner)
		owner:remove()
	end
	skills.add(spawn("dummy"), "zap", { begin = begin })
	skills.add(spawn("dummy"), "zap", { begin = begin, windup = 0.1 })
	step(120)
	expect(used, {})
end)

test("find and remove take in descendants, and remove alone takes all", function()
	local dummy = spawn("dummy")
	local rest, zap = skills.add(dummy, "rest"), skills.add(dummy, "big_zap")
	expect(skills.find(dummy, "zap"), zap)
	skills.remove(dummy, "zap")
	expect(skills.of(dummy), { rest })
	skills.remove(dummy)
	expect(skills.find(dummy, "rest"), nil)
end)

test("a new list keeps the timers of shared skills, and skills that were added", function()
	local wizard = spawn("wizard")
	local added = skills.add(wizard, "rest")
	step(30)
	skills.set(wizard, { "big_zap", "zap" })
	step(60)
	expect(used, { 60, 90 })
	expect({ skills.find(wizard, "rest"), #skills.of(wizard) }, { added, 3 })
end)

test("a list given at the spawn wins over the kind's, and a reload keeps it", function()
	local wizard = spawn("wizard", { skills = { "zap", "zap" } })
	emit("reloaded")
	step(60)
	expect({ used, #skills.of(wizard) }, { { 60, 60 }, 2 })
end)

test("a kind that is no skill is refused, and nothing is left of it", function()
	expect(pcall(skills.add, spawn("wizard"), "dummy"), false)
	expect(world.count("dummy"), 0)
end)
