-- The card that follows a death, and the retry.
local legend = require("./legend")
local score = require("../score")
local tween = require("@std/tween")

local HEADINGS: Fields = { swept = "Swept away", stung = "Stung!" }
local DELAY, SLIDE = 0.5, 0.4
local GOLD = "#ffd84a"

kind "ending" {
	shown = 0,
	spawned = function(self: Entity)
		tween.to(self, SLIDE, { shown = 1 }, { delay = DELAY, style = "out_cubic" })
	end,
	-- It takes a whole press, so that a pull from before the death neither skips the card nor leaks into the next run.
	update = function(self: Entity)
		self.pressed = self.pressed or (self.shown > 0 and input.pressed("retry"))
		if self.pressed and not input.held("retry") then
			world.restart()
		end
	end,
	draw = function(self: Entity)
		local centre = world.view / 2 + vec(0, 120 * (1 - self.shown) - 40)
		local function style(options: Fields): Fields
			options.screen, options.alpha = true, self.shown
			return options
		end
		local function write(text: string | number, offset: vector, size: number, color: Color)
			draw.text(
				text,
				centre + offset,
				style { size = size, color = color, font = "bold", anchor = vec(0.5, 0.5) }
			)
		end
		local is_record = score.points > score.best
		draw.rect(world.view / 2, world.view * 1.1, style { color = "#06102c90" })
		draw.rect(centre, vec(480, 520), style { radius = 44, color = "#1d5f93", color2 = "#161f55" })
		draw.rect(centre, vec(480, 520), style { radius = 44, color = "#9fe0ff", stroke = 4 })
		local face = if is_record then "art/jellyfish.svg" else "art/jellyfish_dizzy.svg"
		draw.sprite(
			face,
			centre - vec(0, 280),
			style { frames = 8, frame = math.floor(world.time * 8) % 8 + 1, scale = 1.7 }
		)
		write(if is_record then "New best!" else HEADINGS[self.outcome] or "The end", vec(0, -125), 46, "#ffb9df")
		write(score.points, vec(0, -5), 150, if is_record then GOLD else "white")
		draw.sprite("art/crown.svg", centre + vec(-40, 122), style {})
		write(math.max(score.best, score.points), vec(30, 124), 40, GOLD)
		draw.sprite("art/retry.svg", centre + vec(0, 260), style { scale = 1.1 + 0.05 * math.sin(world.time * 5) })
		legend.draw({ "{retry} to try again" }, centre + vec(0, 410), self.shown)
	end,
}

on("died", function(outcome: string)
	spawn("ending", { outcome = outcome })
end)
