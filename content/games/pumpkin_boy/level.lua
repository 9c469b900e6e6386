-- The scene in which a level is played, from building it to moving on.
local framing = require("./framing")
local layout = require("./layout")
local progress = require("./progress")
local scenes = require("@std/scenes")

local CHEER_SECONDS = 1.2
local CURTAIN = { style = "iris", color = "#0d0920" }

local function build_islets(size: vector)
	for _, islet in data("scenery.toml").islets do
		local at, offset = vec(islet.at[1], 0, islet.at[2]), vec(table.unpack(islet.offset))
		layout.build(islet, "map", size * at + offset)
	end
end

-- `level` is the id of a row of levels.toml.
kind "level" {
	is = { "scene" },
	seconds = 0,
	solved = false,

	enter = function(self: Entity)
		local plan = progress.find(self.level)
		self.fingerprint = layout.fingerprint(plan)
		self.size = layout.build(plan, "map", vector.zero) + vec(0, plan.headroom or 0, 0)
		self.lanterns = world.all("lantern")
		build_islets(self.size)
		framing.snap(self.size)
		emit("level_built", plan)
	end,

	update = function(self: Entity, dt: number)
		framing.follow(self.size, dt)
		if self.solved then
			return
		end
		self.seconds += dt
		if input.pressed("restart") then
			self:restart()
		elseif input.pressed("levels") then
			scenes.go("title", nil, CURTAIN)
		end
	end,

	restart = function(self: Entity)
		scenes.go("level", { level = self.level }, { style = "cut" })
	end,

	solve = function(self: Entity)
		self.solved = true
		progress.record(self.level, self.seconds)
		sound.play("sound/solved.ogg")
		self:after(CHEER_SECONDS, "move_on")
		emit("level_solved", progress.find(self.level), self.seconds)
	end,

	move_on = function(self: Entity)
		local _, number = progress.find(self.level)
		local following = data("levels.toml").levels[number + 1]
		scenes.go(if following then "level" else "ending", following and { level = following.id }, CURTAIN)
	end,
}

on("reloaded", function()
	local level = world.first("level")
	if level then
		local plan = progress.find(level.level)
		if plan == nil then
			scenes.go("title", nil, { style = "cut" })
		elseif layout.fingerprint(plan) ~= level.fingerprint then
			level:restart()
		end
	end
end)
