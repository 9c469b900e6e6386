-- Adds a firefly to the game. Change anything here while `reprise dev` runs, and save.
-- To change one of the game's kinds: patch("GAME:KIND", function(fields) fields.speed = 500 end)
local RADIUS = 120

kind "firefly" {
	update = function(self: Entity)
		local goal = camera.pos + vec(math.cos(world.time), math.sin(world.time * 2) / 2) * RADIUS
		self.vel = (goal - self.pos) * 4
	end,
	draw = function(self: Entity)
		draw.circle(self.pos, 30, { color = "gold", soft = 30, additive = true, layer = 2000 })
		draw.circle(self.pos, 5, { layer = 2000 })
	end,
}

on("start", function()
	spawn("firefly", { pos = camera.pos })
end)
