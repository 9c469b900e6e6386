//! What scripts cannot do, and that no argument can crash a binding.

use proptest::prelude::*;

use super::*;

#[test]
fn scripts_have_no_way_out_and_cannot_alter_built_ins() {
    let game = r#"
        assert(not (io or os or load or loadstring or dofile or getfenv or setfenv or package or newproxy or debug.info or host))
        for _, attempt in {
            function() math.floor = nil end,
            function() rawset(string, "len", 1) end,
            function() getmetatable("").__index = {} end,
            function() world.tick = 5 end,
            function() setmetatable(_G, nil) end,
            function() table.clear(draw) end,
            function() require("../other") end,
            function() data("/etc/passwd.csv") end,
        } do
            assert(not pcall(attempt))
        end
        print("held")"#;
    assert_eq!(printed(game, 1), "held");
}

#[test]
fn a_bot_sees_the_game_but_can_change_nothing() {
    let game = r#"
        local module = require("./module")
        kind "hero" { state = { bag = { 1, 2 } }, hurt = function(self) self.hit = true end, update = function() end }
        on("start", function() level = 4; spawn("hero", { health = 3 }) end)
        --- module.lua
        return { count = 7 }
        --- bots/sly.lua
        local module = require("../module")
        return function()
            local hero = world.all("hero")[1]
            assert(hero == world.first("hero") and hero.health == 3 and #hero.bag == 2 and hero:is("hero") and module.count == 7 and level == 4)
            for _, attempt in {
                function() hero.health = 99 end,
                function() hero.vel = vec(1, 1) end,
                function() hero:hurt() end,
                function() hero:remove() end,
                function() module.count = 0 end,
                function() spawn("hero") end,
                function() emit("start") end,
            } do
                assert(not pcall(attempt))
            end
            table.insert(hero.bag, math.random())
            rawset(hero, "note", 1)
            level = 4
            return { jump = true }
        end"#;
    let mut played = Played::new(game);
    let before = played.hash();
    let input = played.game.ask_bot("sly", 0);
    assert_eq!(
        (played.run(0).errors.as_slice(), input.is_some_and(|input| input.action("jump").is_some())),
        (&[][..], true)
    );
    assert_eq!(played.hash(), before);
}

/// Calls the binding of that number, with the values and the options of those numbers.
const CALLER: &str = r#"
    kind "k" { shape = circle(3), solid = true, sprite = "a.svg", touch = { k = function() end } }
    kind "c" { shape = box(4, 4), body = "character", gravity = vec(0, 900), update = function() end }
    kind "r" { shape = box(2, 2), body = "rigid", gravity = vec(0, 9), touch = { k = function() end } }
    local OPTIONS = ([[rotation angular_vel mass friction bounce kinematic direction range fov texture animation
        pos vel angle spin count speed spread radius to columns rows spacing size seconds stop target high gravity drag
        shape sprite frames frame fps scale layer color life pieces lifetime body solid region width font anchor offset lag min max]]):gsub("%s+", " "):split(" ")
    local function values()
        local cycle = {}
        cycle[1], cycle.k = cycle, cycle
        local dead = spawn("k")
        dead:remove()
        return { 0 / 0, 1 / 0, -1 / 0, 1e300, -1, 0, 0.5, 3, 1e9, -1e9, 2 ^ 53, "", "k", "c", "a.svg", "m.tmx", "\255", true, false, {}, cycle, print,
            vec(0 / 0, 0), vec(1e9, -1e9, 1e9), vec(0, 0), vec(3, 4), vec(1e-40, 0), circle(1e9), point(), box(0, 0), { type = "circle" },
            { vec(0, 0), vec(9, 0), vec(0, 9) }, { 1, 2 }, { "k" }, buffer.create(1), spawn("k"), spawn("c"), "r", "rigid", spawn("r"), dead }
    end
    local function bindings(entity)
        local all = { spawn, point, circle, box, capsule, polygon, tile_layer, data, emit, off, next, pairs, rawget, require, game, patch, setting,
            replace, math.random, function(it, key, value) it[key] = value end, function(value, key) camera[key] = value end }
        for _, library in { world, trajectory, spawner, input, store, camera, draw, particles, sound, cell } do
            for name, member in library do
                if type(member) == "function" and name ~= "restart" and name ~= "after" and name ~= "every" then table.insert(all, member) end
            end
        end
        for _, name in { "is", "touching", "move", "attach", "detach", "cancel", "impulse", "force", "torque" } do table.insert(all, entity[name]) end
        return all
    end
    local pool, all
    local function storm()
        for _, binding in all do
            local arguments = {}
            for place = 1, math.random(0, 4) do
                arguments[place] = pool[math.random(#pool)]
                if place > 1 and math.random() < 0.5 then
                    arguments[1] = if math.random() < 0.5 then (if math.random() < 0.5 then "k" else "r") else arguments[1]
                    arguments[place] = { pos = vec(1, 2), count = 2 }
                    for _ = 1, math.random(3) do arguments[place][OPTIONS[math.random(#OPTIONS)]] = pool[math.random(#pool)] end
                end
            end
            pcall(binding, table.unpack(arguments))
        end
    end
    on("tick", function()
        for _, old in world.all() do old:remove() end
        pool = values()
        all = bindings(pool[#pool])
        for _ = 1, 20 do storm() end
    end)
    on("draw", function() for _ = 1, 20 do storm() end end)
    --- a.svg
    <svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>
    --- m.tmx
    <map version="1.10" orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"/>"#;

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_wild_argument_to_any_binding_is_at_worst_a_script_error(seed: u64, dimensions in 2..=3) {
        let start = Start::Fresh { seed, value: Plain::Nil, store: Default::default() };
        let mut played = Played::of(Game::new(program(&format!("game {{ dimensions = {dimensions} }}{CALLER}"), &[]), start, Setup::default()));
        for _ in 0..10 {
            played.run(1).game.draw();
        }
        // Writes that reach the world only at motion can fail there, outside the `pcall`.
        prop_assert!(played.run(0).errors.iter().all(|error| error.message.contains("must be a vector")), "{:?}", played.errors);
        prop_assert!(played.game.snapshot().is_ok());
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn rigid_bodies_of_any_size_mass_and_speed_never_crash(seed: u64, dimensions in 2..=3) {
        let game = r#"
            kind "thing" { touch = { thing = function() end } }
            local function pick(list) return list[math.random(#list)] end
            local function size() return pick { 0, 1e-30, 1e-3, 1, 1, 2, 50, 1e9 } end
            local function way() return vec(size(), size(), size()) * pick { -1, 0, 1 } end
            on("tick", function()
                local shapes = { point(), circle(size()), box(size(), size(), size()), capsule(size(), size()), polygon { vec(0, 0), vec(9, 0), vec(0, 1e-3) } }
                spawn("thing", {
                    shape = pick(shapes), body = pick { "rigid", "rigid", "character", "free" }, solid = math.random() < 0.5,
                    pos = way() * pick { 0, 1e-9, 1 }, vel = way(), gravity = way(), spin = size(), angular_vel = way(), rotation = way(),
                    mass = math.max(size(), 1e-6), bounce = pick { 0, 1, 10 }, friction = pick { 0, 1000 }, lifetime = 0.2,
                })
            end)"#;
        let start = Start::Fresh { seed, value: Plain::Nil, store: Default::default() };
        let game = format!("game {{ dimensions = {dimensions} }}{game}");
        Played::of(Game::new(program(&game, &[]), start, Setup::default())).verify(40);
    }
}
