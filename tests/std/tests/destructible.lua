require("@std/destructible")

kind "urn_coin" {}
kind "urn" { is = { "destructible" }, health = 4, hurt_by = { kick = 1, fire = 2 }, rewards = { urn_coin = 3 } }
kind "powder_keg" { is = { "destructible" }, hurt_by = { any = 1 }, pieces = 0, blast = { radius = 40, delay = 0 } }

test("damage is multiplied by its type's factor", function()
	local urn = spawn("urn")
	expect(urn:damage("kick"), 1)
	expect(urn:damage("fire", 0.5), 1)
	expect(urn.health, 2)
end)

test("a type that is not listed is resisted", function()
	local urn, resisted = spawn("urn"), nil
	on("resisted", function(_, damage_type)
		resisted = damage_type
	end)
	expect(urn:damage("water", 100), 0)
	expect({ urn.health, resisted }, { 4, "water" })
end)

test("it is destroyed and rewards once, however often it is hit", function()
	local urn, heard = spawn("urn"), {}
	on("destroyed", function(entity, damage_type)
		table.insert(heard, { entity.id, damage_type })
	end)
	urn:damage("fire", 9)
	urn:damage("kick", 9)
	urn:destroy()
	step(2)
	expect(heard, { { urn.id, "fire" } })
	expect({ urn.alive, world.count("urn_coin") }, { false, 3 })
end)

test("a fraction of a reward is a chance", function()
	for _ = 1, 400 do
		spawn("urn", { rewards = { urn_coin = 0.25 }, pieces = 0 }):destroy()
	end
	expect_near(world.count("urn_coin"), 100, 30)
end)

test("a blast travels along a chain and stops at a gap", function()
	for place = 1, 50 do
		spawn("powder_keg", { pos = vec(place * 50, 0) })
	end
	local beyond = spawn("powder_keg", { pos = vec(2600, 0) })
	world.first("powder_keg"):damage("kick")
	step(60)
	expect(world.all("powder_keg"), { beyond })
end)

test("a plain removal leaves no reward", function()
	spawn("urn"):remove()
	step(2)
	expect(world.count("urn_coin"), 0)
end)
