local function walk(walker, vel, ticks, each)
	for _ = 1, ticks do
		walker.vel = vec(vel.x, walker.vel.y, vel.z)
		step()
		if each then
			each()
		end
	end
end

test("a shot misses what lies beside it in z, and hits a thin wall at any speed", function()
	spawn("wall", { pos = vec(0, 5, 0), shape = box(2, 2, 0.01) })
	local miss = spawn("shot", { pos = vec(-3, 5, 0.3), vel = vec(600, 0, 0) })
	local fast = spawn("shot", { pos = vec(0, 5, 900), vel = vec(0, 0, -1e5) })
	step()
	expect(miss.hits, nil)
	expect_near(fast.hit.pos, vec(0, 5, 0.255), 1e-3)
	expect_near(fast.hit.normal, vec(0, 0, 1), 1e-6)
end)

test("rays and overlaps see a box as it is turned", function()
	local wall = spawn("wall", { pos = vec(0, 5, 0), shape = box(4, 1, 1), rotation = vec(0, math.pi / 2, 0) })
	expect_near(world.ray(vec(0, 5, 9), vec(0, 5, -9)).pos, vec(0, 5, 2), 1e-4)
	expect(world.overlap(circle(0.1), vec(0, 5, 1.8)), { wall })
	expect(world.overlap(circle(0.1), vec(1.8, 5, 0)), {})
end)

test("a predicted flight is the flight, bit for bit", function()
	spawn("wall", { pos = vec(4, 1, -4), shape = box(3, 2, 3), rotation = vec(0.2, 0.5, 0) })
	for _, name in { "shot", "ball" } do
		local thrown = spawn(name, { pos = vec(0, 1, 0), vel = vec(3, 7, -3.1), gravity = vec(0, -10, 0) })
		local flight = trajectory.predict(thrown, { seconds = 5 })
		for tick, point in flight.points do
			step()
			expect(if tick < #flight.points then thrown.pos else thrown.hit.pos, point)
		end
		expect(thrown.struck, flight.hit.entity)
		expect(thrown.pos == flight.hit.pos, name == "ball")
		thrown:remove()
	end
end)

test("a character walks up and down a slope without hopping, and stands still on it", function()
	spawn("wall", { pos = vec(0, 0, -5), shape = box(4, 1, 12), rotation = vec(0.5, 0, 0) })
	local walker = spawn("walker", { pos = vec(0, 0.6, 0) })
	step(3)
	local function is_grounded()
		expect(walker.grounded, true)
	end
	walk(walker, vec(0, 0, -4), 120, is_grounded)
	expect_near(walker.pos.z, -8, 0.02)
	expect(walker.pos.y > 2, true)
	local stood = walker.pos
	walk(walker, vector.zero, 120, is_grounded)
	expect_near(walker.pos, stood, 1e-4)
	walk(walker, vec(0, 0, 4), 120, is_grounded)
	expect_near(walker.pos, vec(0, 0.6, 0), 0.02)
end)

test("a character slides along a wall, crosses seams and stops in a corner", function()
	for x = 0, 9 do
		spawn("wall", { pos = vec(x, 4.5, 0) })
		spawn("wall", { pos = vec(x, 5.5, -1) })
	end
	spawn("wall", { pos = vec(9, 5.5, 0) })
	for _, shape in { capsule(0.3, 0.6), box(0.6, 1.2, 0.6) } do
		local walker = spawn("walker", { pos = vec(0, 5.6, 0), shape = shape })
		walk(walker, vec(3, 0, -3), 120)
		expect_near(walker.pos, vec(6, 5.6, -0.2), 0.01)
		walk(walker, vec(3, 0, -3), 120)
		expect_near(walker.pos, vec(8.2, 5.6, -0.2), 0.01)
	end
end)

test("a turntable carries its rider, and a child turns with its parent", function()
	local table = spawn("wall", { pos = vec(0, 3, 0), shape = box(6, 1, 6) })
	local walker = spawn("walker", { pos = vec(2, 4.1, 0) })
	local child = spawn("shot"):attach(table, vec(0, 2, 1))
	step(3)
	table.angular_vel = vec(0, math.pi / 2, 0)
	step(60)
	expect_near(walker.pos, vec(0, 4.1, -2), 0.02)
	expect_near(child.pos, vec(1, 5, 0), 1e-3)
	expect_near(child.rotation, vec(0, math.pi / 2, 0), 1e-3)
end)

test("the camera's two conversions are each other's inverse", function()
	camera.pos, camera.offset = vec(3, 1, -2), vec(4, 6, 5)
	expect_near(camera.to_view(camera.pos), vec(640, 360, vector.magnitude(camera.offset)), 1e-2)
	expect_near(camera.to_world(camera.to_view(vec(1, 0.5, -4)), 0.5), vec(1, 0.5, -4), 1e-3)
end)

test("a ring lies on the ground", function()
	spawner.ring("shot", { pos = vec(0, 2, 0), count = 4, speed = 3, radius = 1 })
	expect_near(world.all("shot")[2].pos, vec(0, 2, 1), 1e-5)
	expect_near(world.all("shot")[2].vel, vec(0, 0, 3), 1e-5)
end)
