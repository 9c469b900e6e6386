-- The fight's background: a storm that clears into the dawn.
local sky = {}

local FIRST_LAYER = -200
-- From far to near, with speeds in pixels a second.
local CLOUDS = {
	{ picture = "art/clouds_far.svg", speed = 15 },
	{ picture = "art/clouds_mid.svg", speed = 45 },
	{ picture = "art/clouds_near.svg", speed = 110 },
}

function sky.draw(dawn: number)
	local middle, width = world.view / 2, world.view.x
	draw.sprite("art/sky_storm.svg", middle, { screen = true, layer = FIRST_LAYER })
	if dawn > 0 then
		draw.sprite("art/sky_dawn.svg", middle, { alpha = dawn, screen = true, layer = FIRST_LAYER + 1 })
	end
	for place, clouds in CLOUDS do
		local look = { alpha = 1 - dawn, vel = vec(-clouds.speed, 0), screen = true, layer = FIRST_LAYER + 1 + place }
		local pos = middle - vec(world.time * clouds.speed % width, 0)
		draw.sprite(clouds.picture, pos, look)
		draw.sprite(clouds.picture, pos + vec(width, 0), look)
	end
end

return sky
