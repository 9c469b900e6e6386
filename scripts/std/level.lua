-- Turns a Tiled map into entities, and keeps them in step with the file. See docs/reference/level.md.
local level = {}

-- A layer with no `layer` property draws at this plus its place in the map: under entities, which are at 0.
local FIRST_LAYER = -100

kind "map_tiles" {}

kind "map_picture" {
	draw = function(self: Entity)
		local size: vector, parallax: number = self.size, self.parallax
		local centre = world.view / 2 + (camera.pos - world.view / 2) * parallax - self.pos
		local reach = world.view / 2 / math.min(1, camera.zoom) + size
		local first, last = vector.floor((centre - reach) / size), vector.floor((centre + reach) / size)
		for row = self.repeat_y and first.y or 0, self.repeat_y and last.y or 0 do
			for column = self.repeat_x and first.x or 0, self.repeat_x and last.x or 0 do
				local corner = self.pos + size * vec(column, row)
				draw.sprite(
					self.picture,
					corner,
					{ anchor = vector.zero, parallax = parallax, alpha = self.alpha, tint = self.tint }
				)
			end
		end
	end,
}

-- What the map asks for: under a key that edits keep, a kind and its fields.
type Plan = { kind: string, fields: Fields }

local Level = {}
Level.__index = Level

local loaded: { any } = {}

local function with(fields: Fields, more: Fields?): Fields
	for name, value in more or {} do
		fields[name] = value
	end
	return fields
end

local function shape_of(object: any): Shape?
	local size: vector = object.size
	if object.form == "polygon" then
		local is_convex, shape = pcall(polygon, object.points)
		return if is_convex then shape else cell.fail(object, nil, `object {object.id} is a polygon that is not convex`)
	elseif size.x == 0 or size.y == 0 then
		return nil
	end
	return if object.form == "ellipse" then circle((size.x + size.y) / 4) else box(size.x, size.y)
end

local function plan_object(object: any, offset: vector): Plan
	local name = cell.kind(object, "class")
	local fields: Fields = {
		pos = object.pos + offset,
		angle = object.angle,
		name = object.name,
		points = object.points,
		object_id = object.id,
	}
	fields.size = if object.size ~= vector.zero then object.size else nil
	fields.shape = if kinds[name].shape == nil then shape_of(object) else nil
	with(fields, if kinds[name].sprite == nil then object.tile else nil)
	return { kind = name, fields = with(fields, object.properties) }
end

local function plan_layer(self: any, layer: any, place: number, add: (string, Plan) -> ())
	local pos = layer.offset + self.offset
	local look = {
		pos = pos,
		layer = FIRST_LAYER + place,
		parallax = layer.parallax,
		alpha = layer.opacity,
		tint = layer.tint,
		visible = layer.visible,
	}
	if layer.objects then
		for _, object in layer.objects do
			if object.class then
				add(`object {object.id}`, plan_object(object, self.offset))
			end
		end
	elseif layer.sprite then
		local picture =
			{ picture = layer.sprite, size = layer.size, repeat_x = layer.repeat_x, repeat_y = layer.repeat_y }
		add(`layer {layer.id}`, { kind = "std:map_picture", fields = with(with(look, picture), layer.properties) })
	else
		local id = if layer.id > 0 then layer.id else layer.name
		local tiles, collides = tile_layer(self.file, id), layer.class ~= nil or layer.properties.solid == true
		local fields = with(with(look, { sprite = tiles, shape = collides and tiles or nil }), layer.properties)
		add(
			`layer {id}`,
			{ kind = if layer.class then cell.kind(layer, "class") else "std:map_tiles", fields = fields }
		)
		for _, class in layer.tile_classes do
			if kinds[class] == nil then
				cell.fail(layer, nil, `a tile of the layer "{layer.name}" has the class "{class}", which is no kind`)
			end
			add(
				`layer {id} {class}`,
				{ kind = class, fields = { pos = pos, shape = tile_layer(self.file, id, class) } }
			)
		end
	end
end

local function signature(value: any): string
	if type(value) ~= "table" then
		return tostring(value)
	end
	local parts: { string } = {}
	for key, item in value :: Fields do
		table.insert(parts, `{key}={signature(item)}`)
	end
	return `({table.concat(parts, ",")})`
end

-- Spawns what is new or edited, and removes what the map no longer has. What play has removed stays away.
local function update(self: any)
	local before: { [string]: { text: string, entity: Entity }? } = self.placed
	self.placed, self.size, self.properties = {}, self.map.size, self.map.properties
	local function add(key: string, plan: Plan)
		local old, text = before[key], signature(plan)
		before[key] = nil
		if old and (old.text == text or old.entity.stays) then
			self.placed[key] = old
			return
		elseif old then
			old.entity:remove()
		end
		self.placed[key] = { text = text, entity = spawn(plan.kind, plan.fields) }
	end
	for place, layer in self.map.layers :: { any } do
		plan_layer(self, layer, place, add)
	end
	for _, old in before do
		if old and not old.entity.stays then
			old.entity:remove()
		end
	end
end

-- The living entity of the object with that name or id.
function Level.find(self: any, name: string | number): Entity?
	for _, placed in self.placed do
		if placed.entity.alive and (placed.entity.name == name or placed.entity.object_id == name) then
			return placed.entity
		end
	end
	return nil
end

function Level.unload(self: any)
	for _, placed in self.placed do
		placed.entity:remove()
	end
	self.placed = {}
	table.remove(loaded, table.find(loaded, self) or #loaded + 1)
end

function level.load(file: string, offset: vector?): any
	local path = cell.path({ file = file }, "file")
	local self = setmetatable({ file = path, map = data(path), offset = offset or vector.zero, placed = {} }, Level)
	table.insert(loaded, self)
	update(self)
	return self
end

on("reloaded", function()
	for _, self in table.clone(loaded) do
		self.map = data(self.file)
		update(self)
	end
end)

return level
