-- What a bot sees: the game's API and state through glass. Entities, modules and the engine's tables are live views
-- that refuse writes; any other table is a copy; the game's own functions cannot be called.
local internals: any, game_globals: any, SUBJECT: any, is_entity: (any) -> boolean, is_builtin: (any) -> boolean = ...

local live: { [any]: any } = {}
local copies: { [any]: any } = {}
local calls = 0
local view: (any) -> any

local function refuse()
	error("a bot can change nothing, and cannot call the game's functions", 2)
end

local function subject(value: any): any
	if type(value) ~= "table" then
		return value
	end
	local real = rawget(value, SUBJECT)
	if real ~= nil then
		return real
	end
	-- Options may hold entities.
	local plain = table.clone(value)
	for key, item in value do
		plain[key] = type(item) == "table" and rawget(item, SUBJECT) or item
	end
	return plain
end

local function through(builtin: (...any) -> ...any): (...any) -> ...any
	return function(...: any): ...any
		local arguments = table.pack(...)
		for place = 1, arguments.n do
			arguments[place] = subject(arguments[place])
		end
		local first, second = builtin(table.unpack(arguments, 1, arguments.n))
		if second == nil then
			return view(first)
		end
		return view(first), view(second)
	end
end

local glass = {
	__metatable = false,
	__newindex = refuse,
	__index = function(self: any, key: any): any
		return view(subject(self)[subject(key)])
	end,
	__len = function(self: any): number
		return #subject(self)
	end,
	__tostring = function(self: any): string
		return if is_entity(subject(self)) then tostring(subject(self)) else "table"
	end,
	__iter = function(self: any): (any, any)
		local entries = {}
		for key, value in pairs(subject(self)) do
			entries[view(key)] = view(value)
		end
		return next, entries
	end,
}
internals.mark_view(glass)

local function watch(real: any): any
	live[real] = live[real] or setmetatable({ [SUBJECT] = real }, glass)
	return live[real]
end

function view(value: any): any
	local sort = type(value)
	if sort == "function" then
		live[value] = live[value] or if is_builtin(value) then through(value) else refuse
		return live[value]
	elseif sort == "buffer" then
		return buffer.fromstring(buffer.tostring(value))
	elseif sort ~= "table" then
		return value
	elseif live[value] or is_entity(value) then
		return watch(value)
	elseif not copies[value] then
		local copy = {}
		copies[value] = copy
		for key, item in next, value do
			copy[view(key)] = view(item)
		end
		if getmetatable(value) == internals.row then
			setmetatable(copy, internals.row)
		end
	end
	return copies[value]
end

local builtins: any = table.clone(internals.globals.__index)
for _, name in { "world", "camera", "kinds", "trajectory", "cell" } do
	builtins[name] = watch(builtins[name])
end
builtins.data = through(data)
builtins.require = function(name: string): any
	local module, is_own = (require :: any)(name)
	return if is_own then module elseif type(module) == "table" then watch(module) else view(module)
end

local globals: Fields = {}
globals._G = globals
setmetatable(globals, {
	__metatable = false,
	__newindex = internals.globals.__newindex,
	__index = function(_: any, name: string): any
		return builtins[name] or view(rawget(game_globals :: Fields, name))
	end,
})

-- Copies last for one call of the bot, and views of entities for as long as the entity.
local function begin_call()
	copies, calls = {}, calls + 1
	if calls % 600 == 0 then
		for real in live do
			if is_entity(real) and not real.alive then
				live[real] = nil
			end
		end
	end
end

return { globals, table.freeze(builtins :: Fields), begin_call }
