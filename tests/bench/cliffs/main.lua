-- About 100,000 bullets among 64 targets, with one thing changed by `--start NAME`.
local SIDE = 2048
local VARIANTS = {
	plain = {},
	moving_targets = { pace = 90, spin = 2 },
	circles = { bullets = { "ball" } },
	gravity = { bullets = { "stone" } },
	drag = { bullets = { "feather" } },
	mixed_sizes = { bullets = { "dot", "ball", "boulder", "dart", "stone" } },
	own_sizes = { radius = { 1, 12 } },
	one_huge_shape = { huge = box(3000, 20) },
	one_spot = { spread = 0, speed = 0 },
	far_flung = { distance = 1e6 },
	many_targets = { targets = 2000 },
	heavy_spawning = { count = 500, bullets = { "spark" } },
}
local it, hits = nil, 0

local function spot(i)
	local within = vec(i * 0.7548776662 % 1, i * 0.5698402910 % 1) * SIDE * (it.spread or 1)
	return within + vec(i % 2, i // 2 % 2) * (it.distance or 0)
end

game { view = vec(SIDE, SIDE) }

kind "bullet" { shape = point(), lifetime = 4, sprite = "dot.svg" }
kind "dot" { is = { "bullet" } }
kind "ball" { is = { "bullet" }, shape = circle(3), scale = 1.5 }
kind "boulder" { is = { "bullet" }, shape = circle(20), scale = 10 }
kind "dart" { is = { "bullet" }, shape = box(12, 2), tint = "gold" }
kind "stone" { is = { "bullet" }, gravity = vec(0, 100) }
kind "feather" { is = { "bullet" }, drag = 0.3 }
kind "spark" { is = { "bullet" }, lifetime = 0.2 }

kind "target" {
	touch = {
		bullet = function(_, bullet)
			hits += 1
			bullet:remove()
		end,
	},
}

kind "emitter" {
	shots = 0,
	fire = function(self)
		local bullets = it.bullets or { "dot" }
		self.shots += 1
		spawner.ring(bullets[(self.id + self.shots) % #bullets + 1], {
			pos = self.pos,
			count = it.count or 25,
			speed = it.speed or 120,
			angle = self.shots * 0.12,
			shape = it.radius and circle(math.random(table.unpack(it.radius))),
		})
		self:after(0.2, "fire")
	end,
}

on("start", function(name)
	it = VARIANTS[name]
	for i = 1, 200 do
		spawn("emitter", { pos = spot(i) }):after((12 - i % 12) / 60, "fire")
	end
	for j = 1, it.targets or 64 do
		local shape = if j % 2 == 0 then circle(12) else box(40, 12)
		local vel = vec(math.cos(j), math.sin(j)) * (it.pace or 0)
		spawn(
			"target",
			{ shape = shape, pos = spot(j + 500) + vec(0, 24), angle = j * 0.37, vel = vel, spin = it.spin }
		)
	end
	if it.huge then
		spawn("target", { shape = it.huge, pos = world.view / 2, angle = 0.7 })
	end
	world.every(2, function()
		for _, target in world.all("target") do
			target.vel = -target.vel
		end
	end)
end)
