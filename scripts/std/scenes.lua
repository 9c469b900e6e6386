-- Changes from one scene to the next behind a curtain. See docs/reference/scenes.md.
-- A scene is an entity, so it updates, draws, keeps timers and takes patches like any other.
local scenes = {}

export type Transition = { style: string?, seconds: number?, color: Color? }

local CURTAIN_LAYER = 2000

-- Each hides the share `cover` of the view.
local STYLES: { [string]: (cover: number, opening: boolean, look: Fields) -> () } = {
	fade = function(cover: number, _opening: boolean, look: Fields)
		look.alpha = cover
		draw.rect(world.view / 2, world.view, look)
	end,
	wipe = function(cover: number, opening: boolean, look: Fields)
		local side = if opening then 1 else 0
		look.anchor = vec(side, 0)
		draw.rect(world.view * vec(side, 0), world.view * vec(cover, 1), look)
	end,
	iris = function(cover: number, _opening: boolean, look: Fields)
		-- An outline grows inward. The extra pixels cover its soft edges.
		local reach = vector.magnitude(world.view) / 2 + 2
		look.stroke = (reach + 2) * cover
		draw.circle(world.view / 2, reach, look)
	end,
}

kind "scene" {}

local function swap(name: string, fields: Fields?)
	local old = scenes.current()
	if old then
		if old.leave then
			old:leave()
		end
		emit("scene_left", old)
		for _, entity in world.all() do
			if entity == old or not entity.persists then
				entity:remove()
			end
		end
		camera.follow(nil)
		camera.pos, camera.zoom = world.view / 2, 1
	end
	local scene = spawn(name, fields)
	if not scene:is("std:scene") then
		error(`"{name}" is no scene; give it is = \{ "scene" }`)
	end
	if scene.enter then
		scene:enter()
	end
	emit("scene_entered", scene)
end

kind "scene_curtain" {
	persists = true,
	cover = 0,
	opening = false,

	update = function(self: Entity, dt: number)
		local change = 2 * dt / self.seconds
		self.cover = math.clamp(self.cover + (if self.opening then -change else change), 0, 1)
		if self.opening and self.cover == 0 then
			self:remove()
		elseif not self.opening and self.cover == 1 then
			self.opening = true
			swap(self.next, self.fields)
		end
	end,

	draw = function(self: Entity)
		local cover = self.cover * self.cover * (3 - 2 * self.cover)
		if cover > 0 then
			STYLES[self.style](cover, self.opening, { color = self.color, screen = true, layer = CURTAIN_LAYER })
		end
	end,
}

function scenes.current(): Entity?
	return world.first("std:scene")
end

-- Whether a curtain is closing or opening.
function scenes.changing(): boolean
	return world.count("std:scene_curtain") > 0
end

function scenes.go(name: string, fields: Fields?, transition: Transition?)
	local given: Transition = transition or {}
	local style, seconds = given.style or "fade", given.seconds or 1
	if style ~= "cut" and STYLES[style] == nil then
		error(`no transition named "{style}"; try "fade", "wipe", "iris" or "cut"`, 2)
	elseif kinds[name] == nil then
		error(`no scene named "{name}"; define it with kind "{name}" \{ is = \{ "scene" } }`, 2)
	end
	-- A change that is under way hands over how far its curtain has come.
	local old = world.first("std:scene_curtain")
	if old then
		old:remove()
	end
	if style == "cut" or seconds <= 0 then
		return swap(name, fields)
	end
	local is_first = scenes.current() == nil
	spawn("std:scene_curtain", {
		next = cell.kind({ scene = name }, "scene"),
		fields = fields,
		style = style,
		seconds = seconds,
		color = given.color or "black",
		cover = if is_first then 1 elseif old then old.cover else 0,
		opening = is_first,
	})
	if is_first then
		swap(name, fields)
	end
end

return scenes
