-- What the controls do now, each named as the player's own bindings have it on the device in use.
local lettering = require("./lettering")

local LEFT = { anchor = vec(0, 0.5) }
local SIZE, ROW, CAP_HEIGHT, PADDING = 16, 32, 26, 9
local CAP = "#4d3a80"
-- A touch screen has its stick at the bottom, so there the list stands higher, clear of the level's far corner.
local MARGIN, TOUCH_TOP = 20, 230
-- The actions that a hint may name.
local ACTIONS = { "move", "throw", "grab", "head", "switch", "restart", "levels" }

type Prompt = { action: string, label: string, color: string }

local prompts = {}

local function offered(boy: Entity): { Prompt }
	local state, list = boy.machine.state, {}
	local function offer(when: any, action: string, label: string, color: string?)
		if when then
			local prompt: Prompt = { action = action, label = label, color = color or lettering.cream }
			table.insert(list, prompt)
		end
	end
	local is_free = state == "walking"
	-- On a touch screen the stick and the buttons for these say it all themselves.
	local is_touch = input.device() == "touch"
	offer(not is_touch and is_free, "move", "Walk")
	offer(not is_touch and state == "slumped", "move", "Roll")
	offer(not is_touch and state == "hauling", "move", "Push or pull")
	offer(not is_touch and state == "charging", "move", "Turn")
	offer(state == "charging", "throw", "Let go to throw")
	offer(state == "charging", "head", "Cancel")
	offer(state == "hauling", "grab", "Let go")
	offer(is_free and boy:crate_at_hand(), "grab", "Grab crate", lettering.amber)
	offer((is_free or state == "slumped") and boy:can_wear(), "head", "Put head on", lettering.amber)
	offer(is_free and boy.wearing, "head", "Drop head")
	offer(is_free and boy.wearing, "throw", "Hold to aim")
	offer(is_free, "switch", "Roll head")
	offer(state == "slumped", "switch", "Back to body")
	offer(not is_touch, "restart", "Restart", lettering.faint)
	offer(not is_touch, "levels", "Levels", lettering.faint)
	return list
end

local function width(text: string): number
	return draw.measure(text, { size = SIZE, font = "bold" }).x
end

function prompts.draw(boy: Entity)
	local list, cap_width, label_width = offered(boy), 0, 0
	for _, prompt in list do
		cap_width = math.max(cap_width, width(input.prompt(prompt.action)) + 2 * PADDING)
		label_width = math.max(label_width, width(prompt.label))
	end
	local size = vec(cap_width + label_width + 3 * PADDING, #list * ROW + PADDING)
	local corner = vec(MARGIN, if input.device() == "touch" then TOUCH_TOP else world.view.y - MARGIN - size.y)
	draw.rect(corner, size, { anchor = vector.zero, radius = 14, color = lettering.panel, screen = true })
	for place, prompt in list do
		local cap = corner + vec(PADDING + cap_width / 2, PADDING / 2 + (place - 0.5) * ROW)
		draw.rect(cap, vec(cap_width, CAP_HEIGHT), { radius = 8, color = CAP, screen = true })
		lettering.write(input.prompt(prompt.action), cap, SIZE, lettering.cream)
		lettering.write(prompt.label, cap + vec(cap_width / 2 + PADDING, 0), SIZE, prompt.color, LEFT)
	end
end

-- The text with each action in braces, such as "{throw}", replaced by its control.
function prompts.fill(text: string): string
	for _, action in ACTIONS do
		text = table.concat(string.split(text, "{" .. action .. "}"), `[{input.prompt(action)}]`)
	end
	return text
end

-- A line under a menu. A finger needs none.
function prompts.menu(pos: vector)
	if input.device() ~= "touch" then
		local text = `[{input.prompt("ui_move")}] Choose    [{input.prompt("ui_accept")}] Go`
		lettering.write(text, pos, SIZE, lettering.faint)
	end
end

return prompts
