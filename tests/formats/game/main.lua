-- Holds a little of each sort of state. The files beside this package are of each released format, and are never remade.
local count, marks = 0, {}

kind "floor" { shape = box(400, 20), solid = true, touch = { walker = function() end } }
kind "walker" { shape = circle(5), body = "character", gravity = vec(0, 500), state = { steps = { taken = 0 } } }

on("start", function()
	spawn("floor", { pos = vec(0, 50) })
	local walker = spawn("walker", { vel = vec(10, 0), fill = "red" })
	spawn("floor", { shape = false }):attach(walker, vec(0, -10))
	marks[walker] = buffer.create(2)
	walker:every(0, function(self)
		self.steps.taken += 1
	end)
	store.set("seen", { true })
end)

on("tick", function()
	count += 1
	local walker = next(marks)
	if count == 91 then
		print(`tick {world.tick}: {count} {walker.steps.taken} {world.count()} {walker.grounded}`)
	elseif count == 120 then
		world.finish { score = count }
	end
end)
