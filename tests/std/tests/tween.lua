local tween = require("@std/tween")

kind "lift" { shape = box(100, 10), solid = true }
kind "rider" { shape = box(10, 10), body = "character", gravity = vec(0, 800) }

test("numbers and vectors move from the next tick on, and land exactly", function()
	local target, ended = { size = 0.1, offset = vec(0, 0) }, {}
	local function done(finished)
		table.insert(ended, { world.tick, finished.size })
	end
	local run = tween.to(target, 1, { size = 0.7, offset = vec(60, -120) }, { style = "linear", done = done })
	expect(target.size, 0.1)
	step(1)
	expect_near(target.offset, vec(1, -2))
	step(70)
	expect({ target.offset, run.running, ended }, { vec(60, -120), false, { { 60, 0.7 } } })
end)

test("the default style is out_quad, and a function is a style", function()
	local target = { plain = 0, own = 0 }
	tween.to(target, 1, { plain = 1 })
	tween.to(target, 1, { own = 1 }, { style = math.sqrt })
	step(15)
	expect_near(target.plain, 1 - 0.75 ^ 2, 1e-9)
	expect_near(target.own, 0.5, 1e-9)
end)

test("the styles follow Penner's equations", function()
	local QUARTER_WAY = {
		linear = 0.25,
		in_quad = 0.0625,
		in_out_quad = 0.125,
		out_cubic = 0.578125,
		in_out_sine = (1 - math.cos(math.pi / 4)) / 2,
		in_back = 2.70158 / 64 - 1.70158 / 16,
		out_elastic = 2 ^ -2.5 * math.sin(1.75 * 2 * math.pi / 3) + 1,
		out_bounce = 7.5625 / 16,
	}
	for style, value in QUARTER_WAY do
		expect_near(tween.ease(style, 0.25), value, 1e-9)
		expect({ tween.ease(style, -1), tween.ease(style, 2) }, { 0, 1 })
	end
end)

test("after a delay it starts from the values as they are then", function()
	local target = { size = 0 }
	tween.to(target, 1, { size = 200 }, { style = "linear", delay = 0.5 })
	step(30)
	expect(target.size, 0)
	target.size = 100
	step(30)
	expect_near(target.size, 150)
end)

test("rounds repeat, and yoyo plays every second one backward", function()
	local target = { saw = 0, swing = 0 }
	tween.to(target, 1, { saw = 60 }, { style = "linear", rounds = math.huge })
	local swing = tween.to(target, 1, { swing = 60 }, { style = "linear", rounds = 2, yoyo = true })
	step(70)
	expect_near(vec(target.saw, target.swing), vec(10, 50))
	step(60)
	expect_near(vec(target.saw, target.swing), vec(10, 0))
	expect(swing.running, false)
end)

test("a later tween takes over only the fields that it names", function()
	local target = { a = 0, b = 0 }
	tween.to(target, 1, { a = 1, b = 1 })
	step(10)
	tween.to(target, 0.1, { a = -1 })
	step(60)
	expect(target, { a = -1, b = 1 })
end)

test("stopping, or removing the entity, leaves the values and skips done", function()
	local targets = { { size = 0 }, { size = 0 }, spawn("lift", { size = 0 }) }
	local runs = {}
	for place, target in targets do
		runs[place] = tween.to(target, 1, { size = 60 }, { style = "linear", done = error })
	end
	step(10)
	runs[1]:stop()
	tween.stop(targets[2])
	targets[3]:remove()
	step(60)
	for place, target in targets do
		expect_near(target.size, 10)
		expect(runs[place].running, false)
	end
end)

test("done can start the next tween", function()
	local target = { size = 0 }
	local function back()
		tween.to(target, 1, { size = 0 }, { style = "linear" })
	end
	tween.to(target, 1, { size = 60 }, { done = back })
	step(70)
	expect_near(target.size, 50)
end)

test("an entity's position is swept, carries riders, and ends a tick after it arrives", function()
	local lift, rider = spawn("lift"), spawn("rider", { pos = vec(0, -11) })
	step(20)
	local run = tween.to(lift, 1, { pos = vec(300, -200) })
	step(60)
	expect_near(lift.pos, vec(300, -200))
	expect_near(rider.pos, vec(300, -210), 0.5)
	expect(run.running, true)
	step(1)
	expect({ run.running, lift.pos }, { false, vec(300, -200) })
end)

test("a refused tween leaves the earlier one running", function()
	local target = { a = 0, name = "x" }
	tween.to(target, 1, { a = 1 })
	expect(pcall(tween.to, target, 1, { a = 2 }, { style = "wobbly" }), false)
	expect(pcall(tween.to, target, 1, { a = 2, name = "y" }), false)
	step(60)
	expect(target.a, 1)
end)
