-- The town hall, and the cordon that keeps it safe until the siege is survived.
require("./buildings")
local style = require("./style")

local CORDON_COLOR = "#7fd0ff"
local CORDON_MESH = 20
local TAPE, TAPE_HEIGHT = "POLICE  ·  NO GULLS  ·  POLICE  ·  NO GULLS  ·  POLICE", 70
local TAPE_LETTERS = { size = 14, font = "bold", color = style.INK, anchor = vec(0.5, 0.5) }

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
		local mesh = { color = CORDON_COLOR, width = 1.5, alpha = 0.35 + 0.1 * math.sin(world.time * 3) }
		draw.rect(self.pos, size, { color = CORDON_COLOR, alpha = 0.14 })
		for x = CORDON_MESH, size.x - 1, CORDON_MESH do
			draw.line(corner + vec(x, 0), corner + vec(x, size.y), mesh)
		end
		for y = CORDON_MESH, size.y - 1, CORDON_MESH do
			draw.line(corner + vec(0, y), corner + vec(size.x, y), mesh)
		end
		for _, x in { 0, size.x } do
			draw.line(corner + vec(x, 0), corner + vec(x, size.y), { color = style.CREAM, width = 8 })
			draw.sprite("art/siren.svg", corner + vec(x, -20))
		end
		for _, y in { 0, size.y - TAPE_HEIGHT } do
			draw.rect(corner + vec(size.x / 2, y), vec(size.x + 16, 22), { color = style.GOLD })
			draw.text(TAPE, corner + vec(size.x / 2, y), TAPE_LETTERS)
		end
	end,
}

on("siege_survived", function()
	for _, cordon in world.all("cordon") do
		cordon:remove()
		particles.burst { pos = cordon.pos, radius = cordon.size.x / 2, count = 120, color = CORDON_COLOR, life = 1.2 }
	end
end)
