-- The ground and the walls. Each takes its shape from the `size` that the map gives it.
local scatter = require("../scatter")

local SOIL_DEPTH, TURF = 1.3, 0.16
-- Higher turf is brighter, or a ledge that faces away from the camera would not show.
local GLOW_PER_METRE = 0.1

local function fill_cells(self: Entity, bottom: number, top: number)
	self.shape = box(self.size.x, top - bottom, self.size.z)
	self.pos += vec(0, (top + bottom) / 2, 0)
end

kind "land" {
	is = { "blocker" },
	fill = "white",
	texture = "art/dirt.svg",
	texture_size = 2,
	friction = 0.9,
	rise = 0,
	spawned = function(self: Entity)
		self.top = self.pos
		fill_cells(self, -SOIL_DEPTH - self.rise, 0)
	end,
	-- The turf lies just proud of the soil so that the two do not flicker.
	draw = function(self: Entity)
		local glow = math.max(0, self.rise) * GLOW_PER_METRE
		draw.shape(
			box(self.size.x + 0.01, TURF, self.size.z + 0.01),
			self.top + vec(0, 0.01 - TURF / 2, 0),
			{ color = "white", texture = "art/grass.svg", texture_size = 3, alpha = self.alpha, glow = glow }
		)
	end,
}

-- The ragged rock under the rim that faces the camera.
kind "crag" {
	fill = "#9a8fb8",
	texture = "art/stone.svg",
	texture_size = 2,
	shadow = false,
	spawned = function(self: Entity)
		local depth, width = 0.5 + 1.7 * scatter(self.pos, 1), 0.8 + 0.18 * scatter(self.pos, 2)
		self.shape = box(width, depth, width)
		self.pos -= vec(0, SOIL_DEPTH + depth / 2, 0)
	end,
}

kind "path" {
	shape = box(0.74, 0.05, 0.74),
	fill = "#d8cfe0",
	texture = "art/stone.svg",
	texture_size = 1.5,
	shadow = false,
	spawned = function(self: Entity)
		self.rotation = vec(0, (scatter(self.pos, 1) - 0.5) * 0.5, 0)
	end,
}

-- It climbs a metre along its own x.
kind "ramp" {
	is = { "obstacle" },
	fill = "#d8cfe0",
	texture = "art/stone.svg",
	texture_size = 1.5,
	friction = 0.9,
	spawned = function(self: Entity)
		local yaw: number = math.rad(self.turn)
		local uphill = vec(math.cos(yaw), 0, -math.sin(yaw))
		local run = math.abs(vector.dot(self.size, uphill))
		local slope = math.atan2(1, run)
		local normal, thickness = vec(0, math.cos(slope), 0) - uphill * math.sin(slope), math.cos(slope)
		self.shape = box(math.sqrt(run * run + 1), thickness, self.size.x + self.size.z - run - 0.02)
		self.pos += vec(0, 0.5, 0) - normal * thickness / 2
		self.rotation = vec(0, yaw, slope)
	end,
}

kind "hedge" {
	is = { "blocker" },
	fill = "white",
	texture = "art/hedge.svg",
	texture_size = 1.5,
	bottom = 0,
	top = 0.7,
	spawned = function(self: Entity)
		fill_cells(self, self.bottom, self.top)
	end,
}

-- A beam that the boy passes only without his head.
kind "low_gap" {
	is = { "hedge" },
	texture = "art/wood.svg",
	bottom = 1.08,
	top = 1.36,
	beam_depth = 0.4,
	spawned = function(self: Entity)
		self.size = vec(self.size.x + 0.4, 0, self.beam_depth)
		kinds.hedge.spawned(self)
	end,
	draw = function(self: Entity)
		local height: number = self.top + 0.15
		for side = -1, 1, 2 do
			draw.shape(
				box(0.24, height, self.beam_depth + 0.66),
				self.pos + vec(side * (self.size.x / 2 - 0.1), (height - self.top - self.bottom) / 2, 0),
				{ color = self.fill, texture = self.texture }
			)
		end
	end,
}

-- One that only the head passes.
kind "burrow" { is = { "low_gap" }, fill = "#d8cfe0", texture = "art/stone.svg", bottom = 0.76, top = 1.06 }

-- A ditch one crate deep. The boy and his head come back out of it; a crate stays, as a bridge.
kind "bog" {
	spawned = function(self: Entity)
		-- It catches well above its water, before anyone can scramble up the far bank.
		fill_cells(self, -1, -0.2)
		self:every(0.2, "bubble")
	end,
	bubble = function(self: Entity)
		local spot = self.pos + self.size * vec(math.random() - 0.5, 0, math.random() - 0.5)
		particles.burst {
			pos = spot + vec(0, 0.3, 0),
			count = 1,
			speed = 0.5,
			spread = 0.3,
			life = 1.2,
			color = "#9fffe0",
		}
	end,
	draw = function(self: Entity)
		local water = box(self.size.x, 0.7, self.size.z)
		draw.shape(water, self.pos - vec(0, 0.05, 0), { color = "#1f9a6e", glow = 0.45, alpha = 0.85, shadow = false })
	end,
}
