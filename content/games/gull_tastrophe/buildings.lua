-- The blocks that buildings are stacked from. The map gives each its picture and its size.
require("./doorway")
require("./wreckable")
require("@std/stack")
local town = require("./town")

kind "block" {
	is = { "wreckable", "stacked" },
	size = vec(144, 72),
	health = 2,
	hurt_by = { dash = 1, blast = 1 },
	sound = "sound/collapse.ogg",
	pieces = 5,
	shake = 6,
	dust = 10,
	fall_style = "in_quad",
	fall_seconds = 0.38,
	spawned = function(self: Entity)
		self.shape = box(self.size.x, self.size.y)
	end,
}

kind "storey" { is = { "block" }, rewards = { chips = 0.6 } }

kind "shop" {
	is = { "block", "doorway" },
	rewards = { chips = 2, fish = 0.5 },
	spawned = function(self: Entity)
		kinds.block.spawned(self)
		kinds.doorway.spawned(self)
	end,
}

-- The gull can land on a roof.
kind "roof" { is = { "block" }, solid = true, one_way = true, hurt_by = { dash = 2, poop = 1, blast = 2 } }

kind "glasshouse" { is = { "roof" }, health = 1, sound = "sound/smash.ogg", pieces = 7, rewards = { chilli = 0.6 } }

kind "rubble" { sprite = "art/rubble.svg", layer = -2 }

on("stack_settled", function(pile: Entity)
	if pile.is_building then
		town.play("sound/thud.ogg", pile.pos)
		camera.shake(5)
		for _, side in { -1, 1 } do
			particles.burst {
				pos = pile.pos + vec(side * 70, -8),
				count = 6,
				sprite = "art/puff.svg",
				color = "#f3e6d6",
				size = { 16, 34 },
				angle = math.atan2(-0.25, side),
				spread = 0.6,
				speed = { 80, 260 },
				drag = 4,
			}
		end
	end
end)

on("stack_emptied", function(pile: Entity)
	if pile.is_building then
		emit("building_levelled", spawn("rubble", { pos = pile.pos - vec(0, 13) }))
	end
end)
