-- The engine's API, for luau-lsp and the type checker. docs/reference explains each name.

-- An entity has whatever fields scripts give it, so only those of the engine have types.
export type Entity = {
	id: number,
	alive: boolean,
	kind: string,
	pos: vector,
	vel: vector,
	angle: number,
	spin: number,
	rotation: vector,
	angular_vel: vector,
	grounded: boolean,
	is: (self: any, kind: string) -> boolean,
	touching: (self: any, kind: any) -> boolean,
	move: (self: any, delta: vector) -> (),
	attach: (self: any, parent: any, offset: vector?) -> any,
	detach: (self: any) -> (),
	after: (self: any, seconds: number, method: any, ...any) -> (),
	every: (self: any, seconds: number, method: any, ...any) -> (),
	cancel: (self: any, method: any) -> (),
	remove: (self: any) -> (),
	impulse: (self: any, impulse: vector, at: vector?) -> (),
	force: (self: any, force: vector, at: vector?) -> (),
	torque: (self: any, torque: vector | number) -> (),
	[string]: any,
}
export type Fields = { [string]: any }
export type Shape = { type: string, [string]: any }
export type Color = string | vector
export type Hit = { entity: Entity, pos: vector, normal: vector, time: number }
export type Flight = { points: { vector }, hit: Hit? }

declare function vec(x: number, y: number, z: number?): vector
declare function point(): Shape
declare function circle(radius: number): Shape
declare function box(width: number, height: number, depth: number?): Shape
declare function capsule(radius: number, length: number): Shape
declare function polygon(points: { vector }): Shape
declare function tile_layer(map: string, layer: string | number, class: string?): Shape

declare function game(settings: { view: vector?, dimensions: number?, background: Color?, actions: Fields?, camera: Fields?, ghost: string? })
declare function kind(name: string, fields: Fields?): (fields: Fields) -> Fields
declare function patch(name: string, edit: (any) -> ...any)
declare function replace(file: string, replacement: string)
declare function setting(name: string, about: Fields): any
declare function data(file: string): any
declare function spawn(kind: string, fields: Fields?): Entity
declare function on(event: string, handler: any): any
declare function off(event: string, handler: any)
declare function emit(event: string, ...: any)
declare kinds: { [string]: any }

declare cell: {
	kind: (row: any, column: string) -> string,
	path: (row: any, column: string) -> string,
	fail: (row: any, column: string?, message: string) -> never,
}

declare world: {
	tick: number,
	time: number,
	view: vector,
	after: (seconds: number, callback: any, ...any) -> number,
	every: (seconds: number, callback: any, ...any) -> number,
	cancel: (timer: number?) -> (),
	all: (kind: (string | { string })?) -> { Entity },
	first: (kind: (string | { string })?) -> Entity?,
	count: (kind: (string | { string })?) -> number,
	get: (id: number) -> Entity?,
	overlap: (shape: Shape, pos: vector, filter: any, angle: (number | vector)?) -> { Entity },
	ray: (from: vector, to: vector, filter: any) -> Hit?,
	sweep: (shape: Shape, from: vector, to: vector, filter: any, angle: (number | vector)?) -> Hit?,
	finish: (result: { outcome: string?, score: number?, resumable: boolean? }?) -> (),
	restart: (value: any) -> (),
}

declare trajectory: {
	predict: (flyer: string | Entity, launch: Fields) -> Flight,
	aim: (flyer: string | Entity, shot: Fields) -> (vector?, number?),
}

declare spawner: {
	ring: (kind: string, pattern: Fields) -> (),
	fan: (kind: string, pattern: Fields) -> (),
	line: (kind: string, pattern: Fields) -> (),
	grid: (kind: string, pattern: Fields) -> (),
	scatter: (kind: string, pattern: Fields) -> (),
}

declare input: {
	held: (action: string) -> boolean,
	pressed: (action: string) -> boolean,
	released: (action: string) -> boolean,
	axis: (action: string) -> vector,
	pointer: () -> vector,
	prompt: (action: string) -> string,
	device: () -> string,
}

declare store: {
	get: (key: string) -> any,
	set: (key: string, value: any) -> (),
}

declare camera: {
	pos: vector,
	zoom: number,
	offset: vector,
	fov: number,
	follow: (target: Entity?, options: Fields?) -> (),
	shake: (strength: number, seconds: number?) -> (),
	to_world: (point: vector, height: number?) -> vector,
	to_view: (point: vector) -> vector,
}

declare draw: {
	sprite: (file: string, pos: vector, options: Fields?) -> (),
	rect: (pos: vector, size: vector | number, options: Fields?) -> (),
	circle: (pos: vector, radius: number, options: Fields?) -> (),
	line: (from: vector, to: vector, options: Fields?) -> (),
	path: (points: { vector }, options: Fields?) -> (),
	polygon: (points: { vector }, options: Fields?) -> (),
	shape: (shape: Shape, pos: vector, options: Fields?) -> (),
	text: (text: string | number, pos: vector, options: Fields?) -> vector,
	model: (file: string, pos: vector, options: Fields?) -> (),
	light: (pos: vector, options: Fields?) -> (),
	atmosphere: (options: Fields) -> (),
	flashes: () -> number,
	measure: (text: string | number, options: Fields?) -> vector,
}

declare particles: {
	burst: (burst: Fields) -> (),
}

declare sound: {
	play: (file: string | { string }, options: Fields?) -> (),
	music: (file: string?, options: Fields?) -> (),
}

-- Only in tests.
declare function test(name: string, options_or_body: any, body: (() -> ())?)
declare function step(ticks: number?, actions: any)
declare function expect(actual: any, expected: any)
declare function expect_near(actual: number | vector, expected: number | vector, tolerance: number?)

-- Only in the shell.
declare host: {
	request: (request: Fields) -> (),
}
