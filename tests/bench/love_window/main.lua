--# selene: allow(undefined_variable, incorrect_standard_library_use)
-- Usage: love . COUNT FRAMES. Sprites in a SpriteBatch, or with a count of 0 an empty window. Prints one JSON line.
local function median(times)
	local late = { unpack(times, math.floor(#times / 2) + 1) }
	table.sort(late)
	return late[math.floor(#late / 2) + 1] * 1000
end

function love.run()
	local count, frames = tonumber(arg[2]), tonumber(arg[3])
	local batch = count > 0 and love.graphics.newSpriteBatch(love.graphics.newImage("dot.png"), count, "stream")
	local dots, whole, own = {}, {}, {}
	for i = 1, count do
		dots[i] = { i * 0.7548776662 % 1 * 1280, i * 0.5698402910 % 1 * 720, math.cos(i) / 6, math.sin(i) / 6 }
	end
	return function()
		local start = love.timer.getTime()
		love.event.pump()
		love.graphics.clear()
		if batch then
			batch:clear()
			for _, dot in ipairs(dots) do
				dot[1], dot[2] = dot[1] + dot[3], dot[2] + dot[4]
				batch:add(dot[1] - 4, dot[2] - 4)
			end
		end
		own[#own + 1] = love.timer.getTime() - start
		if batch then
			love.graphics.draw(batch)
		end
		love.graphics.present()
		whole[#whole + 1] = love.timer.getTime() - start
		if #whole == frames then
			print(('{"frame_ms":%.3f,"engine_ms":%.3f}'):format(median(whole), median(own)))
			io.stdout:flush()
			return 0
		end
	end
end
