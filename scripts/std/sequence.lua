-- Steps that take time, as plain state that can be saved and rewound. See docs/reference/sequence.md.
local sequence = {}

-- `waits` is the run's count of waits when the present round began.
type Frame = { steps: { any }, next: number, rounds_left: number, waits: number }

local Run = {}
Run.__index = Run

-- The runs whose owners can be removed.
local owned: { any } = {}

local function is_orphan(run: any): boolean
	return type(run.owner) == "table" and run.owner.alive == false
end

function sequence.wait_until(condition: (owner: any) -> any): any
	return { condition = condition }
end

function sequence.wait_for(event: string): any
	return { event = event }
end

-- Repeats steps that many times, or for ever.
function sequence.loop(steps: { any }, times: number?): any
	return { steps = steps, times = times or math.huge }
end

local function resume(run: any)
	run.timer = nil
	local waits: number = run.waits
	while run.running do
		local frame: Frame? = run.frames[#run.frames]
		if frame == nil or is_orphan(run) then
			return run:stop()
		end
		local step = frame.steps[frame.next]
		local wait = nil
		frame.next += 1
		if step == nil then
			frame.next, frame.rounds_left = 1, frame.rounds_left - 1
			if frame.rounds_left <= 0 then
				table.remove(run.frames)
			elseif frame.rounds_left == math.huge and frame.waits == waits then
				-- An endless loop with no wait in it gets one round a tick.
				wait = 0
				frame.waits += 1
			else
				frame.waits = waits
			end
		elseif type(step) == "number" then
			wait = step
		elseif type(step) == "function" then
			wait = (step :: any)(run.owner)
		elseif type(step) ~= "table" or not (step.condition or step.event or step.steps) then
			error(`step {frame.next - 1} of the sequence must be a function, seconds, a wait or a loop, not {step}`)
		elseif step.condition and not step.condition(run.owner) then
			frame.next -= 1
			wait = 0
		elseif step.event then
			run.event, run.waits = step.event, waits + 1
			run.listener = on(step.event, function()
				run:unlisten()
				run:resume()
			end)
			return
		elseif step.steps and step.times >= 1 then
			table.insert(run.frames, { steps = step.steps, next = 1, rounds_left = step.times // 1, waits = waits })
		end
		if type(wait) == "number" and run.running then
			run.timer, run.waits = world.after(wait, run.resume, run), waits + 1
			return
		end
	end
end
Run.resume = resume

function Run.unlisten(run: any)
	if run.listener then
		off(run.event, run.listener)
		run.listener = nil
	end
end

function Run.stop(run: any)
	run.running = false
	world.cancel(run.timer)
	run:unlisten()
end

-- Runs the steps up to the first wait. Functions get `owner`; if that is an entity, its removal stops the run.
function sequence.start(steps: { any }, owner: any): any
	local first: Frame = { steps = steps, next = 1, rounds_left = 1, waits = 0 }
	local run = setmetatable({ frames = { first }, owner = owner, running = true, waits = 0 }, Run)
	resume(run)
	if run.running and type(owner) == "table" and owner.alive then
		table.insert(owned, run)
	end
	return run
end

-- A run that waits for an event might otherwise never notice that its owner has gone.
on("tick", function()
	for place = #owned, 1, -1 do
		local run = owned[place]
		if is_orphan(run) or not run.running then
			run:stop()
			owned[place] = owned[#owned]
			table.remove(owned)
		end
	end
end)

return sequence
