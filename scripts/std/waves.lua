-- Plays a table of waves. See docs/reference/waves.md.
local waves = {}

local NUMBERS = { "waveNo", "tickNo", "x", "y", "rotation", "xTarget", "yTarget", "lifespan" }
local is_standard: { [string]: boolean } = { type = true, text = true }
for _, column in NUMBERS do
	is_standard[string.lower(column)] = true
end

type Run = {
	rows: { any },
	-- The rows by wave and tick, and the place in that list of the next to spawn.
	order: { any },
	next: number,
	wave: number?,
	started: number,
	-- What this wave has spawned that may still be alive.
	standing: { Entity },
}

type Key = { wave: number, tick: number, place: number }

local runs: { Run } = {}

local function check_row(row: any)
	for _, column in NUMBERS do
		local value = row[column]
		if value == nil and column == "waveNo" then
			cell.fail(row, column, "the row has no waveNo")
		elseif value ~= nil and type(value) ~= "number" then
			cell.fail(row, column, `{column} must be a number, not "{value}"`)
		elseif
			value ~= nil and (math.abs(value) > 1e8 or value < 0 and (column == "tickNo" or column == "lifespan"))
		then
			cell.fail(row, column, `{column} cannot be {value}`)
		end
	end
	cell.kind(row, "type")
	if row.sprite then
		cell.path(row, "sprite")
	end
end

local function in_order(rows: { any }): { any }
	local keyed: { Key } = {}
	for place, row in ipairs(rows) do
		check_row(row)
		keyed[place] = { wave = row.waveNo, tick = row.tickNo or 0, place = place }
	end
	table.sort(keyed, function(a: Key, b: Key): boolean
		if a.wave ~= b.wave then
			return a.wave < b.wave
		end
		return if a.tick ~= b.tick then a.tick < b.tick else a.place < b.place
	end)
	local order = {}
	for place, key in keyed do
		order[place] = rows[key.place]
	end
	return order
end

local function spawn_row(row: any): Entity
	local name = cell.kind(row, "type")
	local fields: Fields = {}
	for column, value in row do
		local lower = string.lower(column)
		if lower == "sprite" then
			fields.sprite = cell.path(row, column)
		elseif not is_standard[lower] then
			fields[column] = value
			-- A column headed "Speed" is meant for the kind's `speed`.
			if kinds[name][column] == nil and kinds[name][lower] ~= nil then
				fields[lower] = value
			end
		end
	end
	fields.pos = vec(row.x or 0, row.y or 0)
	fields.angle = if row.rotation then math.rad(row.rotation) else fields.angle
	fields.text = if row.text ~= nil then tostring(row.text) else nil
	if row.xTarget or row.yTarget then
		fields.target = vec(row.xTarget or 0, row.yTarget or 0)
	end
	if row.lifespan and row.lifespan > 0 then
		fields.lifetime = row.lifespan / 60
	end
	return spawn(name, fields)
end

local function is_due(run: Run, row: any, tick: number): boolean
	return row.waveNo == run.wave and (row.tickNo or 0) <= tick - run.started
end

local function is_wave_over(run: Run): boolean
	local standing, row = run.standing, run.order[run.next]
	while #standing > 0 and not standing[#standing].alive do
		table.remove(standing)
	end
	return #standing == 0 and (row == nil or row.waveNo ~= run.wave)
end

local function advance(run: Run)
	if is_wave_over(run) then
		local row = run.order[run.next]
		if row == nil then
			table.remove(runs, table.find(runs, run))
			return emit("waves_cleared")
		end
		run.wave, run.started = row.waveNo, world.tick
		emit("wave_started", run.wave)
	end
	-- A handler may stop the waves at any point.
	while run.order[run.next] and is_due(run, run.order[run.next], world.tick) do
		run.next += 1
		table.insert(run.standing, spawn_row(run.order[run.next - 1]))
	end
end

-- Stops the waves of one table, or of all. What has spawned stays.
function waves.stop(file: string?)
	for place = #runs, 1, -1 do
		if file == nil or runs[place].rows == data(file) then
			runs[place].order = {}
			table.remove(runs, place)
		end
	end
end

function waves.start(file: string, first_wave: number?)
	waves.stop(file)
	local rows = data(file)
	local run: Run = { rows = rows, order = in_order(rows), next = 1, started = world.tick, standing = {} }
	while first_wave and run.order[run.next] and run.order[run.next].waveNo < first_wave do
		run.next += 1
	end
	table.insert(runs, run)
	advance(run)
end

-- The wave being played and the last one, or nil if none is being played.
function waves.current(): (number?, number?)
	local run = runs[1]
	if run == nil then
		return nil, nil
	end
	local last = run.order[#run.order]
	return run.wave, last and last.waveNo
end

function waves.check(file: string)
	in_order(data(file))
end

on("tick", function()
	for _, run in table.clone(runs) do
		if table.find(runs, run) then
			advance(run)
		end
	end
end)

-- Rows that an edit has put in the past are skipped, and those still to come spawn as they now stand.
on("reloaded", function()
	for _, run in runs do
		run.order, run.next = in_order(run.rows), 1
		for _, row in run.order do
			if row.waveNo < (run.wave or -math.huge) or is_due(run, row, world.tick) then
				run.next += 1
			end
		end
	end
end)

on("check", function()
	if pcall(data, "waves.csv") then
		waves.check("waves.csv")
	end
end)

return waves
