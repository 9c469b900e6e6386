-- Scores what happens, by the rows of a table. See docs/reference/events.md.
local events = {}

local TYPES = { "normal", "count", "combo" }
local NUMBERS = { "score", "count", "pause", "bonus" }
local TRIGGERS = { "on", "ends_on", "lost_on" }

-- What has happened so far. It is kept by the row's id, so it outlasts edits to the row.
type Tally = {
	count: number,
	-- Of a count: how many since it last scored.
	progress: number,
	-- Of a combo: the points held, how many times made them up, and the tick of the latest.
	held: number,
	chain: number,
	latest: number,
}
type Rule = { row: any, type: string, on: string, kind: string?, tally: Tally }
export type Combo = { row: any, points: number, chain: number, left: number? }

local file: string? = nil
local rules: { Rule } = {}
local tallies: { [string]: Tally } = {}
local listeners: { [string]: any } = {}

local function check_row(row: any)
	if type(row.id) ~= "string" then
		cell.fail(row, "id", "the row needs a name as its id")
	end
	local sort = string.lower(tostring(row.type))
	if not table.find(TYPES, sort) then
		cell.fail(row, "type", `type must be normal, count or combo, not "{row.type or ""}"`)
	end
	for _, column in NUMBERS do
		local value = row[column]
		if (value ~= nil or column == "score") and (type(value) ~= "number" or value < 0) then
			cell.fail(row, column, `{column} must be a number from 0 up, not "{value or ""}"`)
		end
	end
	for _, column in TRIGGERS do
		if row[column] ~= nil and type(row[column]) ~= "string" then
			cell.fail(row, column, `{column} must be the name of an event, not {row[column]}`)
		end
	end
	if (row.on or row.id) == "scored" or (row.on or row.id) == "draw" then
		cell.fail(row, "on", `a row cannot score on "{row.on or row.id}"`)
	elseif sort == "count" and (row.count == nil or row.count < 1 or row.count % 1 ~= 0) then
		cell.fail(row, "count", "a count needs a whole number from 1 up in the column count")
	elseif sort == "combo" and row.ends_on == nil and row.pause == nil then
		cell.fail(row, "ends_on", "a combo needs ends_on or pause, or it would never score")
	end
	if row.kind then
		cell.kind(row, "kind")
	end
end

function events.check(table_file: string)
	local seen: { [string]: boolean } = {}
	for _, row in ipairs(data(table_file)) do
		check_row(row)
		if seen[row.id] then
			cell.fail(row, "id", `there is already a row with the id "{row.id}"`)
		end
		seen[row.id] = true
	end
end

-- Empties a combo, and announces what it held as "scored" or "combo_lost".
local function release(rule: Rule, announcement: string)
	local tally = rule.tally
	local points, chain = tally.held, tally.chain
	if chain > 0 then
		tally.held, tally.chain = 0, 0
		emit(announcement, points, rule.row, nil, chain)
	end
end

local function happen(rule: Rule, subject: any)
	local row, tally = rule.row, rule.tally
	tally.count += 1
	if rule.type == "normal" then
		emit("scored", row.score, row, subject, 1)
	elseif rule.type == "count" then
		tally.progress += 1
		if tally.progress >= row.count then
			tally.progress = 0
			emit("scored", row.score, row, subject, row.count)
		end
	else
		tally.held += row.score + (row.bonus or 0) * tally.chain
		tally.chain += 1
		tally.latest = world.tick
	end
end

local function is_of_kind(subject: any, name: string): boolean
	return type(subject) == "table" and subject.alive ~= nil and (subject :: any):is(name)
end

local function hear(event: string, subject: any)
	for _, rule in rules do
		if rule.on == event and (rule.kind == nil or is_of_kind(subject, rule.kind)) then
			happen(rule, subject)
		end
		if rule.row.lost_on == event then
			release(rule, "combo_lost")
		elseif rule.row.ends_on == event then
			release(rule, "scored")
		end
	end
end

local function listen_to(event: string?)
	if event and not listeners[event] then
		listeners[event] = on(event, function(subject: any)
			hear(event, subject)
		end)
	end
end

local function forget_rules()
	for event, listener in listeners do
		off(event, listener)
	end
	rules, listeners = {}, {}
end

local function read_rules(table_file: string)
	events.check(table_file)
	local before = rules
	local is_combo: { [Tally]: boolean } = {}
	forget_rules()
	for place, row in ipairs(data(table_file)) do
		local tally = tallies[row.id] or { count = 0, progress = 0, held = 0, chain = 0, latest = 0 }
		local rule: Rule = {
			row = row,
			type = string.lower(row.type),
			on = row.on or row.id,
			kind = row.kind and cell.kind(row, "kind"),
			tally = tally,
		}
		rules[place], tallies[row.id], is_combo[tally] = rule, tally, rule.type == "combo"
		listen_to(rule.on)
		listen_to(row.ends_on)
		listen_to(row.lost_on)
	end
	-- Points held by a row that is no longer a combo would have no other way out.
	for _, rule in before do
		if not is_combo[rule.tally] then
			release(rule, "scored")
		end
	end
end

function events.stop()
	file = nil
	forget_rules()
end

function events.start(table_file: string)
	events.stop()
	local path = cell.path({ file = table_file }, "file")
	file, tallies = path, {}
	read_rules(path)
end

-- How often the row's event has happened, and for a count, how often since it last scored.
function events.count(id: string): (number, number)
	local tally = tallies[id]
	return if tally then tally.count else 0, if tally then tally.progress else 0
end

local function pause_ticks(rule: Rule): number?
	return rule.row.pause and math.max(1, math.round(rule.row.pause * 60))
end

-- The combos that hold points now, in the table's order.
function events.held(): { Combo }
	local combos: { Combo } = {}
	for _, rule in rules do
		local tally, ticks = rule.tally, pause_ticks(rule)
		if tally.chain > 0 then
			local left = if ticks then 1 - (world.tick - tally.latest) / ticks else nil
			table.insert(combos, { row = rule.row, points = tally.held, chain = tally.chain, left = left })
		end
	end
	return combos
end

-- Scores all that is held, whatever it waits for.
function events.cash()
	for _, rule in rules do
		release(rule, "scored")
	end
end

on("tick", function()
	for _, rule in rules do
		if rule.tally.chain > 0 and world.tick - rule.tally.latest >= (pause_ticks(rule) or math.huge) then
			release(rule, "scored")
		end
	end
end)

on("reloaded", function()
	if file then
		read_rules(file)
	end
end)

on("check", function()
	if pcall(data, "events.csv") then
		events.check("events.csv")
	end
end)

return events
