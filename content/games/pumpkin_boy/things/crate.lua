-- A crate tumbles freely, except while the boy holds it.
local effects = require("../effects")

local SIDE = 0.96
-- A little smaller, so that a wall which it only rests against does not count.
local CORE = box(SIDE - 0.02, SIDE - 0.02, SIDE - 0.02)
-- A held crate rides this far above the boy's feet, clear of seams and of crates that serve as bridges.
local CARRIED = 0.06
-- Let go this near the middle of a bog, it drops straight in instead of jamming across the banks.
local SLOT = 0.45
local THUD_SPEED = 2

kind "crate" {
	is = { "obstacle", "weight" },
	shape = box(SIDE, SIDE, SIDE),
	lift = SIDE / 2,
	model = "models/crate.glb",
	scale = SIDE,
	body = "rigid",
	gravity = vec(0, -16, 0),
	mass = 30,
	friction = 0.7,
	falling = 0,

	update = function(self: Entity)
		if self.falling - math.max(0, -self.vel.y) > THUD_SPEED then
			sound.play("sound/thud.ogg", { pitch = 0.7 })
			effects.dust(self.pos - vec(0, self.lift, 0), 14)
		end
		self.falling = -self.vel.y
	end,

	fits = function(self: Entity, pos: vector): boolean
		return #world.overlap(CORE, pos, { solid = true, ignore = self }) == 0
	end,

	-- Squares it up in the boy's hands, and returns whether there was room to.
	take = function(self: Entity, boy: Entity): boolean
		local height: number = boy:feet().y + self.lift + CARRIED
		local pos = vec(self.pos.x, height, self.pos.z)
		if not self:fits(pos) then
			pos = vec(math.round(pos.x), height, math.round(pos.z))
		end
		if not self:fits(pos) then
			return false
		end
		self.pos, self.rotation, self.vel, self.angular_vel = pos, vector.zero, vector.zero, vector.zero
		self.kinematic, self.solid = true, false
		self:attach(boy, pos - boy.pos)
		return true
	end,

	let_go = function(self: Entity)
		self:detach()
		self.kinematic, self.solid, self.vel = false, true, vector.zero
		local slot = vec(math.round(self.pos.x), self.pos.y, math.round(self.pos.z))
		local below = world.ray(self.pos, self.pos - vec(0, 2, 0), "bog")
		if below then
			local along = if below.entity.size.x > below.entity.size.z then vec(1, 0, 0) else vec(0, 0, 1)
			local shift = (slot - self.pos) * (vector.one - along)
			if vector.magnitude(shift) < SLOT and self:fits(self.pos + shift) then
				self.pos += shift
			end
		end
	end,
}
