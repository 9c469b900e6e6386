-- Pull back and let go, by finger, mouse, stick or keys. See docs/reference/slingshot.md.
local slingshot = {}

local DEAD_ZONE = 0.15
-- A stick that is let go takes a few ticks to spring back. One that shortens by more than this in a tick is doing so.
local SPRING_BACK = 0.06
-- What keys start from, and how far they change it in a second.
local KEY_POWER, KEY_POWER_RATE, KEY_TURN_RATE = 0.9, 1, 1.8

export type Actions = { drag: string?, stick: string?, hold: string?, steer: string? }

local Sling = {}
Sling.__index = Sling

local function held(action: string?): boolean
	return action ~= nil and input.held(action)
end

-- The length of a full pull of the `drag` control, in the view.
local function reach(): number
	return math.min(world.view.x, world.view.y) / 4
end

local function steered(pull: vector?, steer: vector, dt: number): vector
	local last = pull or vec(0, KEY_POWER)
	local angle = math.atan2(last.y, last.x) + steer.x * KEY_TURN_RATE * dt
	local power = math.clamp(vector.magnitude(last) - steer.y * KEY_POWER_RATE * dt, 2 * DEAD_ZONE, 1)
	return vec(math.cos(angle), math.sin(angle)) * power
end

-- Reads the input. Returns the shot in the tick in which it is let go.
function Sling.update(self: any, dt: number): vector?
	local actions, shot = self.actions, self.shot
	local pull: vector?, origin: vector?, stick_length = nil, nil, 0
	if held(actions.drag) then
		local axis = input.axis(actions.drag)
		pull, origin = axis, self.origin or camera.to_view(input.pointer()) - axis * reach()
	elseif held(actions.stick) then
		local axis = input.axis(actions.stick)
		stick_length = vector.magnitude(axis)
		pull = if stick_length < self.stick_length - SPRING_BACK then self.pull else axis
	elseif held(actions.hold) then
		pull = steered(self.pull, if actions.steer then input.axis(actions.steer) else vector.zero, dt)
	end
	self.pull, self.origin, self.stick_length = pull, origin, stick_length
	self.shot = if pull and vector.magnitude(pull) >= DEAD_ZONE then -pull else nil
	return if pull then nil else shot
end

-- Draws a joystick whose ring lies around a point of the view.
function slingshot.draw(origin: vector, pull: vector, options: Fields?)
	local given: Fields = options or {}
	local function style(alpha: number, own: Fields): Fields
		own.screen, own.color, own.layer, own.alpha = true, given.color, given.layer, alpha * (given.alpha or 1)
		return own
	end
	local radius = given.radius or reach()
	local knob = origin + pull * radius
	draw.circle(origin, radius, style(0.06, {}))
	draw.circle(origin, radius, style(0.3, { stroke = 3 }))
	draw.circle(origin, 8, style(0.6, {}))
	draw.line(origin, knob, style(0.5, { width = 12 / (1 + 2 * vector.magnitude(pull)) }))
	draw.circle(knob, radius / 5, style(0.55, {}))
	draw.circle(knob, radius / 5, style(0.9, { stroke = 3 }))
end

function slingshot.new(actions: Actions): any
	return setmetatable({ actions = actions, stick_length = 0 }, Sling)
end

return slingshot
