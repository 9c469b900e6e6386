-- How a blast looks and sounds: smoke, and over it a star as bright as the player wants flashes.
local town = require("./town")

local STAR_SECONDS, STAR_GROWTH = 0.25, 2.2

type Star = { pos: vector, size: number, from: number }

-- No particles, since only drawing knows how strong a flash may be.
local stars: { Star } = {}

on("blast", function(pos: vector, blast: Fields)
	town.play("sound/boom.ogg", pos)
	camera.shake(blast.radius / 12)
	local star: Star = { pos = pos, size = blast.radius, from = world.time }
	table.insert(stars, star)
	particles.burst {
		pos = pos,
		count = 16,
		sprite = "art/puff.svg",
		color = "#ffb030",
		color2 = "#4a4060",
		size = { 22, 50 },
		speed = { blast.radius, blast.radius * 3.5 },
		drag = 4,
		gravity = vec(0, -160),
		life = { 0.4, 0.9 },
		layer = 46,
	}
end)

on("tick", function()
	while stars[1] and world.time >= stars[1].from + STAR_SECONDS do
		table.remove(stars, 1)
	end
end)

on("draw", function()
	for _, star in stars do
		local age = (world.time - star.from) / STAR_SECONDS
		local size = star.size * math.lerp(1, STAR_GROWTH, age)
		local alpha = (1 - age ^ 3) * draw.flashes()
		draw.sprite("art/bang.svg", star.pos, { size = vec(size, size), alpha = alpha, layer = 48 })
	end
end)
