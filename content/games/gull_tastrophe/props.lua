-- Small things to wreck. Those with no sprite here get their picture from the map.
require("./doorway")
require("./wreckable")
require("@std/stack")

kind "jar" {
	is = { "prop" },
	shape = box(32, 46),
	sprite = "art/jar.svg",
	sound = "sound/smash.ogg",
	hurt_by = { dash = 1, poop = 1, blast = 1 },
	rewards = { chips = 3 },
}

kind "crate" {
	is = { "prop", "stacked" },
	shape = box(48, 48),
	sprite = "art/blocks/crate.svg",
	hurt_by = { dash = 1, blast = 1 },
	rewards = { fish = 0.2 },
	fall_style = "out_bounce",
	fall_seconds = 0.6,
}

kind "barrel" {
	is = { "prop" },
	shape = box(38, 52),
	sprite = "art/barrel.svg",
	hurt_by = { dash = 1, poop = 1, blast = 1 },
	blast = { radius = 115, amount = 2 },
}

kind "parasol" {
	is = { "prop" },
	shape = box(88, 92),
	sprite = "art/parasol.svg",
	hurt_by = { poop = 1, blast = 1 },
	rewards = { chips = 1 },
}

kind "sandcastle" {
	is = { "prop" },
	shape = box(56, 44),
	sprite = "art/sandcastle.svg",
	hurt_by = { dash = 1, poop = 1, blast = 1 },
	pieces = 6,
}

kind "hut" {
	is = { "prop", "doorway" },
	shape = box(82, 96),
	health = 2,
	hurt_by = { dash = 2, poop = 1, blast = 2 },
	pieces = 4,
	rewards = { chips = 2 },
}

kind "stall" {
	is = { "prop" },
	shape = box(114, 102),
	health = 2,
	hurt_by = { dash = 1, poop = 1, blast = 2 },
	pieces = 4,
	rewards = { fish = 2, chilli = 0.25 },
}

kind "statue" {
	is = { "prop" },
	shape = box(44, 140),
	sprite = "art/statue.svg",
	sound = "sound/collapse.ogg",
	health = 3,
	hurt_by = { poop = 1 },
	pieces = 4,
	rewards = { chilli = 1 },
}
