return function(size)
	local mean = 0

	local function frame(tick)
		local values, total = {}, 0
		for place = 1, 100 do
			values[place] = 0.3
		end
		for i = 1, size do
			local place = i % 100 + 1
			local value = values[place] * 0.5 + math.sqrt(i + tick)
			values[place] = value
			total = total + value
		end
		mean = total / size
	end

	local function work()
		return mean
	end

	return { frame = frame, work = work }
end
