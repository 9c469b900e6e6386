local skills = require("@std/skills")
local waves = require("@std/waves")

local FIGHT = { start = "fight" }

local function empty_sky()
	waves.stop()
	return world.first("flyer")
end

local function strike(flyer)
	spawn("orb", { pos = flyer.pos })
	step(2)
end

test("the hero flies one way while shooting another", FIGHT, function()
	local flyer = empty_sky()
	local from = flyer.pos
	step(30, { move = vec(-1, 0), aim = vec(0, -1) })
	expect_near(flyer.pos, from - vec(flyer.speed / 2, 0))
	expect_near(vector.normalize(world.first("feather").vel), vec(0, -1))
end)

test("the mouse aims at the pointer", FIGHT, function()
	local flyer = empty_sky()
	step(1, { fire = true, pointer = flyer.pos + vec(300, -400) })
	expect_near(vector.normalize(world.first("feather").vel), vec(0.6, -0.8))
end)

test("the hero cannot leave the sky", FIGHT, function()
	local flyer = empty_sky()
	step(200, { move = vec(1, 1) })
	assert(flyer.pos.x < world.view.x and flyer.pos.y < world.view.y, "the hero is in view")
end)

test("a blow costs one heart, and the next moments are safe", FIGHT, function()
	local flyer = empty_sky()
	strike(flyer)
	strike(flyer)
	expect(flyer.health, flyer.max_health - 1)
end)

test("harm that lingers hurts again when the safe moments end", FIGHT, function()
	local flyer = empty_sky()
	spawn("blade", { pos = flyer.pos })
	step(flyer.mercy_seconds * 60 + 5)
	expect(flyer.health, flyer.max_health - 2)
end)

test("there are ten waves or more, five sorts of enemy or more, and a taunt in each wave", function()
	local taunted, sorts, last = {}, {}, 0
	for _, row in data("waves.csv") do
		local name = cell.kind(row, "type")
		last = math.max(last, row.waveNo)
		taunted[row.waveNo] = taunted[row.waveNo] or row.type == "MESSAGE"
		if kinds[name].skills and not table.find(sorts, name) then
			table.insert(sorts, name)
		end
	end
	assert(last >= 10 and #sorts >= 5, `{last} waves of {#sorts} sorts`)
	assert(table.find(sorts, "broken_wings:spinner"), "a spinner is among them")
	expect(taunted, table.create(last, true))
end)

test("an enemy without its skills does nothing", FIGHT, function()
	empty_sky()
	for _, name in { "wisp", "watcher", "spinner", "charger", "weeper", "splitter", "splitling", "boss" } do
		local enemy = spawn(name, { pos = vec(200, 200), target = vec(600, 200) })
		skills.remove(enemy)
		step(240)
		expect(enemy.pos, vec(200, 200))
		expect(world.count("harm"), 1)
		enemy:remove()
	end
end)

test("a spinner loses its blade with the skill", FIGHT, function()
	empty_sky()
	local spinner = spawn("spinner", { pos = vec(200, 200) })
	step(90)
	expect(world.count("blade"), 1)
	skills.remove(spinner, "whirl")
	step(1)
	expect(world.count("blade"), 0)
end)

test("a wounded watcher learns to throw shards, and a wounded splitter bursts", FIGHT, function()
	empty_sky()
	local watcher, splitter = spawn("watcher", { pos = vec(200, 200) }), spawn("splitter", { pos = vec(900, 200) })
	watcher:hurt(watcher.health - 1)
	splitter:hurt(splitter.health - 1)
	step(10)
	assert(skills.find(watcher, "shard_fan"), "the watcher has learned")
	expect(splitter.alive, false)
	expect(world.count("splitling"), 5)
end)

test("a circle of dread warns before it strikes", FIGHT, function()
	local flyer = empty_sky()
	skills.add(world.first("fight"), "dread", { delay = 0, uses = 1 })
	step(70)
	expect({ world.count("warning"), flyer.health }, { 3, flyer.max_health })
	step(10)
	expect({ world.count("warning"), flyer.health }, { 0, flyer.max_health - 1 })
end)

test("the eye beams sweep over a hero who stays put", { start = "fight boss" }, function()
	local flyer, boss = world.first("flyer"), world.first("boss")
	skills.remove(boss)
	boss.pos = boss.target
	skills.add(boss, "eye_beams", { delay = 0 })
	step(80)
	expect({ world.count("beam"), flyer.health }, { 2, flyer.max_health })
	step(170)
	expect({ world.count("beam"), flyer.health }, { 0, flyer.max_health - 1 })
end)

test("the second jump doubles the feathers", { start = "fight double_jump" }, function()
	step(1, { aim = vec(1, 0) })
	expect(world.count("feather"), 2)
end)

test("the dash passes through harm", { start = "fight dash" }, function()
	local flyer = empty_sky()
	local blade = spawn("blade", { pos = flyer.pos + vec(80, 0), angle = math.pi / 2 })
	step(12, { move = vec(1, 0), dash = true })
	assert(flyer.pos.x > blade.pos.x + 60, "the hero is past the blade")
	expect(flyer.health, flyer.max_health)
end)

test("the shield takes one blow, and needs time to return", { start = "fight shield" }, function()
	local flyer = empty_sky()
	strike(flyer)
	expect(flyer.health, flyer.max_health)
	step(120)
	strike(flyer)
	expect(flyer.health, flyer.max_health - 1)
end)
