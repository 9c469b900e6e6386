-- The game's colours. Gold is the hero's, and magenta the voice's.
return {
	ink = "#0b0820",
	night = "#171038",
	indigo = "#2a1d5c",
	violet = "#5a3d9e",
	lilac = "#b79cf2",
	gold = "#ffc857",
	cream = "#fff4d6",
	amber = "#f08a3c",
	magenta = "#ff2e88",
	crimson = "#c4123f",
	pink = "#ffc2dd",
}
