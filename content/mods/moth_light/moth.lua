-- A moth circles the hero ever closer and sheds dust, which hangs in the air behind it.
local arena = require("@broken_wings/fight/arena")

require("./glimmer")

kind "moth" {
	is = { "enemy" },
	shape = circle(20),
	sprite = "art/moth.svg",
	frames = 6,
	fps = 14,
	max_health = 4,
	points = 120,
	speed = 210,
	skills = { "circle_light", "shed_dust" },
}

kind "dust" { is = { "bullet" }, shape = circle(5), sprite = "art/moth_dust.svg", drag = 1.5, lifetime = 2.4 }

kind "circle_light" {
	is = { "steering" },
	-- How far off it circles, and how many pixels closer it comes each second.
	radius = 300,
	closing = 22,

	effect = function(self: Entity, moth: Entity)
		self.radius = math.max(0, self.radius - self.closing * self.cooldown)
		local too_far = vector.magnitude(arena.hero_pos() - moth.pos) - self.radius
		-- Straight at the hero from afar, and at a right angle on the circle.
		local swerve = math.clamp(math.pi / 2 - too_far / 90, 0.2, 2.4)
		local angle = arena.angle_to_hero(moth.pos) + swerve + 0.3 * math.sin(9 * world.time + moth.id)
		moth.vel = arena.heading(angle) * moth.speed
		moth.spin = arena.turn(moth.angle, angle) / self.cooldown
	end,
}

kind "shed_dust" {
	is = { "skill" },
	delay = 1.5,
	cooldown = 0.9,

	effect = function(_self: Entity, moth: Entity)
		spawn("dust", { pos = moth.pos, vel = arena.heading(arena.angle_to_hero(moth.pos)) * 110, spin = 2 })
	end,
}

on("enemy_defeated", function(enemy: Entity)
	if enemy:is("moth") then
		spawn("glimmer", { pos = arena.clamp(enemy.pos) })
	end
end)
