-- What the fight shows over the play: hearts, bargains, score, the wave and the boss's bar.
local bargains = require("../bargains")
local hint = require("../hint")
local palette = require("../palette")
local waves = require("@std/waves")

local HELP_SECONDS = 9
local HELP_TOP, HELP_LINE_HEIGHT = vec(640, 232), 34
-- Under the enemies and the bullets, which words must never hide.
local HELP_LAYER = 2
local BANNER_SECONDS = 2
local BAR_SIZE = vec(560, 12)
local BAR_CORNER = vec(360, 20)

local hud = {}

local function write(text: string, pos: vector, look: Fields)
	look.color, look.shadow, look.screen = look.color or palette.cream, palette.ink, true
	draw.text(text, pos, look)
end

local function draw_hearts(flyer: Entity?)
	for place = 1, if flyer then flyer.max_health else kinds.flyer.max_health do
		local picture = if flyer and place <= flyer.health then "art/hud_heart.svg" else "art/hud_heart_empty.svg"
		draw.sprite(picture, vec(38 * place - 4, 34), { screen = true })
	end
end

local function draw_help(alpha: number)
	local function line(text: string, place: number, color: Color)
		local middle = HELP_TOP + vec(0, HELP_LINE_HEIGHT * place)
		hint.draw(text, middle, { size = 21, color = color, alpha = alpha, screen = true, layer = HELP_LAYER })
	end
	local shooting = if input.device() == "keys" then "Point, and hold {fire} to shoot" else "Shoot with {aim}"
	line(`Fly with \{move}   ·   {shooting}`, 0, palette.cream)
	line("Only the spark at your heart can be hurt", 1, palette.cream)
	for place, name in bargains.taken do
		line(bargains.about(name).fight_help, 1 + place, palette.pink)
	end
end

local function draw_wave(fight: Entity, wave: number, last: number?)
	write(`Wave {wave} of {last}`, vec(1260, 50), { align = "right", size = 18, color = palette.lilac })
	local alpha = math.min(1, 2 * (fight.wave_began + BANNER_SECONDS - world.time))
	if alpha > 0 then
		write(`Wave {wave}`, vec(640, 130), { align = "center", size = 54, font = "bold", alpha = alpha })
	end
end

local function draw_boss_bar(boss: Entity)
	local frame = { color = palette.ink, radius = 8, anchor = vector.zero, screen = true }
	draw.rect(BAR_CORNER - vec(3, 3), BAR_SIZE + vec(6, 6), frame)
	if boss.health > 0 then
		local fill =
			{ color = palette.magenta, color2 = palette.crimson, radius = 6, anchor = vector.zero, screen = true }
		draw.rect(BAR_CORNER, BAR_SIZE * vec(boss.health / boss.max_health, 1), fill)
	end
	for _, phase in boss.phases :: { Fields } do
		if phase.ends_at > 0 then
			local notch = BAR_CORNER + BAR_SIZE * vec(phase.ends_at, 0.5)
			draw.rect(notch, vec(2, BAR_SIZE.y + 6), { color = palette.lilac, screen = true })
		end
	end
	write(boss.title, BAR_CORNER - vec(14, 7), { align = "right", size = 18, font = "italic", color = palette.pink })
end

function hud.draw(fight: Entity)
	draw_hearts(world.first("flyer"))
	bargains.draw_row(vec(34, 76))
	write(tostring(fight.score), vec(1260, 14), { align = "right", size = 28, font = "bold", color = palette.gold })
	local wave, last = waves.current()
	local boss, help = world.first("boss"), fight.born + HELP_SECONDS - world.time
	if wave then
		draw_wave(fight, wave, last)
	end
	if boss then
		draw_boss_bar(boss)
	elseif help > 0 then
		draw_help(math.min(1, help))
	end
end

return hud
