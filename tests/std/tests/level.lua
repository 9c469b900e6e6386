-- The maps and the tileset in maps/ were written by Tiled. Their tiles are 32 pixels square.
local level = require("@std/level")

kind "lava" {}
kind "chest" {}
kind "zone" {}
kind "marker" { shape = circle(3) }
kind "walker" { shape = box(10, 10), body = "character", gravity = vec(0, 800) }

local SOLID = { solid = true }

local function is_at(x, y, filter)
	return #world.overlap(point(), vec(x, y), filter) > 0
end

test("a level has the map's size and properties", function()
	local cave = level.load("maps/cave.tmx")
	expect({ cave.size, cave.properties }, { vec(512, 192), { depth = 2.5 } })
end)

test("a solid layer of zlib data collides, and a plain layer does not", function()
	level.load("maps/cave.tmx")
	expect_near(world.ray(vec(500, -50), vec(500, 400)).pos, vec(500, 160))
end)

test("layers draw in their order under entities, unless they name a layer", function()
	level.load("maps/cave.tmx")
	local sky, rock, vines = world.first("map_picture"), table.unpack(world.all("map_tiles"))
	expect({ sky.layer, rock.layer, vines.layer }, { -99, -98, 7 })
end)

test("a slope's collision shape follows each of the eight flips", function()
	level.load("maps/cave.tmx")
	-- The slope fills the bottom right. Tiled swaps the axes first, which leaves that corner, and then mirrors.
	local CORNERS = { vec(1, 1), vec(-1, 1), vec(1, -1), vec(-1, -1) }
	for place = 0, 7 do
		local middle, corner = vec(64 * place + 16, 80), CORNERS[place % 4 + 1]
		local hit = world.ray(middle - corner * 15, middle + corner * 15, SOLID)
		expect_near(hit.pos, middle)
		expect_near(hit.normal, -vector.normalize(corner))
	end
end)

test("a one-way tile lets a character up, and then holds it", function()
	level.load("maps/cave.tmx")
	local walker = spawn("walker", { pos = vec(48, 154), vel = vec(0, -300) })
	step(90)
	expect_near(walker.pos, vec(48, 123), 0.2)
	expect(walker.grounded, true)
end)

test("tiles with a class are an entity of that kind, and leave the layer's shape", function()
	level.load("maps/cave.tmx")
	expect(world.count("lava"), 1)
	expect({ is_at(336, 176, "lava"), is_at(336, 176, SOLID), is_at(304, 176, "lava") }, { true, false, false })
end)

test("a tile with collides = false has no shape", function()
	level.load("maps/cave.tmx")
	expect(is_at(400, 144), false)
end)

test("a template gives its class, tile and properties, and an object overrides them", function()
	local cave = level.load("maps/cave.tmx")
	local plain, rich = cave:find("plain"), cave:find(2)
	-- Tiled places a tile object by its bottom left corner.
	expect({ plain:is("chest"), plain.pos, plain.size }, { true, vec(616, 84), vec(32, 32) })
	expect({ plain.coins, rich.coins, rich.locked, rich.name }, { 5, 50, true, "rich" })
	assert(plain.sprite, "the chest has no picture")
	step(1)
end)

test("a rectangle turns about its top left corner", function()
	local beam = level.load("maps/cave.tmx"):find("beam")
	expect_near(beam.pos, vec(790, 150))
	expect_near(beam.angle, math.pi / 2)
	expect({ is_at(785, 195), is_at(830, 150) }, { true, false })
end)

test("ellipses and polygons give their shapes, unless the kind has its own", function()
	level.load("maps/cave.tmx")
	expect({ is_at(920, 102), is_at(902, 102) }, { true, false })
	expect({ is_at(1055, 80), is_at(1005, 80) }, { true, false })
	expect({ is_at(650, 250), is_at(660, 250) }, { true, false })
end)

test("points and lines give their places, and an object with no class gives nothing", function()
	local cave = level.load("maps/cave.tmx")
	local route = cave:find("route")
	expect(cave:find("door").pos, vec(1200, 100))
	expect({ #route.points, route.pos + route.points[3] }, { 3, vec(1150, 150) })
	expect(cave:find("note"), nil)
end)

test("the offsets of a group, its layer and the level add up", function()
	local cave = level.load("maps/cave.tmx", vec(1000, 2000))
	expect(cave:find("stored").pos, vec(1125, 2326))
	expect({ is_at(1016, 2176, SOLID), is_at(16, 176) }, { true, false })
end)

test("an image layer keeps its offset, parallax and repeats", function()
	level.load("maps/cave.tmx")
	local sky = world.first("map_picture")
	expect({ sky.pos, sky.size, sky.parallax }, { vec(10, 20), vec(64, 48), 0.5 })
	expect({ sky.repeat_x, not sky.repeat_y }, { true, true })
	step(1)
end)

test("an infinite map has tiles on both sides of the origin", function()
	level.load("maps/endless.tmx")
	expect({ is_at(-16, -16, SOLID), is_at(160 * 32 + 16, 32 * 32 + 16, SOLID), is_at(16, 16) }, { true, true, false })
	step(1)
end)

test("unloading removes one level and leaves another", function()
	local cave = level.load("maps/cave.tmx")
	level.load("maps/endless.tmx")
	cave:unload()
	emit("reloaded")
	expect(world.count(), 1)
end)

test("a reload spawns edited objects anew, but not those that stay, nor unedited ones that play removed", function()
	local cave = level.load("maps/cave.tmx")
	local beam, pool, door = cave:find("beam"), cave:find("pool"), cave:find("door")
	pool.stays = true
	cave:find("plain"):remove()
	for _, object in data("maps/cave.tmx").layers[4].objects do
		if object.name == "beam" or object.name == "pool" then
			object.pos += vec(0, 10)
		end
	end
	emit("reloaded")
	expect({ beam.alive, cave:find("pool"), cave:find("door") }, { false, pool, door })
	expect_near(cave:find("beam").pos, vec(790, 160))
	expect(cave:find("plain"), nil)
end)
