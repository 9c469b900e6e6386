-- The sea behind the course: water that brightens with height, cliffs, light, fish and drifting specks.
local WATER = {
	vec(0.03, 0.1, 0.27),
	vec(0.05, 0.3, 0.5),
	vec(0.05, 0.42, 0.55),
	vec(0.2, 0.3, 0.62),
	vec(0.08, 0.46, 0.68),
}
local HEIGHT_PER_COLOR = 6000
local TILE = 1280
local SPECKS, SHOALS = 26, 2

local function water(height: number): vector
	local place = math.clamp(1 + height / HEIGHT_PER_COLOR, 1, #WATER)
	local from, to = WATER[math.floor(place)], WATER[math.ceil(place)]
	return from + (to - from) * (place % 1)
end

-- The point in the middle of the view, for what has that parallax.
local function eye(parallax: number): vector
	return world.view / 2 + (camera.pos - world.view / 2) * parallax
end

-- The copy nearest to `centre` of a coordinate that repeats every `period`.
local function nearest(value: number, period: number, centre: number): number
	return value + math.round((centre - value) / period) * period
end

local function draw_cliffs(sprite: string, parallax: number, alpha: number, layer: number)
	local centre = eye(parallax)
	local seam = nearest(0, TILE, centre.y)
	for side = -0.5, 0.5 do
		draw.sprite(sprite, vec(centre.x, seam + side * TILE), { parallax = parallax, alpha = alpha, layer = layer })
	end
end

local function draw_shoals()
	local parallax = 0.3
	local centre = eye(parallax)
	for index = 1, SHOALS do
		local speed = if index % 2 == 0 then -26 else 34
		local pos = vec(nearest(index * 410 + world.time * speed, 1000, centre.x), nearest(index * 730, 1500, centre.y))
		draw.sprite("art/shoal.svg", pos, { flip = speed < 0, alpha = 0.2, parallax = parallax, layer = -35 })
	end
end

local function draw_specks()
	for index = 1, SPECKS do
		local parallax = 0.45 + index % 4 * 0.12
		local centre = eye(parallax)
		local x = nearest(index * index * 97 + 14 * math.sin(world.time * 0.7 + index), 760, centre.x)
		local y = nearest(index * 523 - world.time * 16, 1400, centre.y)
		draw.circle(vec(x, y), 1.5 + index % 4, { color = "#bff2ff", alpha = 0.25, parallax = parallax, layer = -20 })
	end
end

on("draw", function()
	local height, middle = -camera.pos.y, world.view / 2
	draw.rect(middle, world.view * 1.1, {
		color = water(height + HEIGHT_PER_COLOR),
		color2 = water(height) * 0.8,
		screen = true,
		layer = -50,
	})
	draw_cliffs("art/cliffs_far.svg", 0.2, 0.55, -40)
	draw_shoals()
	draw_cliffs("art/cliffs_near.svg", 0.45, 0.9, -30)
	draw.sprite("art/rays.svg", vec(middle.x + 30 * math.sin(world.time * 0.4), 530), {
		alpha = 0.4 + 0.12 * math.sin(world.time * 0.9),
		additive = true,
		screen = true,
		layer = -25,
	})
	draw_specks()
end)
