-- Skills: things that an entity does off cooldown. See docs/reference/skills.md.
-- A skill is a kind, so it inherits, reloads and takes patches like any other, and goes with its owner.
local skills = {}

kind "skill" {
	cooldown = 1,
	windup = 0,
	retry = 0.1,
	casting = false,

	try = function(self: Entity)
		if self.condition and not self:condition(self.owner) then
			return self:after(self.retry, "try")
		end
		self.casting, self.began = true, world.time
		if self.begin then
			self:begin(self.owner)
		end
		if self.windup > 0 then
			self:after(self.windup, "finish")
		elseif self.alive then
			self:finish()
		end
	end,

	finish = function(self: Entity)
		self.casting = false
		self:after(self.cooldown, "try")
		if self.effect then
			self:effect(self.owner)
		end
		self.uses = self.uses and self.uses - 1
		if self.uses and self.uses <= 0 then
			self:remove()
		end
	end,

	-- From 0 to 1 during the wind-up, and otherwise 0.
	progress = function(self: Entity): number
		return if self.casting and self.windup > 0 then math.min(1, (world.time - self.began) / self.windup) else 0
	end,
}

kind "skilled" {
	skills = {},
	spawned = function(self: Entity)
		skills.set(self, self.skills)
	end,
}

-- The owner's skills, oldest first.
function skills.of(owner: Entity): { Entity }
	local living = {}
	for _, skill in (owner.carried_skills or {}) :: { Entity } do
		if skill.alive then
			table.insert(living, skill)
		end
	end
	return living
end

function skills.find(owner: Entity, name: string): Entity?
	for _, skill in skills.of(owner) do
		if skill:is(name) then
			return skill
		end
	end
	return nil
end

function skills.add(owner: Entity, name: string, fields: Fields?): Entity
	local given: Fields = table.clone(fields or {})
	given.owner, given.pos = owner, owner.pos
	local skill = spawn(name, given)
	if not skill:is("std:skill") then
		skill:remove()
		error(`"{name}" is no skill; give it is = \{ "skill" }`, 2)
	end
	skill:attach(owner, vector.zero)
	skill:after(skill.delay or skill.cooldown, "try")
	owner.carried_skills = skills.of(owner)
	table.insert(owner.carried_skills, skill)
	return skill
end

-- Removes the skills of one kind, or all.
function skills.remove(owner: Entity, name: string?)
	for _, skill in skills.of(owner) do
		if name == nil or skill:is(name) then
			skill:remove()
		end
	end
end

-- Makes a list the owner's skills. Those that it already has keep their timers; those from `add` stay.
function skills.set(owner: Entity, names: { string })
	local spare: { Entity } = {}
	for _, skill in skills.of(owner) do
		if skill.listed then
			table.insert(spare, skill)
		end
	end
	for _, name in names do
		local place = 1
		while spare[place] and kinds[spare[place].kind] ~= kinds[name] do
			place += 1
		end
		if not table.remove(spare, place) then
			skills.add(owner, name, { listed = true })
		end
	end
	for _, skill in spare do
		skill:remove()
	end
	owner.skills = if names ~= kinds[owner.kind].skills then names else nil
	owner.skills_given = table.clone(names)
end

-- An edit to a list of skills reaches the entities that already have it.
on("reloaded", function()
	for _, owner in world.all("std:skilled") do
		if owner.alive and table.concat(owner.skills, " ") ~= table.concat(owner.skills_given or {}, " ") then
			skills.set(owner, owner.skills)
		end
	end
end)

return skills
