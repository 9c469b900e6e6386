-- Banners announce each warning level and the end of the siege, one after another. Districts get a small sign.
local round = require("./round")
local style = require("./style")
local tween = require("@std/tween")

local SECONDS, SLIDE_SECONDS = 2.6, 0.35
local HEIGHT = 150
-- Under the gull and whatever is thrown at it.
local LAYER = 49

type Notice = { title: string, text: string, color: Color, from: number }

local banner = {}

local queue: { Notice } = {}
local sign = { name = "", from = -math.huge }

function banner.show(title: string, text: string, color: Color?)
	local last = queue[#queue]
	local from = if last then last.from + SECONDS else world.time
	local notice: Notice = { title = title, text = text, color = color or style.RED, from = from }
	table.insert(queue, notice)
end

-- From 0 to 1 and back over a banner's time.
local function presence(from: number): number
	local age = world.time - from
	return tween.ease("out_cubic", math.min(age, SECONDS - age) / SLIDE_SECONDS)
end

on("warning_raised", function(level: number, row: any)
	banner.show(`Warning {level}: {row.name}`, row.text or "")
	sound.play("sound/siren.ogg", { pitch = 0.85 + level * 0.06 })
end)

on("siege_survived", function()
	banner.show("The cordon is down", "Wreck the town hall!", style.TEAL)
	sound.play("sound/power.ogg")
end)

on("district_entered", function(district: Entity)
	sign.name, sign.from = district.name, world.time
end)

on("tick", function()
	if queue[1] and world.time >= queue[1].from + SECONDS then
		table.remove(queue, 1)
	end
end)

on("draw", function()
	if round.phase ~= "playing" then
		return
	end
	local notice, shown = queue[1], presence(sign.from)
	if notice then
		local centre = vec(world.view.x / 2, HEIGHT - 260 * (1 - presence(notice.from)))
		draw.rect(
			centre,
			vec(660, 96),
			{ color = notice.color, alpha = 0.92, radius = 18, screen = true, layer = LAYER }
		)
		draw.rect(centre, vec(648, 84), { color = style.CREAM, stroke = 2, radius = 13, screen = true, layer = LAYER })
		style.label(notice.title, centre - vec(0, 14), 36, { layer = LAYER })
		style.label(notice.text, centre + vec(0, 24), 20, { layer = LAYER })
	end
	if shown > 0 then
		style.label(sign.name, vec(24 - 260 * (1 - shown), world.view.y - 36), 26, { anchor = vec(0, 0.5) })
	end
end)

return banner
