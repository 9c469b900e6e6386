local sequence = require("@std/sequence")

kind "actor" {}

local ticks = {}

local function mark()
	table.insert(ticks, world.tick)
end

test("steps run at once up to the first wait, and waits are seconds", function()
	local run = sequence.start { mark, mark, 0.5, mark, 0, mark }
	expect({ ticks, run.running }, { { 0, 0 }, true })
	step(60)
	expect({ ticks, run.running }, { { 0, 0, 30, 31 }, false })
end)

test("a function gets the owner, and a number that it returns is a wait", function()
	local function pause(owner)
		return owner.seconds
	end
	sequence.start({ pause, mark }, { seconds = 0.25 })
	step(30)
	expect(ticks, { 15 })
end)

test("any value can be the owner", function()
	local owners = {}
	local function note(owner)
		table.insert(owners, owner)
	end
	for _, owner in { 7, "left", vec(1, 2) } do
		sequence.start({ note }, owner)
	end
	expect(owners, { 7, "left", vec(1, 2) })
end)

test("wait_until asks now and then each tick", function()
	local function from(tick)
		return sequence.wait_until(function()
			return world.tick >= tick
		end)
	end
	sequence.start { from(0), mark, from(7), mark }
	step(20)
	expect(ticks, { 0, 7 })
end)

test("one event ends one wait", function()
	sequence.start { sequence.loop { sequence.wait_for("bell"), mark } }
	for _ = 1, 3 do
		step(5)
		emit("bell")
	end
	expect(ticks, { 5, 10, 15 })
end)

test("loops nest, and may run no times", function()
	sequence.start { sequence.loop({ sequence.loop({ mark, 0.1 }, 2), 1 }, 2), sequence.loop({ mark }, 0), mark }
	step(200)
	expect(ticks, { 0, 6, 72, 78, 144 })
end)

test("an endless loop with no wait runs once a tick", function()
	sequence.start { sequence.loop { mark } }
	step(3)
	expect(ticks, { 0, 1, 2, 3 })
end)

test("two events in one tick both reach an endless loop", function()
	sequence.start { sequence.loop { sequence.wait_for("bell"), mark } }
	emit("bell")
	emit("bell")
	emit("bell")
	step(2)
	expect(ticks, { 0, 0, 0 })
end)

test("stop ends a run that waits for time or for an event", function()
	sequence.start({ 0.1, mark }):stop()
	sequence.start({ sequence.wait_for("bell"), mark }):stop()
	emit("bell")
	step(10)
	expect(ticks, {})
end)

test("the owner's removal stops the run", function()
	local actor = spawn("actor")
	local run = sequence.start({ sequence.loop { mark, 0.1 } }, actor)
	step(8)
	actor:remove()
	step(30)
	expect({ ticks, run.running }, { { 0, 6 }, false })
end)

test("the owner's removal stops a run that waits for an event", function()
	local actor = spawn("actor")
	local run = sequence.start({ sequence.wait_for("bell"), mark }, actor)
	actor:remove()
	step(1)
	expect(run.running, false)
	emit("bell")
	expect(ticks, {})
end)

test("a run takes edits to the steps still to come", function()
	local steps = { 0.1, 1, mark }
	sequence.start(steps)
	steps[2] = 0.2
	step(100)
	expect(ticks, { 18 })
end)

test("a step of no known sort is refused by its number", function()
	local _, message = pcall(sequence.start, { mark, "soon" })
	assert(string.find(tostring(message), "step 2"), tostring(message))
end)
