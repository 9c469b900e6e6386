-- Carries the boss from one phase to the next, when its health reaches the end of the present one.
local bargains = require("../bargains")
local effects = require("../effects")
local message = require("../message")
local palette = require("../palette")
local skills = require("@std/skills")

-- Takes away all that could hurt, so that the words can be read.
local function clear_sky(boss: Entity)
	for _, other in world.all({ "bullet", "warning", "enemy" }) do
		if other ~= boss then
			effects.sparks(other.pos, palette.lilac, 2, 60)
			other:remove()
		end
	end
end

local function take_up_skills(boss: Entity)
	skills.set(boss, { "next_phase", table.unpack(boss.phases[boss.phase].skills) })
end

kind "next_phase" {
	is = { "skill" },
	delay = 0,
	windup = 2.5,

	condition = function(_self: Entity, boss: Entity): boolean
		return boss.phase == 0 or boss.health <= boss:least_health()
	end,

	begin = function(self: Entity, boss: Entity)
		local coming: Fields? = boss.phases[boss.phase + 1]
		clear_sky(boss)
		camera.shake(12, 1)
		sound.play("sound/boss_roar.ogg")
		if coming == nil or (coming.needs_own_strength and bargains.any()) then
			skills.set(boss, { "glide", if bargains.any() then "reckoning" else "shatter" })
			return
		end
		skills.set(boss, { "glide", self.kind })
		boss.sprite = coming.sprite
		message.say("message", coming.taunt)
		if boss.phase > 0 then
			effects.sparks(boss.pos, palette.gold, 60, 700)
			spawn("heart", { pos = boss.pos, target = vec(640, 480) })
		end
	end,

	effect = function(_self: Entity, boss: Entity)
		boss.phase += 1
		take_up_skills(boss)
		emit("boss_phase", boss, boss.phase)
	end,
}

-- An edit to the present phase's list reaches a fight that is under way.
on("reloaded", function()
	for _, skill in world.all("next_phase") do
		if not skill.casting and skill.owner.phase > 0 then
			take_up_skills(skill.owner)
		end
	end
end)
