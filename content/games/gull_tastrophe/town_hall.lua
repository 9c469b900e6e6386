-- The town hall, and the cordon that keeps it safe until the siege is survived.
require("./buildings")

local CORDON_COLOR = "#7fd0ff"
local CORDON_MESH = 40

kind "hall_block" {
	is = { "block" },
	health = 5,
	hurt_by = { dash = 1, blast = 1 },
	hint = "Cordoned off!",
	pieces = 7,
	shake = 14,
	dust = 22,
	rewards = { fish = 1 },

	damage = function(self: Entity, damage_type: string, amount: number?, source: Entity?): number
		local is_guarded = world.first("cordon") ~= nil
		return kinds.block.damage(self, damage_type, if is_guarded then 0 else amount, source)
	end,

	destroyed = function(self: Entity)
		if world.count("hall_block") == 0 then
			emit("hall_wrecked", self)
		end
	end,
}

kind "cordon" {
	shape = false,
	layer = 3,
	draw = function(self: Entity)
		local size: vector = self.size
		local corner = self.pos - size / 2
		local mesh = { color = CORDON_COLOR, alpha = 0.4 + 0.15 * math.sin(world.time * 3) }
		draw.rect(self.pos, size, { color = CORDON_COLOR, alpha = 0.14 })
		draw.rect(self.pos, size, { color = CORDON_COLOR, stroke = 5 })
		for x = CORDON_MESH, size.x - 1, CORDON_MESH do
			draw.line(corner + vec(x, 0), corner + vec(x, size.y), mesh)
		end
		for y = CORDON_MESH, size.y - 1, CORDON_MESH do
			draw.line(corner + vec(0, y), corner + vec(size.x, y), mesh)
		end
	end,
}

on("siege_survived", function()
	for _, cordon in world.all("cordon") do
		cordon:remove()
		particles.burst { pos = cordon.pos, radius = cordon.size.x / 2, count = 120, color = CORDON_COLOR, life = 1.2 }
	end
end)
