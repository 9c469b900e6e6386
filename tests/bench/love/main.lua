--# selene: allow(undefined_variable, incorrect_standard_library_use)
-- Usage: love . SCENE SIZE. Prints one JSON line; docs/performance.md describes the scenes.
local WARMUP, TIMED = 300, 300

function love.errorhandler(message)
	io.stderr:write(debug.traceback(message), "\n")
	os.exit(1)
end

function love.load(args)
	local name, size = args[1], tonumber(args[2])
	local scene = require(name)(size)
	local times = {}
	for tick = 1, WARMUP + TIMED do
		local start = love.timer.getTime()
		scene.frame(tick)
		if tick > WARMUP then
			times[#times + 1] = (love.timer.getTime() - start) * 1000
		end
	end
	table.sort(times)
	print(
		('{"scene":"%s","size":%d,"median_ms":%.4f,"p99_ms":%.4f,"work":%.1f}'):format(
			name,
			size,
			times[TIMED / 2],
			times[TIMED * 0.99],
			scene.work()
		)
	)
	love.event.quit()
end
