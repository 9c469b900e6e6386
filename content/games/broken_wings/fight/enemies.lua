-- The enemies of waves.csv: each is a body and a list of skills from skills/.
require("./enemy")
require("../skills/blade")
require("../skills/enrage")
require("../skills/lunge")
require("../skills/movement")
require("../skills/split")
require("../skills/volleys")

kind "wisp" {
	is = { "enemy" },
	shape = circle(17),
	sprite = "art/enemy_wisp.svg",
	frames = 6,
	max_health = 2,
	speed = 165,
	skills = { "chase" },
}

kind "watcher" {
	is = { "enemy" },
	shape = circle(24),
	sprite = "art/enemy_watcher.svg",
	frames = 8,
	fps = 8,
	max_health = 9,
	points = 150,
	speed = 220,
	skills = { "glide", "stare", "aimed_shot", "enrage" },
}

kind "spinner" {
	is = { "enemy" },
	shape = circle(24),
	sprite = "art/enemy_spinner.svg",
	frames = 8,
	fps = 14,
	max_health = 18,
	points = 250,
	speed = 110,
	skills = { "patrol", "whirl" },
}

kind "charger" {
	is = { "enemy" },
	shape = box(56, 30),
	sprite = "art/enemy_charger.svg",
	frames = 6,
	fps = 14,
	drag = 1.6,
	max_health = 6,
	points = 150,
	skills = { "enter", "lunge" },
}

kind "weeper" {
	is = { "enemy" },
	shape = circle(28),
	sprite = "art/enemy_weeper.svg",
	frames = 8,
	fps = 8,
	max_health = 16,
	points = 200,
	speed = 120,
	skills = { "patrol", "weep" },
}

kind "splitter" {
	is = { "enemy" },
	shape = circle(26),
	sprite = "art/enemy_splitter.svg",
	frames = 6,
	fps = 9,
	max_health = 20,
	points = 200,
	skills = { "glide", "ring_burst", "split" },
}

kind "splitling" {
	is = { "enemy" },
	shape = circle(13),
	sprite = "art/enemy_splitling.svg",
	frames = 6,
	speed = 200,
	skills = { "chase" },
}
