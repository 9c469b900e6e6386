-- Kinds for the tests of rigid bodies in 2D. Started with "heap", it is a scene in mid-tumble, for --verify-state.
kind "wall" { shape = box(1280, 40), solid = true, fill = "gray" }
kind "crate" { shape = box(40, 40), body = "rigid", gravity = vec(0, 900), fill = "peru" }

on("start", function(scene)
	spawn("wall", { pos = vec(640, 700) })
	if scene == "heap" then
		local shapes = { box(60, 30), circle(20), capsule(12, 40), polygon { vec(-25, 15), vec(25, 15), vec(0, -30) } }
		world.every(0.1, function()
			spawn("crate", { pos = vec(math.random(500, 700), 100), shape = shapes[math.random(4)], spin = 3 })
		end)
	end
end)
