-- Presses nothing. The game's own bots work with the mod too: reprise run . --bot play
return function(): Fields
	return {}
end
