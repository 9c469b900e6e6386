-- What the controls do in each of the boy's states.
local hauling = require("./hauling")

-- Radians a second. Aiming is slow, so that a tap of a key turns him a little.
local TURN_RATE, AIM_RATE = 16, 2.6
local STEP_TICKS = 18

local function stick(): vector
	local axis = input.axis("move")
	return vec(axis.x, 0, axis.y)
end

local function walk(boy: Entity, vel: vector)
	boy.vel = vec(vel.x, boy.vel.y, vel.z)
end

local function turn(boy: Entity, toward: vector, most: number)
	if toward ~= vector.zero then
		local gap = (math.atan2(toward.x, toward.z) - boy.heading + math.pi) % (2 * math.pi) - math.pi
		boy.heading += math.clamp(gap, -most, most)
	end
end

local function stand(boy: Entity, clip: string)
	boy.clip = clip
	walk(boy, vector.zero)
end

local function aim(boy: Entity, seconds: number)
	local climb: number, stay: number = boy.climb_seconds, boy.stay_seconds
	local phase = seconds % (2 * climb + stay)
	boy.pitch = boy.steepest * math.min(1, phase / climb, (2 * climb + stay - phase) / climb)
	boy.launch = (boy:facing() * math.cos(boy.pitch) + vec(0, math.sin(boy.pitch), 0)) * boy.throw_speed
end

local states = {}

states.walking = {
	update = function(boy: Entity, dt: number): string?
		local way = stick()
		walk(boy, way * boy.walk_speed)
		turn(boy, way, TURN_RATE * dt)
		boy.clip = if way == vector.zero then "idle" else "walk"
		if boy.clip == "walk" and boy.grounded and world.tick % STEP_TICKS == 0 then
			sound.play("sound/step.ogg", { volume = 0.4, pitch = { 0.9, 1.1 } })
		end
		if input.pressed("switch") then
			return "slumped"
		elseif input.pressed("throw") and boy.wearing then
			return "charging"
		elseif input.pressed("head") and boy.wearing then
			boy:drop()
		elseif input.pressed("head") and boy:can_wear() then
			boy:wear()
		elseif input.pressed("grab") and boy.grounded then
			local crate = boy:crate_at_hand()
			if crate and crate:take(boy) then
				boy.machine:go("hauling", crate)
			end
		end
		return nil
	end,
}

states.hauling = {
	enter = function(boy: Entity, crate: Entity)
		local offset = crate.pos - boy.pos
		boy.crate, boy.heading = crate, math.round(math.atan2(offset.x, offset.z) / (math.pi / 2)) * math.pi / 2
		stand(boy, "push")
		sound.play("sound/grab.ogg")
		emit("crate_grabbed", crate)
	end,
	update = function(boy: Entity, dt: number): string?
		if input.pressed("grab") or not boy.grounded or not boy.crate.alive then
			return "walking"
		elseif input.pressed("switch") then
			return "slumped"
		end
		local stride = hauling.allow(boy, stick() * boy.haul_speed * dt)
		walk(boy, stride / dt)
		if stride ~= vector.zero and world.tick % STEP_TICKS == 0 then
			sound.play("sound/scrape.ogg", { volume = 0.5, pitch = { 0.9, 1.1 } })
		end
		return nil
	end,
	exit = function(boy: Entity)
		stand(boy, "idle")
		if boy.crate.alive then
			boy.crate:let_go()
			emit("crate_released", boy.crate)
		end
		boy.crate = nil
	end,
	fell = "walking",
}

states.charging = {
	enter = function(boy: Entity)
		stand(boy, "throw")
		aim(boy, 0)
		sound.play("sound/charge.ogg")
	end,
	-- The throw comes before any turning, so that it is the one which the line last showed.
	update = function(boy: Entity, dt: number): string?
		if not input.held("throw") then
			boy:throw()
			return "walking"
		elseif input.pressed("head") or input.pressed("grab") then
			return "walking"
		end
		turn(boy, stick(), AIM_RATE * dt)
		aim(boy, boy.machine:time())
		return nil
	end,
	exit = function(boy: Entity)
		boy.pitch, boy.launch = nil, nil
	end,
}

-- The head has the controls.
states.slumped = {
	enter = function(boy: Entity)
		if boy.wearing then
			boy:drop()
		end
		stand(boy, "slump")
		boy.head.steered = true
		sound.play("sound/switch.ogg")
	end,
	update = function(boy: Entity): string?
		if input.pressed("head") and boy:can_wear() then
			boy:wear()
			return "walking"
		end
		return if input.pressed("switch") then "walking" else nil
	end,
	exit = function(boy: Entity)
		boy.head.steered = false
		sound.play("sound/switch.ogg", { pitch = 0.8 })
	end,
}

states.cheering = {
	enter = function(boy: Entity)
		stand(boy, "throw")
	end,
	update = function(boy: Entity, dt: number)
		turn(boy, vec(0, 0, 1), TURN_RATE * dt / 2)
	end,
}

return states
