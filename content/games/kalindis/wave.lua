-- The wave rises from the first jump on, ever faster, and kills. Its `pos` is its crest.
local DEPTH = 2000
local CREST_PERIOD, CREST_HEIGHT = 180, 260
local DEEP = "#190830"

-- Two rows of crests slide past each other, one behind the jellyfish and one before it.
local function draw_crests(self: Entity, direction: number, lift: number, layer: number, tint: Color)
	local slide = self.slide * direction % CREST_PERIOD - CREST_PERIOD / 2
	draw.sprite(
		if self.frozen_ticks > 0 then "art/wave_frozen.svg" else "art/wave.svg",
		self.pos + vec(slide, CREST_HEIGHT / 2 - lift + 5 * direction * math.sin(self.slide / 25)),
		{ layer = layer, tint = tint, flip = direction < 0 }
	)
end

kind "wave" {
	is = { "hazard" },
	outcome = "swept",
	shape = polygon { vec(-500, 0), vec(500, 0), vec(500, DEPTH), vec(-500, DEPTH) },
	pos = vec(0, 250),
	speed = 50,
	acceleration = 2.5,
	-- Out of sight it keeps within this distance, so that a long lead never makes a fall harmless or slow.
	most_behind = 1100,
	rising = false,
	frozen_ticks = 0,
	freeze_ticks = 0,
	slide = 0,

	freeze = function(self: Entity, seconds: number)
		self.freeze_ticks = math.round(seconds * 60)
		self.frozen_ticks = self.freeze_ticks
		emit("wave_frozen", seconds)
	end,
	update = function(self: Entity, dt: number)
		self.vel = vector.zero
		if self.frozen_ticks > 0 then
			self.frozen_ticks -= 1
			if self.frozen_ticks == 0 then
				sound.play("sound/thaw.ogg")
			end
			return
		end
		self.slide += 60 * dt
		local jellyfish = world.first("jellyfish")
		if jellyfish and self.rising then
			self.speed += self.acceleration * dt
			self.vel = vec(0, -self.speed)
			if self.pos.y > jellyfish.pos.y + self.most_behind then
				self.pos = vec(0, jellyfish.pos.y + self.most_behind)
			end
		end
	end,
	draw = function(self: Entity)
		draw_crests(self, -1, 62, 7, "#9a86b8")
		draw_crests(self, 1, 44, 20, "white")
		draw.rect(self.pos + vec(0, 200), vec(1000, DEPTH), { anchor = vec(0.5, 0), color = DEEP, layer = 20 })
	end,
}

on("start", function()
	spawn("wave")
end)

on("jumped", function()
	for _, wave in world.all("wave") do
		wave.rising = true
	end
end)
