-- Bubble Lift: bubbles carry the jellyfish upward, barrels are full of air, and the wave is faster to match.
require("./bubble")

local WAVE_BOOST = 2

replace("kalindis:art/barrel.svg", "art/air_barrel.svg")

patch("kalindis:course.toml", function(course: Fields)
	table.insert(course.extras, { kind = "bubble", place = "off_route", gap = 1, counters = { 1, 3, 4 } })
	for _, extra in course.extras do
		if extra.kind == "barrel" then
			extra.from_batch = 1
		end
	end
end)

-- A struck barrel still knocks the jellyfish down, but then bursts, and its air catches the fall.
patch("kalindis:barrel", function(barrel: Fields)
	local struck = barrel.struck
	barrel.struck = function(self: Entity, jellyfish: Entity)
		struck(self, jellyfish)
		spawn("bubble", { pos = jellyfish.pos + vec(0, 190), lifetime = 6 })
		self:remove()
	end
end)

patch("kalindis:wave", function(wave: Fields)
	wave.speed *= WAVE_BOOST
	wave.acceleration *= WAVE_BOOST
end)
