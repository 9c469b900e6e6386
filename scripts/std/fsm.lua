-- State machines. See docs/reference/fsm.md.
local fsm = {}

local Machine = {}
Machine.__index = Machine

local function handler(machine: any, name: string): any
	local state, shared = machine.states[machine.state], machine.states.any
	local own = state and state[name]
	return if own ~= nil then own else shared and shared[name]
end

-- A handler is the name of the next state, or a function that may return one.
local function run(machine: any, action: any, ...: any)
	local next_state = if type(action) == "function" then (action :: any)(machine.owner, ...) else action
	if type(next_state) == "string" then
		machine:go(next_state)
	end
end

function Machine.go(machine: any, name: string, ...: any)
	if machine.states[name] == nil or name == "any" then
		error(`the machine has no state named "{name}"`, 2)
	end
	local leave = machine.state and handler(machine, "exit")
	if leave then
		leave(machine.owner)
	end
	machine.previous, machine.state, machine.entered = machine.state, name, world.tick
	run(machine, handler(machine, "enter"), ...)
end

-- Returns whether the state, or `any`, has a handler for the event.
function Machine.send(machine: any, event: string, ...: any): boolean
	local action = handler(machine, event)
	run(machine, action, ...)
	return action ~= nil and action ~= false
end

function Machine.update(machine: any, dt: number)
	machine:send("update", dt)
end

function Machine.is(machine: any, name: string): boolean
	return machine.state == name
end

-- The seconds since the state was entered.
function Machine.time(machine: any): number
	return (world.tick - machine.entered) / 60
end

function fsm.new(states: Fields, first: string, owner: any): any
	local machine: any = setmetatable({ states = states, owner = owner }, Machine)
	machine:go(first)
	return machine
end

return fsm
