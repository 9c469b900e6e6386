local course = require("../course")
local score = require("../score")

-- Lays that many batches in all, and returns each one's entities of a kind.
local function batches(count, kind)
	while course.batch < count do
		course.lay_batch()
	end
	local found = {}
	for batch = 1, course.batch do
		found[batch] = {}
	end
	for _, entity in world.all(kind) do
		table.insert(found[entity.batch], entity)
	end
	return found
end

local function counts(count, kind)
	local text = ""
	for _, batch in batches(count, kind) do
		text ..= #batch
	end
	return text
end

test("a batch has three stars 350 apart, 500 in every tenth, within 200 of the middle", function()
	local y, least, most = 0, 0, 0
	for batch, stars in batches(31, "star") do
		expect(#stars, 3)
		for _, star in stars do
			y -= if batch % 10 == 0 then 500 else 350
			expect(star.pos.y, y)
			least, most = math.min(least, star.pos.x), math.max(most, star.pos.x)
		end
	end
	assert(least >= -200 and least < -150 and most <= 200 and most > 150, "the stars do not span 200 to each side")
end)

test("the counter gives a moon on 2, coral on 2 and 4, and a barrel on 1 and 3 from the fourth batch", function()
	expect(counts(12, "moon"), "010001000100")
	expect(counts(12, "coral"), "010101010101")
	expect(counts(12, "barrel"), "000010101010")
end)

test("coral grows on either wall", function()
	local sides = {}
	batches(40, "coral")
	for _, coral in world.all("coral") do
		sides[coral.pos.x] = true
	end
	expect(sides, { [-320] = true, [320] = true })
end)

test("obstacles keep getting denser late in a run", function()
	local urchins, last = batches(200, "urchin"), 0
	expect(#urchins[10], 0)
	for first = 1, 200, 25 do
		local total = 0
		for batch = first, first + 24 do
			total += #urchins[batch]
		end
		assert(total > last, "the density stopped growing")
		last = total
	end
end)

test("the course stays just ahead of the view, and the entity count stays bounded", function()
	local jellyfish = world.first("jellyfish")
	emit("jumped", jellyfish)
	jellyfish.shape, jellyfish.vel = false, vec(0, -3000)
	for _ = 1, 200 do
		step(6)
		local ahead = camera.to_world(vector.zero).y - course.top.y
		assert(ahead > 0 and ahead < 1800, "the course is not just ahead")
		assert(world.count() < 50, "entities pile up")
	end
	assert(course.batch > 50, "the climb was too short to tell")
end)

-- Whether some pull flies from `pos` to the star with no obstacle, and no other star, in the way.
local function in_reach(jellyfish, pos, star)
	for power = 1, 0.5, -0.1 do
		local vel =
			trajectory.aim("jellyfish", { pos = pos, target = star.pos, speed = power * jellyfish.launch_speed })
		local hit = vel
			and trajectory.predict("jellyfish", { pos = pos, vel = vel, seconds = 2, stop = { "star", "obstacle" } }).hit
		if hit and hit.entity == star then
			return true
		end
	end
	return false
end

-- From the star's middle and from its lower rim, wherever the jellyfish could be alive.
local function expect_in_reach(jellyfish, star, next_star)
	for _, offset in { vector.zero, vec(0, 64), vec(-45, 45), vec(45, 45) } do
		local pos = star.pos + offset
		local is_blocked = #world.overlap(circle(28), pos, "obstacle") > 0
		assert(is_blocked or in_reach(jellyfish, pos, next_star), `no way up from {pos}`)
	end
end

for seed = 1, 100 do
	test(`the next star can always be reached, with seed {seed}`, { seed = seed }, function()
		local jellyfish = world.first("jellyfish")
		jellyfish.shape = false
		batches(40, "star")
		local stars = world.all("star")
		assert(in_reach(jellyfish, jellyfish.pos, stars[1]), "the first star is out of reach")
		for index = 1, #stars - 1 do
			-- The jellyfish has the score, and so the speed, of the lowest place where it can touch this star.
			local star = stars[index]
			jellyfish.pos, star.shape = star.pos + vec(0, 64), false
			step(1)
			expect_in_reach(jellyfish, star, stars[index + 1])
		end
		assert(score.points > 100, "the score did not follow the climb")
	end)
end
