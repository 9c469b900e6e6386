-- The dash: a burst of speed that damages what it meets, during which nothing hurts the gull.
local town = require("./town")

local SPEED, SECONDS = 1050, 0.2
local REACH = circle(36)
local REBOUND = 420
-- Charges regained a second, in the air and on foot, and for each thing destroyed.
local RECHARGE, RECHARGE_AT_REST, REFUND = 0.9, 2.5, 0.15
local FIERY_DAMAGE = 3

local dash = { CHARGES = 3 }

function dash.equip(gull: Entity)
	gull.charges, gull.dashing = dash.CHARGES, 0
end

local function begin(gull: Entity, aim: vector)
	local heading = if vector.magnitude(aim) > 0.1 then vector.normalize(aim) else vec(gull.facing, 0)
	gull.charges -= if gull.fiery > 0 then 0 else 1
	gull.dashing, gull.heading, gull.struck = SECONDS, heading, {}
	if heading.x ~= 0 then
		gull.facing = math.sign(heading.x)
	end
	town.play("sound/dash.ogg", gull.pos)
	emit("dashed", gull)
end

local function finish(gull: Entity, vel: vector)
	gull.dashing, gull.struck, gull.vel = 0, nil, vel
end

-- The gull goes through what breaks, and bounces off what it only dents.
local function strike(gull: Entity)
	local is_stopped = false
	for _, victim in world.overlap(REACH, gull.pos, "destructible") do
		if not gull.struck[victim] then
			gull.struck[victim] = true
			local loss: number = victim:damage("dash", if gull.fiery > 0 then FIERY_DAMAGE else 1, gull)
			is_stopped = is_stopped or (loss > 0 and victim.alive)
			gull.charges += if victim.alive then 0 else REFUND
		end
	end
	if is_stopped then
		finish(gull, -gull.heading * REBOUND - vec(0, 90))
		camera.shake(4)
	end
end

local function carry_on(gull: Entity, dt: number)
	gull.vel = gull.heading * SPEED
	gull.dashing -= dt
	particles.burst {
		pos = gull.pos,
		count = 3,
		radius = 12,
		speed = 20,
		size = { 8, 18 },
		grow = 0.1,
		life = 0.3,
		color = if gull.fiery > 0 then "#ffb030" else "white",
		alpha = 0.8,
		layer = 19,
	}
	if gull.dashing <= 0 then
		finish(gull, gull.heading * gull.speed)
	else
		strike(gull)
	end
end

function dash.update(gull: Entity, steer: vector, dt: number)
	gull.charges = math.min(dash.CHARGES, gull.charges + dt * (if gull.grounded then RECHARGE_AT_REST else RECHARGE))
	local is_ready = gull.tangled == 0 and (gull.charges >= 1 or gull.fiery > 0) and gull.dashing < SECONDS / 2
	if is_ready and input.pressed("dash_at_pointer") then
		begin(gull, input.pointer() - gull.pos)
	elseif is_ready and input.pressed("dash") then
		begin(gull, steer)
	elseif gull.dashing == 0 and (input.pressed("dash") or input.pressed("dash_at_pointer")) then
		town.play("sound/spent.ogg", gull.pos)
	end
	if gull.dashing > 0 then
		carry_on(gull, dt)
	end
end

return dash
