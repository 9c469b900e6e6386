-- What the town throws at the gull, and the skills that throw it.
require("@std/skills")
local round = require("./round")
local style = require("./style")
local town = require("./town")

kind "missile" {
	lifetime = 4,
	layer = 52,
	touch = {
		gull = function(self: Entity, gull: Entity)
			self:strike(gull)
		end,
		street = function(self: Entity)
			self:remove()
		end,
	},
	strike = function(self: Entity, gull: Entity)
		if gull:hurt(self.harm) then
			self:remove()
		end
	end,
}

kind "sandal" {
	is = { "missile" },
	shape = circle(9),
	sprite = "art/sandal.svg",
	gravity = vec(0, 520),
	spin = 13,
	harm = 7,
}

kind "dart" { is = { "missile" }, shape = circle(5), sprite = "art/dart.svg", lifetime = 2.5, harm = 8 }

kind "net" {
	is = { "missile" },
	shape = circle(22),
	sprite = "art/net.svg",
	gravity = vec(0, 420),
	spin = 4,
	harm = 12,
	tangle_seconds = 0.8,

	strike = function(self: Entity, gull: Entity)
		if gull.dashing > 0 then
			self:remove()
			particles.burst { pos = self.pos, sprite = self.sprite, pieces = 3, gravity = self.gravity, spin = { -6, 6 } }
			emit("net_torn", self)
		elseif gull:hurt(self.harm) then
			self:remove()
			gull.tangled = self.tangle_seconds
			emit("netted", gull)
		end
	end,
}

-- Throws `count` of `missile` at where the gull is heading. The wind-up shows, so that the player can change course.
kind "throw" {
	is = { "skill" },
	delay = 1,
	windup = 0.55,
	count = 1,
	spread = 0,
	-- The share of the gull's speed that it allows for.
	lead = 0.6,
	sound = "sound/throw.ogg",
	layer = 52,

	aim = function(self: Entity): vector?
		local gull = world.first("gull")
		if gull == nil then
			return nil
		end
		local shot = { pos = self.pos, target = gull.pos, target_vel = gull.vel * self.lead, speed = self.speed }
		return (trajectory.aim(self.missile, shot))
	end,

	condition = function(self: Entity): boolean
		return round.phase == "playing" and town.is_near(self.pos, -20) and self:aim() ~= nil
	end,

	effect = function(self: Entity)
		local vel: vector? = self:aim()
		if vel then
			local angle = math.atan2(vel.y, vel.x)
			spawner.fan(self.missile, {
				pos = self.pos,
				count = self.count,
				spread = self.spread,
				angle = angle,
				speed = self.speed,
				spin = kinds[self.missile].spin,
			})
			town.play(self.sound, self.pos)
		end
	end,

	draw = function(self: Entity)
		if self.casting then
			local pos = self.pos - vec(0, 58)
			draw.circle(pos, 9 + 6 * self:progress(), { color = style.RED })
			draw.text("!", pos, { size = 20, font = "bold", anchor = vec(0.5, 0.5) })
		end
	end,
}

kind "throw_sandal" { is = { "throw" }, missile = "sandal", speed = 680, cooldown = 2.6, lead = 0.3 }

kind "throw_net" { is = { "throw" }, missile = "net", speed = 690, cooldown = 3 }

kind "throw_volley" { is = { "throw_net" }, count = 3, spread = 0.6, delay = 3, windup = 0.8, cooldown = 11 }

kind "shoot_dart" { is = { "throw" }, missile = "dart", speed = 520, cooldown = 2.2, sound = "sound/dart.ogg" }

kind "dart_spray" { is = { "shoot_dart" }, count = 5, spread = 0.9, speed = 440, delay = 2, windup = 0.8, cooldown = 3 }

kind "net_cannon" { is = { "throw_net" }, count = 2, spread = 0.3, speed = 600, delay = 4, lead = 1 }
