-- The game's base for things that break: a destructible that flashes, cracks and makes a noise.
require("@std/destructible")
local popups = require("./popups")
local town = require("./town")

local FLASH_SECONDS = 0.14
local HINT_SECONDS = 3
local HINTS = { dash = "Poop on it!", poop = "Dash into it!" }

kind "wreckable" {
	is = { "destructible" },
	sound = "sound/crunch.ogg",
	shake = 3,
	dust = 5,

	shatter = function(self: Entity)
		kinds.destructible.shatter(self)
		town.play(self.sound, self.pos)
		camera.shake(self.shake)
		particles.burst {
			pos = self.pos,
			count = self.dust,
			radius = self.dust * 5,
			sprite = "art/puff.svg",
			color = "#f3e6d6",
			alpha = 0.8,
			size = { 24, 48 },
			grow = 1.7,
			drag = 3,
			life = { 0.4, 0.8 },
			layer = 45,
		}
	end,

	draw = function(self: Entity)
		if self.damaged_at == nil then
			return
		end
		local wear = 1 - self.health / kinds[self.kind].health
		local size = self.shape.size or vec(60, 40)
		draw.sprite("art/cracks.svg", self.pos, { scale = math.min(size.x / 96, size.y / 64) * (0.5 + wear / 2) })
		local flash = 1 - (world.time - self.damaged_at) / FLASH_SECONDS
		if flash > 0 then
			draw.sprite(self.sprite, self.pos, {
				frames = self.frames,
				scale = self.scale,
				flip = self.flip,
				angle = self.angle,
				additive = true,
				alpha = flash * 0.7 * draw.flashes(),
			})
		end
	end,
}

-- Whatever stands in the street by itself.
kind "prop" { is = { "wreckable" }, layer = 2 }

on("damaged", function(victim: Entity)
	if victim:is("wreckable") and victim.health > 0 then
		victim.damaged_at = world.time
		town.play("sound/thud.ogg", victim.pos)
	end
end)

on("resisted", function(victim: Entity, damage_type: string)
	local hint = HINTS[damage_type] and (victim.hint or HINTS[damage_type])
	if hint and world.time >= (victim.next_hint or 0) then
		victim.next_hint = world.time + HINT_SECONDS
		popups.show(hint, victim.pos)
	end
end)
