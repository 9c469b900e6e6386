-- Things that take damage, break into pieces and leave rewards. See docs/reference/destructible.md.
local destructible = {}

export type Blast = { radius: number, amount: number?, type: string?, delay: number? }

local UP = -math.pi / 2
local BLAST_DELAY = 0.1

-- Damages every destructible that reaches into a circle.
function destructible.blast(pos: vector, blast: Blast, source: Entity?)
	emit("blast", pos, blast, source)
	for _, victim in world.overlap(circle(blast.radius), pos, "std:destructible") do
		victim:damage(blast.type or "blast", blast.amount, source)
	end
end

kind "destructible" {
	shape = box(32, 32),
	health = 1,
	hurt_by = {},
	rewards = {},
	reward_speed = { 120, 260 },
	pieces = 3,
	piece_speed = { 80, 280 },
	piece_gravity = vec(0, 900),

	-- Returns the health that it lost.
	damage = function(self: Entity, damage_type: string, amount: number?, source: Entity?): number
		if not self.alive then
			return 0
		end
		local loss = math.min(self.health, (amount or 1) * (self.hurt_by[damage_type] or self.hurt_by.any or 0))
		if loss <= 0 then
			emit("resisted", self, damage_type, source)
			return 0
		end
		self.health -= loss
		emit("damaged", self, damage_type, loss, source)
		if self.health <= 0 then
			self:destroy(damage_type, source)
		end
		return loss
	end,

	destroy = function(self: Entity, damage_type: string?, source: Entity?)
		if not self.alive then
			return
		end
		self:remove()
		self:shatter()
		self:reward()
		if self.blast then
			-- A timer, so that a chain of blasts is seen to travel, and takes no stack however long it is.
			world.after(self.blast.delay or BLAST_DELAY, destructible.blast, self.pos, self.blast, self)
		end
		if self.destroyed then
			self:destroyed(damage_type, source)
		end
		emit("destroyed", self, damage_type, source)
	end,

	shatter = function(self: Entity)
		if self.pieces <= 0 then
			return
		end
		local burst: Fields = {
			pos = self.pos,
			speed = self.piece_speed,
			vel = self.vel / 2 - self.piece_gravity / 5,
			gravity = self.piece_gravity,
			spin = { -7, 7 },
			life = { 0.6, 1.1 },
		}
		if self.sprite then
			burst.sprite, burst.frames, burst.rows, burst.pieces = self.sprite, self.frames, self.rows, self.pieces
			burst.scale, burst.flip, burst.color = self.scale, self.flip, self.tint
		else
			burst.count, burst.color = self.pieces * self.pieces, self.fill or nil
		end
		particles.burst(burst)
	end,

	reward = function(self: Entity)
		for name, count: number in self.rewards :: { [string]: number } do
			local whole = math.floor(count + math.random())
			if whole > 0 then
				spawner.scatter(
					name,
					{ pos = self.pos, count = whole, angle = UP, spread = 2, speed = self.reward_speed }
				)
			end
		end
	end,
}

return destructible
