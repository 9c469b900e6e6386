-- Kinds for the tests of 3D. Started with "heap", it is a scene in mid-tumble, for --verify-state.
local DOWN = vec(0, -10, 0)

kind "wall" { shape = box(1, 1, 1), solid = true, fill = "gray" }
kind "shot" {
	shape = circle(0.25),
	touch = {
		wall = function(self, other, hit)
			self.hits = (self.hits or 0) + 1
			self.hit, self.struck = self.hit or hit, self.struck or other
		end,
	},
}
kind "ball" { is = { "shot" }, body = "rigid", gravity = DOWN, fill = "orange" }
kind "crate" { is = { "ball" }, shape = box(1, 1, 1), solid = true }
kind "walker" { is = { "shot" }, shape = capsule(0.3, 0.6), body = "character", gravity = DOWN, fill = "teal" }

on("start", function(scene)
	spawn("wall", { shape = box(40, 1, 40), pos = vec(0, -0.5, 0) })
	if scene == "heap" then
		spawn("wall", { shape = box(6, 0.5, 0.5), pos = vec(0, 0.3, 0), angular_vel = vec(0, 1, 0) })
		local walker = spawn("walker", { pos = vec(-4, 1, 0), solid = true, vel = vec(1, 0, 0) })
		spawn("crate", { pos = vec(-4, 3, 0), rotation = vec(0.3, 0.2, 0.1) }):attach(walker)
		world.every(0.2, function()
			local pos = vec(math.random() * 3, 5, math.random() * 3)
			local thrown = spawn(if math.random() < 0.5 then "ball" else "crate", { pos = pos, lifetime = 6 })
			thrown:impulse(vec(-1, 0, -1), pos + vec(0, 0.2, 0))
		end)
	end
end)
