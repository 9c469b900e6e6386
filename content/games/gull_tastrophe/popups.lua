-- Words that float up from where something happened, among them every score.
local style = require("./style")

local FADE_SECONDS = 0.2
-- Words start this far up, clear of the action.
local LIFT, LINE = 110, 25
-- Any higher, and they would float into a banner.
local HIGHEST = 300

local popups = {}

kind "popup" {
	lifetime = 1.4,
	vel = vec(0, -46),
	layer = 51,
	size = 19,
	draw = function(self: Entity)
		local left = kinds[self.kind].lifetime - (world.time - self.born)
		local alpha = math.clamp(left / FADE_SECONDS, 0, 1)
		style.label(self.text, self.pos, self.size, { color = self.color, alpha = alpha, screen = false })
	end,
}

kind "points" { is = { "popup" }, lifetime = 0.6, size = 14 }

kind "remark" { is = { "popup" } }

local function is_taken(place: vector, text: string): boolean
	for _, other in world.all("remark") do
		if
			math.abs(other.pos.x - place.x) < 6 * (#text + #other.text)
			and math.abs(other.pos.y - place.y) < LINE - 1
		then
			return true
		end
	end
	return false
end

function popups.show(text: string, pos: vector, color: Color?)
	local place = vec(pos.x, math.max(HIGHEST, pos.y - LIFT))
	while is_taken(place, text) do
		place -= vec(0, LINE)
	end
	spawn("remark", { pos = place, text = text, color = color, born = world.time })
end

on("scored", function(points: number, row: any, subject: any, times: number?)
	local about = if type(subject) == "table" and subject.pos then subject else world.first("gull")
	local is_tally = (times or 1) > 1
	if about and row and row.text then
		popups.show(`{row.text}{if is_tally then ` ×{times}` else ""}  +{points}`, about.pos, style.GOLD)
	elseif about then
		spawn("points", { pos = about.pos, text = `+{points}`, born = world.time })
	end
	if is_tally then
		sound.play("sound/bank.ogg")
	end
end)

on("combo_lost", function(points: number, row: any)
	local gull = world.first("gull")
	if gull then
		popups.show(`{row.text or row.id} lost: {points}`, gull.pos, style.PINK)
	end
end)

return popups
