-- Steps that take time, as plain state that can be saved and rewound. See docs/reference/sequence.md.
local sequence = {}

type Frame = { steps: { any }, next: number, rounds_left: number, began: number }

local Run = {}
Run.__index = Run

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
	while run.running do
		local frame: Frame? = run.frames[#run.frames]
		if frame == nil or (run.owner and run.owner.alive == false) then
			return run:stop()
		end
		local step = frame.steps[frame.next]
		local wait = nil
		frame.next += 1
		if step == nil then
			frame.next, frame.rounds_left = 1, frame.rounds_left - 1
			if frame.rounds_left <= 0 then
				table.remove(run.frames)
			elseif frame.rounds_left == math.huge and frame.began == world.tick then
				-- An endless loop with no wait in it gets one round a tick.
				wait = 0
				frame.began = world.tick + 1
			else
				frame.began = world.tick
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
			run.event = step.event
			run.listener = on(step.event, function()
				run:unlisten()
				run:resume()
			end)
			return
		elseif step.steps and step.times >= 1 then
			table.insert(
				run.frames,
				{ steps = step.steps, next = 1, rounds_left = step.times // 1, began = world.tick }
			)
		end
		if type(wait) == "number" and run.running then
			run.timer = world.after(wait, run.resume, run)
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
	local first: Frame = { steps = steps, next = 1, rounds_left = 1, began = world.tick }
	local run = setmetatable({ frames = { first }, owner = owner, running = true }, Run)
	resume(run)
	return run
end

return sequence
