-- What dresses a level. A prop with a shape is in the way; one without is not.
local scatter = require("../scatter")

kind "prop" {
	is = { "obstacle" },
	-- How far it may be turned, in radians, and how much larger or smaller it may be.
	askew = math.pi,
	variety = 0.15,
	spawned = function(self: Entity)
		kinds.standing.spawned(self)
		self.model_offset = vec(0, -self.lift, 0)
		self.rotation += vec(0, (scatter(self.pos, 1) * 2 - 1) * self.askew, 0)
		self.scale = 1 + (scatter(self.pos, 2) * 2 - 1) * self.variety
	end,
}

kind "tree" { is = { "prop" }, model = "models/tree.glb", animation = "sway", shape = capsule(0.3, 1.6), lift = 0.8 }
kind "dead_tree" { is = { "prop" }, model = "models/dead_tree.glb", shape = capsule(0.25, 1.6), lift = 0.8 }
kind "grave" { is = { "prop" }, model = "models/grave.glb", shape = box(0.6, 0.8, 0.3), lift = 0.4, askew = 0.3 }
kind "hay" { is = { "prop" }, model = "models/hay.glb", shape = box(0.9, 0.6, 0.6), lift = 0.3, askew = 0.6 }
kind "bush" { is = { "prop" }, model = "models/bush.glb", shape = box(0.6, 0.6, 0.6), lift = 0.3 }
kind "mushrooms" { is = { "prop" }, model = "models/mushrooms.glb", solid = false }
kind "cottage" { is = { "prop" }, model = "models/cottage.glb", solid = false, askew = 0, variety = 0 }
kind "fence" {
	is = { "prop" },
	model = "models/fence.glb",
	shape = box(1, 0.8, 0.15),
	lift = 0.4,
	askew = 0,
	variety = 0,
}

-- The boy as he stands for the title and the ending.
kind "poser" {
	model = "models/body.glb",
	animation = "idle",
	draw = function(self: Entity)
		local beat = world.time * 2.2
		local pos = self.pos + vec(0, 1.22 + 0.7 * math.max(0, math.sin(beat)), 0)
		draw.model("models/head.glb", pos, { rotation = vec(-0.25, 0.4 * math.sin(beat / 2), 0) })
		draw.light(pos + vec(0, 0.3, 0.9), { color = "#ffa347", range = 5 })
	end,
}
