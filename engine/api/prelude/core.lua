-- The parts of the API that are simplest, or fastest, in Lua. This runs before the globals are frozen.
local internals: Fields = ...
local globals: Fields = internals.globals.__index

function internals.run_updates(entities: { any }, functions: { any }, count: number, dt: number)
	for place = 1, count do
		local update = functions[place]
		if update then
			update(entities[place], dt)
		end
	end
end

local define = internals.define
function globals.kind(name: string, fields: any): any
	if fields ~= nil then
		return define(name, fields)
	end
	return function(later: any): any
		return define(name, later)
	end
end

-- What stands in, after a restore, for a function that an edit deleted, and for a finished coroutine in a first save.
function internals.nothing() end
internals.spent_thread = globals.coroutine.create(internals.nothing)
internals.spent_function = globals.coroutine.wrap(internals.nothing)
globals.coroutine.resume(internals.spent_thread)
internals.spent_function()

-- A snapshot cannot hold these, so the engine looks for any that outlasts its tick.
local note_coroutine = internals.note_coroutine
local function watched(make: any): any
	return function(...: any): any
		return note_coroutine(make(...))
	end
end
for name, library in { create = globals.coroutine, wrap = globals.coroutine, gmatch = globals.string } :: Fields do
	library[name] = watched(library[name])
end

-- Scripts can get hold of these, so a snapshot needs names for them.
internals.ipairs_step = globals.ipairs({})
internals.string_metatable = globals.getmetatable("")
internals.vector_metatable = globals.getmetatable(globals.vector.zero)
