test("a dropped crate comes to rest, and touches the floor once", function()
	local crate = spawn("crate", { pos = vec(0, 3, 0) })
	step(120)
	expect_near(crate.pos, vec(0, 0.5, 0), 0.01)
	local rested = crate.pos
	step(600)
	expect({ crate.pos, crate.vel, crate.hits }, { rested, vector.zero, 1 })
end)

test("a stack of six stands", function()
	local top
	for level = 1, 6 do
		top = spawn("crate", { pos = vec(0, level - 0.5, 0) })
	end
	step(1200)
	expect_near(top.pos, vec(0, 5.5, 0), 0.1)
end)

test("a crate let go over a ledge tips and falls, and one that is held does not", function()
	spawn("wall", { pos = vec(-2, 1, 0), shape = box(4, 2, 4) })
	local crate = spawn("crate", { pos = vec(0.15, 2.5, 0), kinematic = true })
	step(60)
	expect(crate.pos, vec(0.15, 2.5, 0))
	crate.kinematic = false
	step(30)
	expect(crate.angle < -0.1, true)
	step(300)
	expect_near(crate.pos.y, 0.5, 0.01)
end)

test("friction stops a crate after v^2 / 2ug, and a ball ends up rolling at five sevenths", function()
	local crate = spawn("crate", { pos = vec(0, 0.5, 0), vel = vec(4, 0, 0) })
	local ball = spawn("ball", { pos = vec(0, 0.25, 5), vel = vec(0, 0, 3.5) })
	step(90)
	expect_near(crate.pos.x, 16 / (2 * 0.5 * 10), 0.1)
	expect_near(ball.vel.z, 2.5, 0.05)
	expect_near(ball.angular_vel.x, 10, 0.2)
end)

test("an impulse and a force obey Newton", function()
	local crate = spawn("crate", { pos = vec(0, 9, 0), gravity = vector.zero, mass = 2 })
	crate:impulse(vec(0, 0, -4), vec(0.5, 9, 0))
	expect_near(crate.vel, vec(0, 0, -2), 1e-5)
	expect_near(crate.angular_vel, vec(0, 6, 0), 1e-3)
	for _ = 1, 60 do
		crate:force(vec(6, 0, 0))
		step()
	end
	expect_near(crate.vel, vec(3, 0, -2), 1e-3)
end)

test("a ball rebounds to its bounce squared, and equal balls swap speeds", function()
	local ball, highest = spawn("ball", { pos = vec(0, 4.25, 0), bounce = 0.5 }), 0
	local cue = spawn("ball", { pos = vec(5, 9, 0), vel = vec(7, 0, 0), gravity = vector.zero, bounce = 1 })
	local struck = spawn("ball", { pos = vec(8, 9, 0), gravity = vector.zero })
	step(60)
	for _ = 1, 60 do
		step()
		highest = math.max(highest, ball.pos.y - 0.25)
	end
	expect_near(highest, 1, 0.1)
	expect_near(cue.vel, vector.zero, 0.1)
	expect_near(struck.vel, vec(7, 0, 0), 0.1)
end)

test("a rigid body passes through no wall, in the air or rolling", function()
	spawn("wall", { pos = vec(5, 2, 0), shape = box(0.02, 4, 20) })
	local flying = spawn("ball", { pos = vec(0, 2, 0), vel = vec(5000, 0, 0) })
	local rolling = spawn("ball", { pos = vec(0, 0.25, 3), vel = vec(200, 0, 0) })
	for _ = 1, 4 do
		step()
		expect(flying.pos.x < 5 and rolling.pos.x < 5, true)
	end
	expect(rolling.hits >= 2, true)
end)

test("a moving solid pushes a crate, and a lift raises one", function()
	spawn("wall", { pos = vec(-2, 0.5, 0), vel = vec(1, 0, 0) })
	spawn("wall", { pos = vec(0, 0.5, 5), vel = vec(0, 1, 0) })
	local pushed, raised = spawn("crate", { pos = vec(0, 0.5, 0) }), spawn("crate", { pos = vec(0, 1.5, 5) })
	step(180)
	expect_near(pushed.pos.x, 2, 0.05)
	expect_near(raised.pos.y, 4.5, 0.05)
end)
