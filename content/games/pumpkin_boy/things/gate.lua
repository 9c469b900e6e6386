-- A gate is open while every plate of its `color` has a weight on it.
local effects = require("../effects")

local PRESSING = box(0.6, 0.3, 0.6)
local DOORWAY = box(0.9, 1.8, 0.3)
local HEIGHT, SLIDE_SECONDS = 2, 0.3

kind "plate" {
	model = "models/plate.glb",
	color = "white",
	pressed = false,
	spawned = function(self: Entity)
		self.tint = self.color
	end,
	update = function(self: Entity)
		local pressed = #world.overlap(PRESSING, self.pos + vec(0, 0.15, 0), "weight") > 0
		if pressed ~= self.pressed then
			self.pressed = pressed
			sound.play("sound/plate.ogg", { pitch = if pressed then 1 else 0.8 })
			emit("plate_changed", self)
		end
		self.glow, self.model_offset = if pressed then 1 else 0.25, vec(0, if pressed then -0.05 else 0, 0)
	end,
	draw = function(self: Entity)
		if self.pressed then
			draw.light(self.pos + vec(0, 1.3, 0.4), { color = self.color, range = 3 })
		end
	end,
}

kind "gate" {
	is = { "obstacle" },
	shape = box(1, HEIGHT, 0.2),
	lift = HEIGHT / 2,
	model = "models/gate.glb",
	model_offset = vec(0, -HEIGHT / 2, 0),
	color = "white",
	open = false,
	sunk = 0,

	is_called = function(self: Entity): boolean
		for _, plate in world.all("plate") do
			if plate.color == self.color and not plate.pressed then
				return false
			end
		end
		return true
	end,

	update = function(self: Entity, dt: number)
		local is_held = not self.solid and #world.overlap(DOORWAY, self.pos, "weight", self.rotation) > 0
		local open = is_held or self:is_called()
		if open ~= self.open then
			self.open = open
			sound.play("sound/gate.ogg", { pitch = if open then 1 else 0.85 })
			effects.dust(self.pos - vec(0, self.lift, 0), 10)
			emit("gate_changed", self)
		end
		self.sunk = math.clamp(self.sunk + (if open then dt else -dt) / SLIDE_SECONDS, 0, 1)
		self.solid = self.sunk < 1
		-- It shrinks rather than sinks, or it would show under the island.
		self.scale = vec(1, 1 - 0.97 * self.sunk, 1)
	end,

	-- Posts with globes in its plates' colour.
	draw = function(self: Entity)
		local across = vec(math.cos(self.rotation.y), 0, -math.sin(self.rotation.y)) * 0.64
		for side = -1, 1, 2 do
			local post = self.pos + across * side
			draw.shape(box(0.3, HEIGHT, 0.4), post, { color = "#d8cfe0", texture = "art/stone.svg" })
			draw.shape(circle(0.16), post + vec(0, self.lift + 0.14, 0), { color = self.color, glow = 0.5 + self.sunk })
		end
	end,
}
