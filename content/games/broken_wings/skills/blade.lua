-- The spinner's blade: a long box that turns about its owner.
require("@std/skills")

kind "blade" { is = { "harm" }, shape = box(212, 12), sprite = "art/enemy_spinner_blade.svg", layer = 4 }

kind "whirl" {
	is = { "skill" },
	delay = 0,
	turn_speed = 2.2,

	condition = function(self: Entity): boolean
		return self.blade == nil
	end,

	effect = function(self: Entity, owner: Entity)
		-- The blade hangs on the skill, so that it goes if the skill is taken away.
		local way = if owner.pos.x < world.view.x / 2 then 1 else -1
		self.blade = spawn("blade", { pos = owner.pos, spin = self.turn_speed * way })
		self.blade:attach(self, vector.zero)
	end,
}
