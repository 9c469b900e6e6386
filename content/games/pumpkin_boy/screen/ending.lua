-- Home at last: the score, and the end of the run.
local effects = require("../effects")
local lettering = require("./lettering")
local progress = require("../progress")
local prompts = require("./prompts")
local ui = require("@std/ui")

local COLUMN = 320

local function play_again()
	world.restart()
end

kind "ending" {
	is = { "homestead" },
	enter = function(self: Entity)
		kinds.homestead.enter(self)
		local items = { { label = "Back to the title", action = play_again } }
		self.menu = ui.menu { pos = vec(COLUMN - 150, 470), size = vec(300, 60), items = items }
		self:every(0.5, "firework")
		self:after(0.5, "finish")
		sound.play("sound/win.ogg")
	end,
	finish = function(_self: Entity)
		world.finish { outcome = "won", score = progress.score() }
	end,
	firework = function(_self: Entity)
		effects.sparks(vec(math.random(1, 8), math.random(3, 4), math.random(2, 6)), 40)
	end,
	draw = function(self: Entity)
		lettering.write("Home at last", vec(COLUMN, 190), 72, lettering.amber)
		lettering.write("and all in one piece.", vec(COLUMN, 256), 26, lettering.cream)
		lettering.write(`{progress.score()} points`, vec(COLUMN, 370), 52, lettering.cream)
		self.menu:draw()
		prompts.menu(vec(COLUMN, 684))
	end,
}
