-- The course of a game: the title, the rampage, the siege at the top warning level, and the end.
local events = require("@std/events")
local warning = require("@std/warning")

local SIEGE_SECONDS = 45
-- Time for the last pieces to fall before the verdict, and for that to come into view before the run ends.
local ENDING_SECONDS, VERDICT_SECONDS = 1.6, 0.6

local round = {
	-- "title", "playing", "ending", and then "won" or "lost".
	phase = "title",
	-- Seconds left of the siege; nil before it, and 0 once it is survived.
	siege = nil :: number?,
	finished_at = 0,
}

function round.begin()
	round.phase = "playing"
	events.start("events.csv")
	warning.start("warning.csv")
	emit("round_began")
end

local function finish(outcome: string)
	if outcome == "won" then
		events.cash()
	end
	events.stop()
	round.phase, round.finished_at = outcome, world.time
	sound.music(nil)
	sound.play(if outcome == "won" then "sound/win.ogg" else "sound/lose.ogg")
	world.after(VERDICT_SECONDS, world.finish, { outcome = outcome, score = warning.score() })
end

local function conclude(outcome: string)
	if round.phase == "playing" then
		round.phase = "ending"
		world.after(ENDING_SECONDS, finish, outcome)
	end
end

on("warning_raised", function(level: number)
	local _, top = warning.level()
	if level == top and round.siege == nil then
		round.siege = SIEGE_SECONDS
	end
end)

on("tick", function(dt: number)
	local left = round.siege
	if round.phase == "playing" and left and left > 0 then
		round.siege = math.max(0, left - dt)
		if round.siege == 0 then
			emit("siege_survived")
		end
	end
end)

on("hall_wrecked", function()
	conclude("won")
end)

on("gull_caught", function()
	conclude("lost")
end)

return round
