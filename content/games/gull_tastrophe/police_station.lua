-- A police station sends officers until it falls.
require("./buildings")

kind "police_station" {
	is = { "shop" },
	sprite = "art/blocks/police_station.svg",
	size = vec(192, 120),
	health = 7,
	rewards = { golden_feather = 1 },
	sends = { officer = "officers" },
	send_seconds = 1.8,
	send_range = 1300,
}
