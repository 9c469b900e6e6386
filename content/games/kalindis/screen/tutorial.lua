-- The title, and a lesson: a hand pulls and lets go, and a phantom jellyfish flies from star to star.
local legend = require("./legend")
local slingshot = require("@std/slingshot")
local tween = require("@std/tween")

local LOGO, HAND, JOYSTICK_RADIUS = vec(0, -850), vec(360, 990), 90
local LEGEND_FOOT = vec(360, 1272)
local CONTROLS: { [string]: { string } } = {
	keys = { "{drag} back, and let go", "or hold {hold} and aim with {steer}" },
	pad = { "Pull {stick} back, and let go" },
	touch = { "{drag} back, and let go" },
}
-- The parts of one jump of the lesson, in seconds. The hand moves for the first part of the pull; a rest ends the lesson.
local PULL, MOVE, FLY, REST = 1.1, 0.8, 0.7, 0.7
local JUMPS = 2

local function draw_hand(pull: vector, pressed: boolean, alpha: number)
	if pressed then
		slingshot.draw(HAND, pull, { radius = JOYSTICK_RADIUS, alpha = alpha })
	end
	draw.sprite("art/hand.svg", HAND + pull * JOYSTICK_RADIUS + (if pressed then vector.zero else vec(14, 16)), {
		anchor = vec(0.33, 0.08),
		scale = if pressed then 1 else 1.15,
		alpha = alpha,
		screen = true,
		layer = 1001,
	})
end

local function draw_phantom(sprite: string, pos: vector)
	draw.sprite(sprite, pos, { frames = 8, frame = math.floor(world.time * 12) % 8 + 1, alpha = 0.65, layer = 8 })
end

-- One jump of the lesson, `time` seconds in.
local function draw_jump(jellyfish: Entity, from: vector, to: vector, time: number)
	local full = trajectory.aim("jellyfish", { pos = from, target = to, seconds = FLY }) or vector.zero
	local vel = full * tween.ease("in_out_sine", time / MOVE)
	local points = trajectory.predict("jellyfish", { pos = from, vel = vel, seconds = FLY }).points
	local flown = math.clamp(math.floor((time - PULL) * 60), 0, #points)
	for tick = 3, #points, 3 do
		if tick > flown and points[tick].y < from.y then
			draw.circle(points[tick], 5, { alpha = 0.6, layer = 7 })
		end
	end
	local in_flight = flown > 0 and flown < #points
	local pos = points[flown] or from
	if pos ~= jellyfish.pos then
		draw_phantom(if in_flight then "art/jellyfish_spent.svg" else "art/jellyfish.svg", pos)
	end
	draw_hand(-vel / jellyfish.launch_speed, time < PULL, math.clamp(1 - (time - PULL) / FLY, 0, 1))
end

local function draw_lesson(jellyfish: Entity)
	local stars = world.all("star")
	if #stars < JUMPS then
		return
	end
	local time = world.time % (JUMPS * (PULL + FLY) + REST)
	local jump = math.min(math.floor(time / (PULL + FLY)), JUMPS - 1)
	local from = if jump == 0 then jellyfish.pos else stars[jump].pos
	draw_jump(jellyfish, from, stars[jump + 1].pos, time - jump * (PULL + FLY))
end

local title = { alpha = 1 }

on("jumped", function(jellyfish: Entity)
	if jellyfish.jumps == 1 then
		tween.to(title, 0.4, { alpha = 0 })
	end
end)

on("draw", function()
	if title.alpha > 0 then
		draw.sprite("art/logo.svg", LOGO + vec(0, 6 * math.sin(world.time * 1.5)), { alpha = title.alpha })
	end
	local jellyfish = world.first("jellyfish")
	if jellyfish and jellyfish.jumps == 0 then
		if not jellyfish.sling.pull then
			draw_lesson(jellyfish)
		end
		legend.draw(CONTROLS[input.device()], LEGEND_FOOT, 1)
	end
end)
