-- The score: a threshold above the jellyfish gives a point when crossed, and then moves up.
local STEP, STEP_PER_POINT = 300, 1

local score = { points = 0, best = 0, threshold = -STEP, scored_at = -math.huge }

on("start", function()
	score.best = store.get("best") or 0
end)

on("tick", function()
	local jellyfish = world.first("jellyfish")
	while jellyfish and jellyfish.pos.y < score.threshold do
		score.threshold -= STEP + STEP_PER_POINT * score.points
		score.points += 1
		score.scored_at = world.time
		local breaks_record = score.best > 0 and score.points == score.best + 1
		sound.play(if breaks_record then "sound/record.ogg" else "sound/point.ogg")
		emit("scored", score.points)
	end
end)

on("died", function(outcome: string)
	store.set("best", math.max(score.best, score.points))
	world.finish { outcome = outcome, score = score.points }
end)

return score
