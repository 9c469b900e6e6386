-- Refuses every bargain, and wins.
local play = require("./player")

return function(): Fields
	return play(false)
end
