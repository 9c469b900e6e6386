-- Words that float up from where something happened, among them every score.
local style = require("./style")

local SECONDS = 1.2
local LINE = 26

local popups = {}

kind "popup" {
	lifetime = SECONDS,
	vel = vec(0, -46),
	layer = 60,
	draw = function(self: Entity)
		local alpha = math.clamp((SECONDS - (world.time - self.born)) * 5, 0, 1)
		style.label(self.text, self.pos, 20, { color = self.color, alpha = alpha, screen = false })
	end,
}

function popups.show(text: string, pos: vector, color: Color?)
	local place = pos - vec(0, 44)
	-- Oldest first, so each one in the way pushes it a line further up.
	for _, other in world.all("popup") do
		if math.abs(other.pos.x - place.x) < 6 * (#text + #other.text) and math.abs(other.pos.y - place.y) < LINE then
			place = vec(place.x, other.pos.y - LINE)
		end
	end
	spawn("popup", { pos = place, text = text, color = color, born = world.time })
end

on("scored", function(points: number, row: any, subject: any, times: number?)
	local about = if type(subject) == "table" and subject.pos then subject else world.first("gull")
	local text = row and row.text
	local is_tally = (times or 1) > 1
	if about then
		local words = if text and is_tally then `{text} ×{times}  ` elseif text then `{text}  ` else ""
		popups.show(`{words}+{points}`, about.pos, if text then style.GOLD else nil)
	end
	if is_tally then
		sound.play("sound/bank.ogg")
	end
end)

on("combo_lost", function(points: number)
	local gull = world.first("gull")
	if gull then
		popups.show(`{points} lost!`, gull.pos, style.RED)
	end
end)

return popups
