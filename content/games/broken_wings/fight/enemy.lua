-- What every enemy has: health, points, and a list of skills that is the whole of its behaviour.
local effects = require("../effects")
local palette = require("../palette")

require("@std/skills")
require("./harm")

-- A blow gives a short flash, and a glow that outlasts the gap between two shots, so that it is steady under fire.
local FLASH_SECONDS, GLOW_SECONDS = 0.05, 0.6
local FLASH_ALPHA, GLOW_ALPHA = 0.3, 0.35

kind "enemy" {
	is = { "harm", "skilled" },
	layer = 5,
	max_health = 1,
	points = 50,
	speed = 150,
	-- The width of the light that a blow leaves on it.
	glow_width = 130,
	struck_at = -math.huge,

	spawned = function(self: Entity)
		self.health = self.health or self.max_health
		kinds.skilled.spawned(self)
	end,

	hurt = function(self: Entity, damage: number)
		self.health -= damage
		self:flinch()
		if self.health <= 0 then
			self:defeat()
		end
	end,

	flinch = function(self: Entity)
		self.struck_at, self.flinching = world.time, true
		self:after(FLASH_SECONDS, "recover")
		sound.play("sound/enemy_hit.ogg", { pitch = { 0.9, 1.15 } })
	end,

	recover = function(self: Entity)
		self.flinching = nil
	end,

	defeat = function(self: Entity)
		self:remove()
		effects.smoke(self.pos, 22, 6)
		effects.sparks(self.pos, palette.magenta, 16, 320)
		sound.play("sound/enemy_death.ogg", { pitch = { 0.85, 1.2 } })
		emit("enemy_defeated", self)
	end,

	draw = function(self: Entity)
		local age = world.time - self.struck_at
		if age < GLOW_SECONDS then
			local flash = if self.flinching then FLASH_ALPHA * draw.flashes() else 0
			local glow = GLOW_ALPHA * math.min(1, 2 * (1 - age / GLOW_SECONDS))
			effects.glow(self.pos, self.glow_width, palette.amber, flash + glow)
		end
	end,
}

-- In version 1.0.0 a blow set a tint, which a save may still hold.
on("migrate", function(old_version: string)
	if old_version == "1.0.0" then
		for _, enemy in world.all("enemy") do
			enemy.tint = nil
		end
	end
end)
