-- Moves numbers and vectors to new values over time. See docs/reference/tween.md.
local tween = {}

local function bounce(t: number): number
	local function arc(centre: number, floor: number): number
		return 7.5625 * (t - centre / 2.75) ^ 2 + floor
	end
	return if t < 1 / 2.75
		then arc(0, 0)
		elseif t < 2 / 2.75 then arc(1.5, 0.75)
		elseif t < 2.5 / 2.75 then arc(2.25, 0.9375)
		else arc(2.625, 0.984375)
end

-- Each curve as it eases in. The other two forms are made from that.
local CURVES: { [string]: (number) -> number } = {
	quad = function(t: number): number
		return t * t
	end,
	cubic = function(t: number): number
		return t * t * t
	end,
	sine = function(t: number): number
		return 1 - math.cos(t * math.pi / 2)
	end,
	back = function(t: number): number
		return t * t * (2.70158 * t - 1.70158)
	end,
	elastic = function(t: number): number
		return if t == 0 then 0 else 2 ^ (10 * t - 10) * math.cos((t - 1) * math.pi * 20 / 3)
	end,
	bounce = function(t: number): number
		return 1 - bounce(1 - t)
	end,
}

local styles: { [string]: (number) -> number } = {
	linear = function(t: number): number
		return t
	end,
}
for name, curve in CURVES do
	styles["in_" .. name] = curve
	styles["out_" .. name] = function(t: number): number
		return 1 - curve(1 - t)
	end
	styles["in_out_" .. name] = function(t: number): number
		return if t < 0.5 then curve(2 * t) / 2 else 1 - curve(2 - 2 * t) / 2
	end
end

-- A style's value at `t`, which is kept between 0 and 1.
function tween.ease(style: any, t: number): number
	local curve = if type(style) == "function" then style else styles[style]
	if curve == nil then
		error(`no tween style named "{style}"; try "linear", "out_quad" or "in_out_sine"`, 2)
	end
	return if t <= 0 then 0 elseif t >= 1 then 1 else curve(t)
end

local Tween = {}
Tween.__index = Tween

local active: { any } = {}
-- For each target, the tween that drives each field.
local drivers: { [any]: Fields } = {}

function Tween.stop(self: any)
	self.running = false
	local fields = drivers[self.target]
	for field in self.goals do
		if fields and fields[field] == self then
			fields[field] = nil
		end
	end
	if fields and next(fields) == nil then
		drivers[self.target] = nil
	end
end

function tween.stop(target: any)
	for _, driver in drivers[target] or {} do
		driver:stop()
	end
end

function tween.to(target: any, seconds: number, goals: Fields, options: Fields?): any
	local given: Fields = options or {}
	local self: any = setmetatable({
		target = target,
		goals = table.clone(goals),
		ticks = math.max(1, math.round(seconds * 60)),
		began = world.tick + math.round((given.delay or 0) * 60),
		style = given.style or "out_quad",
		rounds = given.rounds or 1,
		yoyo = given.yoyo,
		done = given.done,
		running = true,
	}, Tween)
	tween.ease(self.style, 0)
	for field, goal in goals do
		if type(target[field]) ~= type(goal) or (type(goal) ~= "number" and type(goal) ~= "vector") then
			error(`cannot tween {field} from {target[field]} to {goal}; both must be numbers, or both vectors`, 2)
		end
	end
	local fields = drivers[target] or {}
	drivers[target] = fields
	for field in goals do
		if fields[field] then
			fields[field].goals[field] = nil
			fields[field].running = next(fields[field].goals) ~= nil
		end
		fields[field] = self
	end
	table.insert(active, self)
	return self
end

local function advance(self: any)
	local target, age = self.target, world.tick - self.began
	if age <= 0 then
		return
	end
	if self.starts == nil then
		local starts: Fields = {}
		for field in self.goals do
			starts[field] = target[field]
		end
		self.starts = starts
	end
	local last = self.ticks * self.rounds
	local round = (math.min(age, last) - 1) // self.ticks
	local progress = (math.min(age, last) - round * self.ticks) / self.ticks
	local share = tween.ease(self.style, if self.yoyo and round % 2 == 1 then 1 - progress else progress)
	-- An entity's position goes through motion, so that it is swept, drawn smoothly and carries riders.
	-- It therefore arrives at the end of the last tick, and the tween ends a tick later.
	local is_swept = self.goals.pos ~= nil and target.alive ~= nil and target.move ~= nil and target.parent == nil
	for field, goal in self.goals do
		local value = if share == 1 then goal else self.starts[field] + (goal - self.starts[field]) * share
		if field ~= "pos" or not is_swept then
			target[field] = value
		elseif age <= last then
			target:move(value - target.pos)
		elseif vector.magnitude(value - target.pos) < 0.01 then
			target.pos = value
		end
	end
	if age >= last + (if is_swept then 1 else 0) then
		self:stop()
		if self.done then
			self.done(target)
		end
	end
end

on("tick", function()
	if #active == 0 then
		return
	end
	local due = active
	active = {}
	for _, self in due do
		local target: any = self.target
		if self.running and target.alive == false then
			self:stop()
		elseif self.running then
			advance(self)
		end
		if self.running then
			table.insert(active, self)
		end
	end
end)

return tween
