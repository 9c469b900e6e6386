-- A level that rises as points are scored. See docs/reference/warning.md.
local warning = {}

local file: string? = nil
local score, level = 0, 0
local is_announcing = false

local function rows(): { any }
	return if file then data(file) else {}
end

function warning.check(table_file: string)
	local below = -math.huge
	for _, row in ipairs(data(table_file)) do
		if type(row.score) ~= "number" then
			cell.fail(row, "score", `score must be a number, not "{row.score or ""}"`)
		elseif row.score <= below then
			cell.fail(row, "score", `each score must be above the one before, but {row.score} follows {below}`)
		end
		below = row.score
	end
end

local function rise()
	-- A listener may score. Its rise waits for this loop, so that every listener hears the levels in order.
	if is_announcing then
		return
	end
	is_announcing = true
	while level < #rows() and score >= rows()[level + 1].score do
		level += 1
		emit("warning_raised", level, rows()[level])
	end
	is_announcing = false
end

function warning.start(table_file: string)
	local path = cell.path({ file = table_file }, "file")
	warning.check(path)
	file, score, level = path, 0, 0
	rise()
end

-- The level, which is 0 below the first threshold, and the highest that there is.
function warning.level(): (number, number)
	return level, #rows()
end

-- The present level's row, or nil at level 0.
function warning.row(): any
	return rows()[level]
end

function warning.score(): number
	return score
end

-- The share of the way from this level's threshold to the next; 1 at the top.
function warning.progress(): number
	local reached, next_row = rows()[level], rows()[level + 1]
	local from = if reached then reached.score else 0
	return if next_row and next_row.score > from then math.clamp((score - from) / (next_row.score - from), 0, 1) else 1
end

on("scored", function(points: number)
	if file then
		score += points
		rise()
	end
end)

on("reloaded", function()
	if file then
		warning.check(file)
		level = math.min(level, #rows())
		rise()
	end
end)

on("check", function()
	if pcall(data, "warning.csv") then
		warning.check("warning.csv")
	end
end)

return warning
