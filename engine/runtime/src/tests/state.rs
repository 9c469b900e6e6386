//! Any plain Lua state survives a restore into the same code.

use reprise_vm::{Native, Options};

use super::*;

#[test]
fn state_of_every_sort_is_the_same_after_a_restore() {
    let game = r#"
        local Class = {}
        Class.__index = Class
        function Class.new(n) return setmetatable({ n = n }, Class) end
        function Class:bump() self.n += 1 return self.n end
        local function counter()
            local count = 0
            return function() count += 1 end, function() return count end
        end
        local objects, holes, by_key, bytes, closures = {}, {}, {}, buffer.create(8), {}
        local module = require("./module")
        kind "thing" { shape = circle(4), state = { memory = { list = {} } }, touch = { thing = function() touches += 1 end } }
        on("start", function() touches, cycle = 0, {}; cycle.again = cycle end)
        on("tick", function()
            local tick = world.tick
            table.insert(objects, Class.new(tick))
            objects[math.random(#objects)]:bump()
            holes[math.random(40)] = if math.random() < 0.6 then tick else nil
            local thing = spawn("thing", { pos = vec(math.random(30), 0), lifetime = 0.1, nan = 0 / 0 })
            by_key[thing], by_key[objects[tick]], by_key[function() return tick end], by_key[vec(tick, -0)] = tick, thing, 1, true
            table.insert(thing.memory.list, thing)
            buffer.writeu32(bytes, 4, buffer.readu32(bytes, 4) + tick)
            local bump, read = counter()
            local function recurse(n) return if n == 0 then read() else recurse(n - 1) end
            table.insert(closures, { bump, recurse })
            closures[math.random(#closures)][1]()
            module.total += #holes + closures[1][2](3)
            local trail = 0
            for key, value in by_key do trail = (trail * 31 + (type(value) == "table" and value.id or tonumber(value) or 0)) % 1e6 end
            module.trail = trail
        end)
        --- module.lua
        return { total = 0 }"#;
    let mut played = Played::new(game);
    played.verify(80);
    assert_eq!(played.value("cycle.again == cycle, touches > 0"), "true, true");
}

#[test]
fn iteration_has_one_order_whichever_way_it_is_asked_for() {
    let game = r#"
        kind "e" {}
        on("start", function()
            local early, first, second, late = {}, spawn("e"), spawn("e"), function() end
            local t = { [late] = "late", [second] = "e2", [true] = "true", b = "b", [2.5] = "2.5", [vec(1, 0)] = "v", [early] = "early" }
            t[first], t[-1], t.a, t[false], t[1], t.B = "e1", "-1", "a", "false", "1", "B"
            local ways = { {}, {}, {}, {} }
            for _, value in pairs(t) do table.insert(ways[1], value) end
            for _, value in t do table.insert(ways[2], value) end
            for _, value in next, t do table.insert(ways[3], value) end
            local key, value = next(t)
            while key ~= nil do table.insert(ways[4], value); t[key] = nil; key, value = next(t, key) end
            for _, way in ways do print(table.concat(way, " ")) end
            print(next(t) == nil, tostring({}) == tostring({}), `{print}` == `{type}`, table.foreach)
        end)"#;
    assert_eq!(printed(game, 0), "-1 1 2.5 B a b false true v e1 e2 early late|".repeat(4) + "true true true nil");
}

#[test]
fn a_large_table_is_walked_in_order_while_it_changes_between_loops() {
    let game = r#"
        local t = {}
        on("tick", function()
            for _ = 1, 40 do t["k" .. math.random(300)] = math.random() < 0.7 or nil end
            local last, count, by_next = "", 0, 0
            for key in t do assert(key > last); last, count = key, count + 1 end
            local key = next(t)
            while key do by_next += 1; key = next(t, key) end
            assert(count == by_next and count > 0)
        end)"#;
    assert_eq!(printed(game, 40), "");
}

#[test]
fn the_length_of_a_list_with_holes_depends_only_on_its_contents() {
    let game = r#"
        on("start", function()
            for round = 1, 1000 do
                local grown, copied = table.create(round % 70), {}
                for _ = 1, 80 do grown[math.random(60)] = math.random() < 0.8 or nil end
                for key = 60, 1, -1 do copied[key] = grown[key] end
                assert(#grown == #copied and grown[#grown + 1] == nil and (#grown == 0 or grown[#grown]))
            end
            print(#{ 1, nil, 3 }, select('#', unpack({ nil, "cause" })), #table.create(1000, true))
        end)"#;
    assert_eq!(printed(game, 0), "3 2 1000");
}

#[test]
fn weak_tables_hold_strongly() {
    let game = r#"
        local cache = setmetatable({}, { __mode = "kv" })
        on("start", function() cache[{}] = {} end)
        on("tick", function() for _ = 1, 20000 do local _ = table.create(20) end; assert(next(cache)) end)"#;
    assert_eq!(printed(game, 8), "");
}

#[test]
fn a_coroutine_or_iterator_kept_past_its_tick_is_an_error_that_gives_its_path() {
    for (maker, line) in [
        ("coroutine.wrap(function() coroutine.yield() end)", 3),
        ("coroutine.create(print)", 3),
        ("('a b'):gmatch('%a')", 3),
        ("utf8.codes('ab')", 1),
    ] {
        let mut played = Played::new(&format!(
            "local brain = {{}}\non('tick', function() if world.tick == 5 then\nbrain.plan = {maker} end end)"
        ));
        let error = played.run(300).error();
        assert!(
            error.starts_with(&format!("g/main.lua:{line}: local brain.plan keeps a coroutine or an iterator")),
            "{error}"
        );
        assert!(played.errors[0].help.as_ref().unwrap().contains("@std/sequence") && played.game.now() == 4);
    }
    let used_up = "on('tick', function() done = coroutine.wrap(function() end); done(); for _ in ('a b'):gmatch('%a') do break end end)";
    assert_eq!(printed(used_up, 2), "");
}

#[test]
fn drawing_that_changes_state_is_caught() {
    let mut played = Played::new("local frames = 0\non('draw', function() frames += 1 end)");
    let mut twin = Twin::default();
    twin.follow(&mut played.game, true).unwrap();
    let problem = twin.follow(&mut played.run(1).game, true).unwrap_err();
    assert!(problem.message.contains("after drawing") && problem.message.contains("local frames"), "{problem}");
}

#[test]
fn native_code_gives_the_same_bits_as_the_interpreter_and_as_libm() {
    let game = r#"
        results = {}
        local function work(a: number, b: number, u: vector, v: vector)
            return a ^ b, a ^ 0.5, a ^ 3, a % b, a // b, math.lerp(a, b, 0.3), math.sin(a), math.atan2(a, b), math.exp(b), math.log(a),
                math.round(a), math.clamp(b, 0, 1), math.sign(b), math.fmod(a, b), math.noise(a, b), math.min(a, b), vector.normalize(u),
                vector.magnitude(u), vector.dot(u, v), vector.cross(u, v), vector.lerp(u, v, 0.3), vector.angle(u, v), u * a + v / b, u // b
        end
        on("tick", function()
            local function any() return vec(math.random() - 0.5, math.random() * 1e3, math.random()) end
            for _ = 1, 200 do table.insert(results, { work(math.random() * 100, math.random() * 6 - 3, any(), any()) }) end
        end)"#;
    let run = |native| {
        Played::of(Game::new(
            program(game, &[]),
            fresh(),
            Setup { options: Options { native, ..Options::default() }, ..Setup::default() },
        ))
    };
    assert_eq!(run(Native::On).run(10).hash(), run(Native::Off).run(10).hash());
    let lua = Played::new("").value("(function() local sum = 0 for i = 1, 5000 do sum = (sum + math.sin(i / 7) * 1e15 % 7 + (i / 7) ^ 1.3 * 1e12 % 7) end return sum end)()");
    let rust = (1..=5000).map(|i| f64::from(i) / 7.0).fold(0.0, |sum, x| {
        let modulo = |value: f64| value - (value / 7.0).floor() * 7.0;
        sum + modulo(libm::sin(x) * 1e15) + modulo(libm::pow(x, 1.3) * 1e12)
    });
    assert_eq!(lua, rust.to_string());
}

#[test]
fn libraries_in_the_usual_lua_styles_work_and_are_state() {
    let game = r#"
        local class, Timer = require("lib.class"), require("lib.timer")
        local Animal = class()
        function Animal:init(name) self.name = name end
        local Dog = class(Animal)
        Dog.__tostring = function(self) return "dog " .. self.name end
        Dog.__add = function(a, b) return Dog(a.name .. b.name) end
        local timer = Timer.new()
        on("start", function()
            for _, name in ipairs({ "c", "a", "b" }) do
                local dog = Dog(name)
                timer:after(2, function() print(dog + dog) end)
            end
        end)
        on("tick", function() timer:update(1) end)
        --- lib/class.lua
        return function(parent)
            local class = { super = parent }
            class.__index = class
            return setmetatable(class, { __index = parent, __call = function(self, ...)
                local object = setmetatable({}, self)
                object:init(...)
                return object
            end })
        end
        --- lib/timer/init.lua
        assert(... == "lib.timer")
        local Timer = {}
        function Timer.new() return setmetatable({ handles = {} }, { __index = Timer }) end
        function Timer:after(delay, callback) self.handles[{ left = delay, callback = callback }] = true end
        function Timer:update(dt)
            for handle in pairs(self.handles) do
                handle.left = handle.left - dt
                if handle.left <= 0 then self.handles[handle] = nil; handle.callback() end
            end
        end
        return Timer"#;
    assert_eq!(printed(game, 3), "dog cc|dog aa|dog bb");
}

#[test]
fn a_global_that_shadows_a_built_in_is_seen_from_every_file() {
    let game = "local show = require('./b')\non('tick', function() data = world.tick; show() end)\n--- b.lua\nreturn function() print(data) end";
    assert_eq!(printed(game, 2), "1|2");
}
