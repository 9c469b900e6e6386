-- Tells the player what to press, as their own bindings have it on the device in use.
local style = require("./style")

local SIZE, CAP_HEIGHT, CAP_PADDING = 20, 32, 11
-- Between a control and its words, and between one prompt and the next.
local GAP, SPACING = 10, 26
local PANEL_HEIGHT = 52
local LETTERS = { size = SIZE, font = "bold", color = style.INK, anchor = vec(0.5, 0.5), screen = true }

type Prompt = { action: string, text: string }

local prompts = {}

local function cap_width(prompt: Prompt): number
	return math.max(CAP_HEIGHT, draw.measure(input.prompt(prompt.action), LETTERS).x + 2 * CAP_PADDING)
end

local function width(prompt: Prompt): number
	return cap_width(prompt) + GAP + draw.measure(prompt.text, LETTERS).x
end

-- A panel with each action's control on a key cap, and its words beside it.
function prompts.row(list: { Prompt }, centre: vector)
	local total = -SPACING
	for _, prompt in list do
		total += width(prompt) + SPACING
	end
	style.panel(centre, vec(total + SPACING, PANEL_HEIGHT), 0.88)
	local left = centre - vec(total / 2, 0)
	for _, prompt in list do
		local cap = vec(cap_width(prompt), CAP_HEIGHT)
		local middle = left + vec(cap.x / 2, 0)
		draw.rect(middle, cap, { color = style.GOLD, radius = 8, screen = true })
		draw.text(input.prompt(prompt.action), middle, LETTERS)
		style.label(prompt.text, left + vec(cap.x + GAP, 0), SIZE, { anchor = vec(0, 0.5) })
		left += vec(width(prompt) + SPACING, 0)
	end
end

-- All that the gull can do.
function prompts.controls(centre: vector)
	-- An on-screen button bears its action's name, so the words beside it say something more.
	local is_touch = input.device() == "touch"
	local list: { Prompt } = {
		{ action = "move", text = "Fly" },
		{ action = "dash", text = if is_touch then "Smash" else "Dash" },
		{ action = "poop", text = if is_touch then "Splat" else "Poop" },
	}
	if input.device() == "keys" then
		table.insert(list, 3, { action = "dash_at_pointer", text = "Dash at the pointer" })
	end
	prompts.row(list, centre)
end

return prompts
