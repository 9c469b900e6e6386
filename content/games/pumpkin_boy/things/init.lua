-- The families of what stands in a level.
local effects = require("../effects")

local LOST_BELOW = -3.5

-- A map puts it on the ground, so it is raised by `lift` to where the middle of its shape belongs.
kind "standing" {
	lift = 0,
	spawned = function(self: Entity)
		self.pos += vec(0, self.lift, 0)
	end,
}

kind "obstacle" { is = { "standing" }, solid = true }

-- It fades while it hides the boy or his head.
kind "blocker" { is = { "obstacle" }, alpha = 1 }

-- It presses plates and keeps gates from closing on it. If it falls off the world, it comes back at `home`.
kind "weight" {
	is = { "standing" },
	spawned = function(self: Entity)
		self.home = self.pos
		kinds.standing.spawned(self)
	end,
	come_back = function(self: Entity)
		self.pos, self.vel = self.home + vec(0, self.lift + 0.05, 0), vector.zero
		self.rotation, self.angular_vel = vector.zero, vector.zero
		sound.play("sound/fall.ogg")
		effects.sparks(self.pos, 20)
		emit("came_back", self)
	end,
}

on("tick", function()
	for _, weight in world.all("weight") do
		if weight.pos.y < LOST_BELOW and not weight.parent then
			weight:come_back()
		end
	end
end)
