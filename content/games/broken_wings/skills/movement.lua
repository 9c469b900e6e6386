-- Ways to move. Each steers its owner ten times a second, at the owner's `speed`.
local arena = require("../fight/arena")

require("@std/skills")

kind "steering" { is = { "skill" }, delay = 0, cooldown = 0.1 }

-- Heads for a point, and slows on arriving.
local function head_for(owner: Entity, goal: vector)
	local way = goal - owner.pos
	owner.vel = way * math.min(3, owner.speed / math.max(1, vector.magnitude(way)))
end

-- Goes to the owner's `target`, and stays.
kind "glide" {
	is = { "steering" },
	effect = function(_self: Entity, owner: Entity)
		head_for(owner, owner.target or arena.clamp(owner.pos))
	end,
}

-- Goes to and fro between the owner's `target` and its mirror image across the sky.
kind "patrol" {
	is = { "steering" },
	effect = function(self: Entity, owner: Entity)
		local goal: vector = self.goal or owner.target or arena.clamp(owner.pos)
		self.goal = if vector.magnitude(goal - owner.pos) < 20 then vec(world.view.x - goal.x, goal.y) else goal
		head_for(owner, self.goal)
	end,
}

-- Flies forward and turns after the hero, but not sharply, so that it can be sidestepped.
kind "chase" {
	is = { "steering" },
	turn_speed = 1.9,
	effect = function(self: Entity, owner: Entity)
		local turn = arena.turn(owner.angle, arena.angle_to_hero(owner.pos))
		owner.spin = math.clamp(turn / self.cooldown, -self.turn_speed, self.turn_speed)
		owner.vel = arena.heading(owner.angle) * owner.speed
	end,
}

-- Turns to look at the hero.
kind "stare" {
	is = { "steering" },
	effect = function(_self: Entity, owner: Entity)
		owner.spin = 6 * arena.turn(owner.angle, arena.angle_to_hero(owner.pos))
	end,
}

-- One push, with which an owner that has drag coasts to its `target`.
kind "enter" {
	is = { "steering" },
	uses = 1,
	effect = function(_self: Entity, owner: Entity)
		local way = (owner.target or arena.clamp(owner.pos)) - owner.pos
		owner.vel, owner.angle = way * owner.drag, arena.angle_of(way)
	end,
}

-- Sways about the owner's `target`, and holds still while there are beams.
kind "sway" {
	is = { "steering" },
	reach = vec(260, 30),
	rate = 0.35,
	swayed = 0,
	effect = function(self: Entity, owner: Entity)
		if world.count("gaze") > 0 then
			owner.vel = vector.zero
			return
		end
		self.swayed += self.rate * self.cooldown
		head_for(owner, owner.target + self.reach * vec(math.sin(self.swayed), math.sin(2 * self.swayed)))
	end,
}
