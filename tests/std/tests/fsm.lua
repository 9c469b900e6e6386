local fsm = require("@std/fsm")

local function note(word)
	return function(log, ...)
		table.insert(log, table.concat({ word, ... }, " "))
	end
end

local STATES = {
	shut = { enter = note("enter shut"), exit = note("exit shut"), knock = "open" },
	open = {
		enter = note("enter open"),
		push = function(_, force)
			return force > 5 and "shut"
		end,
		update = note("update"),
	},
	barred = { kick = false },
	broken = {},
	any = { kick = "broken", knock = note("nobody") },
}

test("a change runs exit and then enter, with the owner and go's arguments", function()
	local log = {}
	local machine = fsm.new(STATES, "shut", log)
	machine:go("open", "wide")
	expect(log, { "enter shut", "exit shut", "enter open wide" })
	expect({ machine.state, machine.previous, machine:is("open"), machine:is("shut") }, { "open", "shut", true, false })
end)

test("a handler is a state's name, or a function that may return one", function()
	local machine = fsm.new(STATES, "shut", {})
	expect({ machine:send("knock"), machine.state }, { true, "open" })
	expect({ machine:send("push", 1), machine.state }, { true, "open" })
	expect({ machine:send("push", 9), machine.state }, { true, "shut" })
	expect({ machine:send("push", 9), machine.state }, { false, "shut" })
end)

test("any answers for states without a handler, unless they block it", function()
	local machine = fsm.new(STATES, "barred", {})
	expect({ machine:send("kick"), machine.state }, { false, "barred" })
	machine:go("open")
	expect({ machine:send("kick"), machine.state }, { true, "broken" })
end)

test("update passes dt on", function()
	local log = {}
	fsm.new(STATES, "open", log):update(0.5)
	expect(log, { "enter open", "update 0.5" })
end)

test("time counts from the last entry, also to the same state", function()
	local machine = fsm.new(STATES, "shut", {})
	step(90)
	expect(machine:time(), 1.5)
	machine:go("shut")
	expect(machine:time(), 0)
end)

test("enter can pass straight on to another state", function()
	local machine = fsm.new({ first = { enter = "second" }, second = {} }, "first")
	expect({ machine.state, machine.previous }, { "second", "first" })
end)

test("an unknown state is refused by name, and the machine stays where it was", function()
	local log = {}
	local machine = fsm.new(STATES, "shut", log)
	local _, message = pcall(machine.go, machine, "ajar")
	assert(string.find(tostring(message), "ajar"), tostring(message))
	expect({ machine.state, log }, { "shut", { "enter shut" } })
end)
