-- The poop: a falling shot, with a preview of where it will land.
local destructible = require("@std/destructible")
local style = require("./style")
local town = require("./town")

local INTERVAL = 0.22
-- Shots regained a second. Food is quicker.
local DIGESTION = 0.7
-- The share of the gull's speed that a shot keeps.
local CARRY = 0.7
local FIERY_BLAST = { radius = 80, amount = 1 }
local PREVIEW_DOT_TICKS = 3

local poop = {
	BELLY = 8,
	-- What a shot stops at. It falls in front of walls.
	TARGETS = { "prop", "roof", "person", "aircraft", "street" },
}

function poop.equip(gull: Entity)
	gull.belly, gull.next_poop = poop.BELLY, 0
end

local function launch(gull: Entity): Fields
	return { pos = gull.pos + vec(-gull.facing * 14, 2), vel = vec(gull.vel.x * CARRY, 140 + math.max(0, gull.vel.y)) }
end

-- The flight of a shot let go now.
function poop.predict(gull: Entity): Flight
	local shot = launch(gull)
	shot.seconds, shot.stop = 1.5, poop.TARGETS
	return trajectory.predict("poop", shot)
end

function poop.update(gull: Entity, dt: number)
	gull.belly = math.min(poop.BELLY, gull.belly + DIGESTION * dt)
	if input.held("poop") and gull.belly >= 1 and world.time >= gull.next_poop and not gull.grounded then
		gull.belly -= 1
		gull.next_poop = world.time + INTERVAL
		local shot = launch(gull)
		shot.is_fiery, shot.tint = gull.fiery > 0, if gull.fiery > 0 then "#ff9040" else nil
		spawn("poop", shot)
		town.play("sound/poop.ogg", gull.pos)
	elseif input.pressed("poop") and (gull.belly < 1 or gull.grounded) then
		town.play("sound/spent.ogg", gull.pos)
	end
end

function poop.preview(gull: Entity)
	if gull.grounded or gull.dashing > 0 then
		return
	end
	local flight = poop.predict(gull)
	local hit = flight.hit
	local is_on_target = hit and hit.entity.hurt_by and hit.entity.hurt_by.poop
	local look = { color = if is_on_target then style.RED else "white", alpha = if gull.belly >= 1 then 0.85 else 0.25 }
	local rim = { color = style.INK, alpha = look.alpha * 0.6 }
	for tick = 2 * PREVIEW_DOT_TICKS, #flight.points - 1, PREVIEW_DOT_TICKS do
		draw.circle(flight.points[tick], 4.2, rim)
		draw.circle(flight.points[tick], 3, look)
	end
	if hit then
		draw.circle(hit.pos, 11, { color = look.color, alpha = look.alpha, stroke = 3 })
	end
end

local function splash(self: Entity, victim: Entity, hit: Hit)
	if not self.alive then
		return
	end
	self:remove()
	town.play("sound/splat.ogg", hit.pos)
	particles.burst {
		pos = hit.pos,
		count = 9,
		angle = -math.pi / 2,
		spread = 2.6,
		gravity = vec(0, 700),
		size = { 3, 7 },
	}
	if victim:is("destructible") then
		victim:damage("poop", 1, self)
	end
	if self.is_fiery then
		destructible.blast(hit.pos, FIERY_BLAST, self)
	elseif victim.alive then
		local pos = hit.pos - hit.normal * 10
		spawn("splat", { pos = pos }):attach(victim, pos - victim.pos)
	end
end

local touch = {}
for _, target in poop.TARGETS do
	touch[target] = splash
end

kind "poop" {
	shape = circle(7),
	gravity = vec(0, 1100),
	lifetime = 3,
	sprite = "art/poop.svg",
	layer = 18,
	touch = touch,
}

kind "splat" { sprite = "art/splat.svg", scale = 0.75, layer = 7, lifetime = 12 }

return poop
