-- What a package's tests get besides its own globals: `test`, `step`, `expect` and `expect_near`.
local internals: any, package_globals: any, play_tick: (any, boolean) -> (), show: (any) -> string = ...

local tests: { { any } } = {}
local globals: any = {}

function globals.test(name: string, options: any, body: any)
	if body == nil then
		options, body = {}, options
	end
	assert(
		type(name) == "string" and type(options) == "table" and type(body) == "function",
		"test takes a name and a function"
	)
	table.insert(tests, { name, body, options.seed, options.start })
end

function globals.step(ticks: number?, actions: any)
	local count = ticks or 1
	for tick = 1, count do
		play_tick(if type(actions) == "function" then actions(tick) else actions, tick == count)
	end
end

local function same(a: any, b: any, depth: number): boolean
	if a == b or type(a) ~= "table" or type(b) ~= "table" or getmetatable(a) == false or depth > 50 then
		return a == b
	end
	for key, value in next, a do
		if not same(value, rawget(b, key), depth + 1) then
			return false
		end
	end
	for key in next, b do
		if rawget(a, key) == nil then
			return false
		end
	end
	return true
end

function globals.expect(actual: any, expected: any)
	if not same(actual, expected, 0) then
		error(`expected {show(expected)}, got {show(actual)}`, 2)
	end
end

function globals.expect_near(actual: any, expected: any, tolerance: number?)
	local within, apart = tolerance or 0.01, actual - expected
	local distance = if type(apart) == "number" then math.abs(apart) else vector.magnitude(apart)
	if distance > within or distance ~= distance then
		error(`expected {show(expected)} within {within}, got {show(actual)}`, 2)
	end
end

setmetatable(globals, { __metatable = false, __index = package_globals, __newindex = internals.globals.__newindex })
return { globals, internals.globals.__index, tests }
