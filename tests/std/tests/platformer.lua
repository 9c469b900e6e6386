require("@std/platformer")

local RIGHT = vec(1, 0)

kind "runner" {
	is = { "platformer" },
	shape = box(20, 40),
	dash_action = "fire",
	jumps = 0,
	jumped = function(self)
		self.jumps += 1
	end,
}
kind "floor" { shape = box(400, 20), solid = true }
kind "lift" { is = { "moving_platform" }, shape = box(100, 20) }
kind "brittle" { is = { "crumbling_platform" }, shape = box(100, 20) }

-- A runner at the origin, standing on a platform.
local function standing(on_kind, platform_fields, fields)
	local platform = spawn(on_kind or "floor", platform_fields)
	platform.pos += vec(0, 30)
	platform.home = platform.pos
	local runner = spawn("runner", fields)
	step(3)
	return runner, platform
end

local function peak(runner, ticks, actions)
	local top = runner.pos.y
	for tick = 1, ticks do
		step(1, actions(tick))
		top = math.min(top, runner.pos.y)
	end
	return -top
end

local function walk_off(runner)
	while runner.grounded do
		step(1, { move = RIGHT })
	end
end

test("a held jump reaches jump_height", function()
	local runner = standing(nil, nil, { jump_height = 150 })
	local height = peak(runner, 60, function()
		return { jump = true }
	end)
	expect_near(height, 150, 1)
	expect({ runner.jumps, runner.grounded }, { 1, true })
end)

test("a tapped jump is far lower", function()
	local runner = standing()
	local height = peak(runner, 60, function(tick)
		return { jump = tick <= 3 }
	end)
	assert(height > 20 and height < runner.jump_height / 2, `it rose {height}`)
end)

test("a run reaches full speed even with the stick held diagonally, and stops", function()
	local runner = standing()
	step(20, { move = vector.normalize(vec(-1, -1)) })
	expect({ runner.vel.x, runner.facing }, { -runner.run_speed, -1 })
	step(10)
	expect(runner.vel.x, 0)
end)

for late, jumps in { [4] = 1, [7] = 0 } do
	test(`a press {late} ticks after a ledge makes {jumps} jumps`, function()
		local runner = standing()
		walk_off(runner)
		step(late)
		step(1, { jump = true })
		expect(runner.jumps, jumps)
	end)
end

test("the grace time gives no second jump", function()
	local runner = standing()
	step(6, function(tick)
		return { jump = tick % 2 == 1 }
	end)
	expect(runner.jumps, 1)
end)

for height, jumps in { [8] = 1, [80] = 0 } do
	test(`a press {height} pixels before landing makes {jumps} jumps`, function()
		local runner = standing()
		runner:place(vec(0, -height))
		step(1)
		step(30, { jump = true })
		expect(runner.jumps, jumps)
	end)
end

test("air jumps are counted, and come back on landing", function()
	local runner = standing(nil, nil, { air_jumps = 1 })
	for round = 1, 2 do
		step(30, function(tick)
			return { jump = tick % 10 ~= 0 }
		end)
		step(90)
		expect(runner.jumps, 2 * round)
	end
end)

test("a dash in the air is level, and there is only one", function()
	local runner = spawn("runner", { dashes = 1 })
	step(15, { fire = true })
	expect_near(runner.pos, vec(runner.dash_speed * runner.dash_seconds, 0), 0.1)
	step(30)
	step(2, { fire = true })
	expect(runner.vel.x, 0)
end)

test("a fall is no faster than max_fall", function()
	local runner = spawn("runner")
	step(120)
	expect_near(runner.vel.y, runner.max_fall)
end)

test("down and jump drops through a one-way platform", function()
	local runner = standing("floor", { one_way = true })
	step(30, { move = vec(0, 1), jump = true })
	assert(runner.pos.y > 100, "it has dropped")
	expect(runner.jumps, 0)
end)

test("down and jump on solid ground is a jump", function()
	local runner = standing()
	step(10, { move = vec(0, 1), jump = true })
	assert(runner.pos.y < -50, "it has jumped")
end)

test("a runner that is not controlled ignores the keys", function()
	local runner = standing(nil, nil, { controlled = false })
	step(20, { move = RIGHT, jump = true })
	expect_near(runner.pos, vector.zero, 0.1)
end)

test("a moving platform carries its rider there and back", function()
	local runner = standing("lift", { dx = 200, dy = -100, seconds = 1, rest = 0.5 })
	step(100)
	expect_near(runner.pos, vec(200, -100), 0.5)
	step(90)
	expect_near(runner.pos, vector.zero, 0.5)
end)

test("a crumbling platform holds a moment, gives way and returns", function()
	local runner, platform = standing("brittle", { holds = 0.5, returns = 1 })
	step(25)
	expect(runner.grounded, true)
	step(10)
	expect({ runner.grounded, platform.solid }, { false, false })
	step(60)
	expect(platform.solid, true)
end)
