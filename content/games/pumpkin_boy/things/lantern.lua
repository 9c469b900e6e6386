-- The head's flame lights lanterns, and when all are lit the arch lets the boy through, if he has his head on.
local effects = require("../effects")

local FLAME, SPIRIT = "#ffb347", "#8dffd0"

kind "lantern" {
	is = { "obstacle" },
	shape = box(0.2, 1.6, 0.2),
	lift = 0.8,
	model = "models/lantern.glb",
	model_offset = vec(0, -0.8, 0),
	lamp = vec(0, 0.6, 0),
	reach = 1.2,
	lit = false,

	update = function(self: Entity)
		local head = world.first("head")
		if head and not self.lit then
			local offset = head.pos - self.pos
			if vector.magnitude(offset * vec(1, 0, 1)) < self.reach and math.abs(offset.y) < self.lift then
				self:light()
			end
		end
	end,

	light = function(self: Entity)
		self.lit = true
		sound.play("sound/lantern.ogg")
		effects.sparks(self.pos + self.lamp, 36)
		emit("lantern_lit", self)
	end,

	draw = function(self: Entity)
		local lamp = self.pos + self.lamp
		local flicker = 1
			+ (0.07 * math.sin(world.time * 11 + self.id) + 0.05 * math.sin(world.time * 17)) * draw.flashes()
		if self.lit then
			draw.shape(circle(0.14), lamp, { color = "#ffe9a0", glow = 2, shadow = false })
			draw.circle(lamp, 0.8 * flicker, { color = FLAME, soft = 0.8, alpha = 0.55, additive = true })
			draw.light(lamp + vec(0, 0.2, 0.3), { color = FLAME, range = 6, strength = 1.5 * flicker })
		else
			draw.circle(lamp, 0.65 * flicker, { color = "#8fa8ff", soft = 0.65, alpha = 0.7, additive = true })
		end
	end,
}

kind "arch" {
	model = "models/arch.glb",
	reach = 0.75,
	open = false,

	update = function(self: Entity)
		local level, boy = world.first("level"), world.first("boy")
		if not (level and boy) then
			return
		end
		self.open = true
		for _, lantern in level.lanterns do
			self.open = self.open and lantern.lit
		end
		if self.open and world.tick % 6 == 0 then
			particles.burst {
				pos = self.pos + vec(0, 0.7, 0),
				count = 1,
				radius = 0.6,
				speed = 0.8,
				spread = 0.4,
				life = 1.4,
				color = SPIRIT,
				additive = true,
			}
		end
		local is_under = vector.magnitude(boy:feet() - self.pos) < self.reach
		if self.open and is_under and boy.wearing and not level.solved then
			boy.machine:go("cheering")
			effects.sparks(boy.head.pos, 70)
			level:solve()
		end
	end,

	draw = function(self: Entity)
		if self.open then
			local middle, pulse = self.pos + vec(0, 1.1, 0), 0.08 * math.sin(world.time * 3)
			draw.circle(middle, 1.2 + pulse, { color = SPIRIT, soft = 1.2, alpha = 0.7, additive = true })
			draw.light(middle + vec(0, 0, 0.7), { color = SPIRIT, range = 5, strength = 1.2 + pulse })
		end
	end,
}
