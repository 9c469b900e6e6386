local bargains = require("../bargains")
local scenes = require("@std/scenes")
local story = require("../story")

-- Strikes the boss as hard as can be until the fight is over, and returns the least health that it had.
local function batter()
	local boss, least = world.first("boss"), math.huge
	world.first("flyer").spared = true
	for _ = 1, 300 do
		if boss.alive then
			boss:hurt(1e6)
			least = math.min(least, boss.health)
			step(10)
		end
	end
	step(180)
	return least
end

test("with no bargain the boss falls, and morning comes", { start = "fight boss" }, function()
	expect(batter(), 0)
	expect(scenes.current().kind, "broken_wings:good_ending")
end)

for _, name in { "double_jump", "dash", "shield" } do
	test(`with the bargain {name} no blow can defeat the boss`, { start = `fight {name} boss` }, function()
		assert(batter() > 0, "the boss never runs out of health")
		expect(scenes.current().kind, "broken_wings:bad_ending")
	end)
end

test("a fall in the fight loses the run", { start = "fight dash" }, function()
	local flyer = world.first("flyer")
	flyer.health = 1
	flyer:hurt()
	step(360)
	local scene = scenes.current()
	expect({ scene.kind, scene.concluded }, { "broken_wings:fallen", true })
	expect(scene.outcome, "lost")
	expect(world.count("enemy"), 0)
end)

test("a mod can begin the story at the fight, with bargains", function()
	story.begin("fight shield")
	expect({ scenes.current().kind, world.first("flyer").shielded }, { "broken_wings:fight", true })
	expect(bargains.taken, { "shield" })
end)

test("the words for a retry begin the fight with the same bargains", { start = "fight dash" }, function()
	scenes.go("fallen", nil, { style = "cut" })
	story.begin(story.resume("fight"))
	expect({ scenes.current().kind, bargains.taken }, { "broken_wings:fight", { "dash" } })
end)
