-- Collect ten coins. Change anything here while `reprise dev` runs, and save.
local SPEED = 320
local GOAL = 10

local score = 0

game {
	view = vec(960, 540),
	background = "#14162b",
	actions = { move = { "wasd", "arrows", "left_stick", "touch_left" } },
}

local function drop_coin()
	spawn("coin", { pos = world.view * vec(0.1 + 0.8 * math.random(), 0.2 + 0.7 * math.random()) })
end

kind "coin" { shape = circle(12), sprite = "coin.svg", spin = 2 }

kind "player" {
	shape = circle(18),
	fill = "#6fd3ff",
	update = function(self: Entity)
		self.vel = input.axis("move") * SPEED
	end,
	touch = {
		coin = function(_: Entity, coin: Entity)
			particles.burst { pos = coin.pos, color = "gold", additive = true }
			coin:remove()
			drop_coin()
			score += 1
			if score == GOAL then
				world.finish { outcome = "won" }
			end
		end,
	},
}

on("start", function()
	spawn("player", { pos = world.view / 2 })
	drop_coin()
end)

on("draw", function()
	local words = if score < GOAL then `Coins: {score} of {GOAL}` else "You have won!"
	draw.text(words, vec(20, 16), { size = 28, font = "bold", screen = true })
end)
