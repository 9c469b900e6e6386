-- A number from 0 to 1 that looks random but depends only on a place, so that a level looks the same after a restart.
return function(pos: vector, salt: number): number
	return math.sin(pos.x * 12.9898 + pos.z * 78.233 + salt * 37.719) * 43758.5453 % 1
end
