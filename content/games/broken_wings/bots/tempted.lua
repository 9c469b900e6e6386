-- Takes every bargain, and reaches the bad ending.
local play = require("./player")

return function(): Fields
	return play(true)
end
