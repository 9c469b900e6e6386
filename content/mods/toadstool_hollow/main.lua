-- Toadstool Hollow: two levels of bouncy toadstools before the last one, and a brisker boy.
require("./toadstool")

local pace = setting("pace", { title = "Walking pace", default = 1.2, min = 1, max = 1.5, step = 0.1 })

patch("pumpkin_boy:levels.toml", function(game_data: Fields)
	game_data.legend.t = { kind = "toadstool" }
	for _, level in data("hollow.toml").levels do
		table.insert(game_data.levels, #game_data.levels, level)
	end
end)

patch("pumpkin_boy:boy", function(boy: Fields)
	boy.walk_speed *= pace
end)
