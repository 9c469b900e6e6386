-- `--start COUNT` sprites drift across the window.
kind "dot" { sprite = "dot.png" }

on("start", function(count)
	for i = 1, count do
		local pos = vec(i * 0.7548776662 % 1 * 1280, i * 0.5698402910 % 1 * 720)
		spawn("dot", { pos = pos, vel = vec(math.cos(i), math.sin(i)) * 10 })
	end
end)
