-- The menu over a replay.
local ui = require("@std/ui")
local state = require("../state")

local SKIP_SECONDS = 15
local PACES = { "0.5×", "1×", "2×", "4×", "8×" }
local WIDTH, BAR_HEIGHT = 420, 8

local function progress(share: number): Fields
	return {
		height = BAR_HEIGHT,
		draw = function(corner: vector, size: vector)
			for _, bar in { { 1, ui.theme.focus }, { share, ui.theme.accent } } :: { { any } } do
				local options = { screen = true, color = bar[2], anchor = vector.zero, radius = size.y / 2 }
				draw.rect(corner, size * vec(bar[1], 1), options)
			end
		end,
	}
end

return function(): Fields
	local replay: Fields = state.model.replay or { tick = 0, first = 0, last = 0, pace = 1 }
	local function skip(label: string, tick: number): Fields
		return state.request(label, { action = "seek", tick = math.clamp(tick, replay.first, replay.last) })
	end
	local function from_start()
		host.request { action = "seek", tick = replay.first }
		host.request { action = "resume" }
	end
	local function set_pace(pace: string)
		host.request { action = "pace", value = tonumber(string.match(pace, "[%d.]+")) }
	end
	local again: Fields = { label = "Watch again", action = from_start }
	return {
		title = `Replay  {state.clock(replay.tick - replay.first)} / {state.clock(replay.last - replay.first)}`,
		width = WIDTH,
		shows_game = true,
		items = {
			progress((replay.tick - replay.first) / math.max(1, replay.last - replay.first)),
			if replay.tick < replay.last then state.request("Go on", { action = "resume" }) else again,
			{ label = "Speed", value = `{replay.pace}×`, choices = PACES, change = set_pace },
			skip(`Back {SKIP_SECONDS} seconds`, replay.tick - SKIP_SECONDS * 60),
			skip(`Ahead {SKIP_SECONDS} seconds`, replay.tick + SKIP_SECONDS * 60),
			state.request("Leave", { action = "leave" }),
		},
	}
end
