-- An urchin floats beside the route late in a run, and punishes a wild jump.
kind "urchin" {
	is = { "obstacle", "hazard" },
	outcome = "stung",
	shape = circle(24),
	sprite = "art/urchin.svg",
	frames = 6,
	fps = 8,
	layer = 6,
}
