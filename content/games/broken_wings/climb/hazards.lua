-- What sends the climber back to the last lantern.
local effects = require("../effects")
local palette = require("../palette")

kind "hazard" {}

-- The class of a tile in levels/tiles.tsx.
kind "thorns" { is = { "hazard" } }

kind "teardrop" { is = { "hazard" }, shape = circle(6), sprite = "art/bullet_tear.svg", angle = math.pi / 2, layer = 4 }

-- A mask that lets a tear fall every so many `seconds`. `phase` is the share of the first wait that has passed.
kind "mourner" {
	sprite = "art/enemy_weeper.svg",
	frames = 8,
	fps = 8,
	scale = 0.65,
	layer = 5,
	seconds = 1.7,
	phase = 0,
	tear_speed = 330,
	reach = 480,

	spawned = function(self: Entity)
		self:wait(self.seconds * (1 - self.phase))
	end,

	wait = function(self: Entity, seconds: number)
		self.due = world.time + seconds
		self:after(seconds, "weep")
	end,

	weep = function(self: Entity)
		local hit = world.ray(self.pos, self.pos + vec(0, self.reach), "rock")
		local drop = if hit then hit.pos.y - self.pos.y else self.reach
		spawn("teardrop", { pos = self.pos, vel = vec(0, self.tear_speed), lifetime = drop / self.tear_speed })
		self:after(drop / self.tear_speed, "splash", self.pos + vec(0, drop))
		self:wait(self.seconds)
	end,

	splash = function(_self: Entity, pos: vector)
		effects.sparks(pos, palette.magenta, 5, 110)
	end,

	draw = function(self: Entity)
		local welling = 1 - math.min(1, 2 * (self.due - world.time))
		effects.glow(self.pos + vec(0, 10), 70, palette.magenta, math.clamp(welling, 0, 1))
	end,
}
