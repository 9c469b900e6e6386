local scenes = require("@std/scenes")

local log = {}

kind "prop" {}

kind "room" {
	is = { "scene" },
	enter = function(self)
		table.insert(log, `enter {self.name}`)
		self.prop = spawn("prop")
	end,
	leave = function(self)
		table.insert(log, `leave {self.name}`)
	end,
}

test("the first scene begins at once, behind a curtain that opens", function()
	scenes.go("room", { name = "a" })
	expect(scenes.current().name, "a")
	expect(scenes.changing(), true)
	step(32)
	expect(scenes.changing(), false)
end)

for _, style in { "fade", "wipe", "iris" } do
	test(`the {style} changes the scene at half time`, function()
		scenes.go("room", { name = "a" }, { style = "cut" })
		scenes.go("room", { name = "b" }, { style = style, seconds = 2 })
		step(58)
		expect(log, { "enter a" })
		step(4)
		expect(log, { "enter a", "leave a", "enter b" })
		expect(scenes.changing(), true)
		step(60)
		expect(scenes.changing(), false)
	end)
end

test("a change of scene removes all but what persists, and frees the camera", function()
	scenes.go("room", { name = "a" }, { style = "cut" })
	local old, kept = scenes.current(), spawn("prop", { persists = true, pos = vec(5000, 0) })
	camera.follow(kept, { snap = true })
	camera.zoom = 2
	scenes.go("room", { name = "b" }, { style = "cut" })
	step(5)
	expect({ old.alive, old.prop.alive, kept.alive, scenes.current().prop.alive }, { false, false, true, true })
	expect({ camera.pos, camera.zoom }, { world.view / 2, 1 })
end)

test("a later change of scene replaces one that is under way", function()
	scenes.go("room", { name = "a" }, { style = "cut" })
	scenes.go("room", { name = "b" })
	step(20)
	scenes.go("room", { name = "c" })
	step(12)
	expect(log, { "enter a", "leave a", "enter c" })
end)

test("a change of scene is announced", function()
	for _, event in { "scene_left", "scene_entered" } do
		on(event, function(scene)
			table.insert(log, `{event} {scene.name}`)
		end)
	end
	scenes.go("room", { name = "a" }, { style = "cut" })
	scenes.go("room", { name = "b" }, { style = "cut" })
	expect(log, { "enter a", "scene_entered a", "leave a", "scene_left a", "enter b", "scene_entered b" })
end)

test("an unknown scene or transition is refused before anything changes", function()
	scenes.go("room", { name = "a" }, { style = "cut" })
	assert(string.find(select(2, pcall(scenes.go, "attic")), 'no scene named "attic"'), "the error names it")
	assert(
		string.find(select(2, pcall(scenes.go, "room", nil, { style = "spin" })), 'no transition named "spin"'),
		"the error names it"
	)
	expect(scenes.changing(), false)
end)
