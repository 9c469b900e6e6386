-- Moth Light: a new enemy, a wave of it in the dark, and a boss that summons it.
require("./moth")
require("./wave")

patch("broken_wings:summon", function(summon: Fields)
	summon.minion = "moth_light:moth"
	summon.count = 3
	summon.crowd = 1
end)
