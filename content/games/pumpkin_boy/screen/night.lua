-- The autumn night behind and over every scene: sky, moonlight, mist, bats, leaves and fireflies.
local ATMOSPHERE = {
	sun = vec(-0.55, -1, -0.35),
	sun_color = "#8f9ce0",
	sky = "#5d5a9e",
	ground = "#3a2545",
	fog = "#2b2152",
}
-- Metres beyond the point looked at.
local FOG_FROM, FOG_TO = 3, 24
local BATS = 4

local function shed()
	particles.burst {
		pos = camera.pos + vec(-3, 4, 0),
		radius = 9,
		count = 3,
		sprite = "art/leaf.svg",
		color = "#e8912d",
		color2 = "#b5371f",
		size = { 0.18, 0.3 },
		speed = { 0.1, 0.5 },
		vel = vec(0.9, -0.9, 0.2),
		spin = { -3, 3 },
		life = { 4, 7 },
	}
	particles.burst {
		pos = camera.pos,
		radius = 8,
		count = 2,
		size = { 0.08, 0.14 },
		speed = { 0.1, 0.4 },
		life = { 2, 4 },
		color = "#e4ff8a",
		soft = 0.8,
		additive = true,
	}
end

local function draw_bats(around: vector)
	for bat = 1, BATS do
		local turn = world.time * (0.3 + 0.05 * bat) + bat * 1.7
		local pos = around + vec(math.sin(turn) * (6 + bat), 2.5 + 0.4 * math.sin(turn * 5), math.cos(turn) * 2 - 3)
		local yaw = math.atan2(math.cos(turn) * (6 + bat), -math.sin(turn) * 2)
		draw.model("models/bat.glb", pos, { rotation = vec(0, yaw, 0), animation = "flap", time = world.time + bat })
	end
end

on("start", function()
	world.every(0.25, shed)
end)

on("draw", function()
	local light, distance = table.clone(ATMOSPHERE) :: Fields, vector.magnitude(camera.offset) / camera.zoom
	light.fog_from, light.fog_to = distance + FOG_FROM, distance + FOG_TO
	draw.atmosphere(light)
	draw.sprite("art/sky.svg", world.view / 2, { screen = true, layer = -10 })
	draw_bats(vec(6, 0, 2))
end)
