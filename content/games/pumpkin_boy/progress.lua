-- The order of the levels, the best times that outlast a run, and this run's score.
local FULL_MARKS, LEAST_MARKS, MARKS_PER_SECOND = 1000, 200, 5

local progress = { marks = {} :: { [string]: number } }

-- The row of levels.toml with that id, and its number; or nil, if an edit or a mod has taken it away.
function progress.find(id: string): (any, number)
	for number, plan in data("levels.toml").levels do
		if plan.id == id then
			return plan, number
		end
	end
	return nil, 0
end

function progress.best(id: string): number?
	return store.get(`best_{id}`)
end

function progress.is_open(number: number): boolean
	local levels = data("levels.toml").levels
	return number == 1 or progress.best(levels[number - 1].id) ~= nil or progress.best(levels[number].id) ~= nil
end

function progress.marks_for(seconds: number): number
	return math.max(LEAST_MARKS, FULL_MARKS - math.floor(seconds * MARKS_PER_SECOND))
end

function progress.record(id: string, seconds: number)
	progress.marks[id] = math.max(progress.marks_for(seconds), progress.marks[id] or 0)
	store.set(`best_{id}`, math.min(seconds, progress.best(id) or seconds))
end

function progress.score(): number
	local total = 0
	for _, marks in progress.marks do
		total += marks
	end
	return total
end

return progress
