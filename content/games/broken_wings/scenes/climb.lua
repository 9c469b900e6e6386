-- The first half: levels/climb.tmx, from the floor of the abyss to the gate.
local backdrop = require("../climb/backdrop")
local bargains = require("../bargains")
local hud = require("../climb/hud")
local level = require("@std/level")

require("../climb/altar")
require("../climb/climber")
require("../climb/gate")
require("../climb/hazards")
require("../climb/lantern")
require("../climb/terrain")
require("../climb/words")

local ZOOM = 1.25
local LOOK_UP = vec(0, -56)

kind "climb" {
	is = { "scene" },
	map = "levels/climb.tmx",

	enter = function(self: Entity)
		self.level = level.load(self.map)
		local climber = assert(world.first("climber"), "the map needs an object of the class climber")
		local start = self.from and assert(self.level:find(self.from), `the map has nothing named "{self.from}"`)
		climber.checkpoint = if start then start.pos else climber.pos
		climber:place(climber.checkpoint)
		bargains.grant(climber, "climber")
		self.climber, camera.zoom = climber, ZOOM
		self:aim_camera(true)
		sound.music("sound/music_climb.ogg", { volume = 0.5, fade = 2 })
	end,

	aim_camera = function(self: Entity, snap: boolean)
		camera.follow(
			self.climber,
			{ offset = LOOK_UP, lag = 0.2, min = vector.zero, max = self.level.size, snap = snap }
		)
	end,

	leave = function(self: Entity)
		self.level:unload()
	end,

	update = function(self: Entity)
		if self:height() < 0 then
			self.climber:fall()
		end
	end,

	-- How far up the hero is, from 0 to 1.
	height = function(self: Entity): number
		return 1 - self.climber.pos.y / self.level.size.y
	end,

	draw = function(self: Entity)
		backdrop.draw(self)
		hud.draw(self)
	end,
}

-- A part of the map with its own `title` and `backdrop`, which a `shade` may tint.
kind "stretch" {
	touch = {
		climber = function(self: Entity)
			local climb = world.first("climb")
			if climb and climb.stretch ~= self then
				climb.old_stretch, climb.stretch, climb.stretch_began = climb.stretch, self, world.time
				emit("stretch_entered", self)
			end
		end,
	},
}

-- An edit may have changed the size of the map.
on("reloaded", function()
	for _, climb in world.all("climb") do
		climb:aim_camera(false)
	end
end)
