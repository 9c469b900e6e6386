//! Luau as it is patched, and bindings that fail: neither may leave anything that a snapshot does not hold.

use reprise_vm::{Native, Options};

use super::*;

/// What the body of a "start" handler prints. The interpreter and machine code must agree.
#[track_caller]
fn started(definitions: &str, body: &str) -> String {
    let game = format!("{definitions}\non('start', function()\n{body}\nend)");
    let [interpreted, compiled] = [Native::Off, Native::On].map(|native| {
        let setup = Setup { options: Options { native, ..Options::default() }, ..Setup::default() };
        Played::of(Game::new(program(&game, &[]), fresh(), setup)).verify(2).prints.join("|")
    });
    assert_eq!(interpreted, compiled);
    interpreted
}

#[test]
fn a_list_with_holes_is_safe_to_sort_and_to_shift() {
    let body = r#"
        local t = {}; t[2] = 70
        print((pcall(table.sort, t)), t[2])
        table.sort(t, function(a, b) return (a or 0) > (b or 0) end)
        print(t[1], t[2])
        local shrinking = { 5, 4, 3, 2, 1, 6, 7, 8, 9 }
        pcall(table.sort, shrinking, function(a, b) table.clear(shrinking); shrinking.x = 1; return false end)
        local far = { 1, 2, 3, 4, 5, 6, 7, 8 }
        for power = 4, 30 do far[2 ^ power] = power end
        local length = #far
        table.insert(far, 1, 0)
        print(length, far[1], far[9], far[2 ^ 30 + 1], table.remove(far, 1))"#;
    assert_eq!(started("", body), "false 70|70 nil|1073741824 0 8 30 0");
}

#[test]
fn a_loop_meets_keys_that_are_added_on_the_way_in_an_order_that_no_address_decides() {
    let body = r#"
        local function met(t, change)
            local all = {}
            for key, value in t do
                if key == 1 then change(t) end
                table.insert(all, value)
            end
            print(table.concat(all, " "))
        end
        met({ 0 }, function(t) for i = 1, 12 do t[{}] = i end end)
        met({ 0 }, function(t) table.insert(t, 1); table.insert(t, 2) end)
        met({ 0, 1, 2, 3 }, function(t) t[2] = nil; t[900] = 5; t[40] = 4 end)"#;
    assert_eq!(started("", body), "0|0 1 2|0 2 3 4 5");
}

#[test]
fn no_bits_show_that_a_save_would_lose() {
    let game = r#"
        kind "zone" { shape = box(9, 9) }
        local zero, nans, done, zone, keys = 0, {}, {}, nil, {}
        on("start", function()
            zero = 0
            nans = { zero / zero, -(zero / zero) }
            for _ = 1, 2 do
                local finished = coroutine.create(function() end)
                coroutine.resume(finished)
                done[finished] = true
            end
            keys[-zero] = 1
            zone = spawn("zone", { region = "north", layer = "ground" })
            zone.fill = "red"
        end)
        on("tick", function()
            local count, bytes = 0, buffer.create(8)
            for _ in done do count += 1 end
            buffer.writef64(bytes, 0, nans[2])
            print(string.format("%f %f", nans[1], nans[2]), buffer.tostring(bytes) == string.pack("d", nans[1]),
                count, 1 / next(keys), zone.region, zone.layer)
        end)"#;
    assert_eq!(printed(game, 2), ["nan nan true 2 inf north ground"; 2].join("|"));
}

#[test]
fn nothing_in_a_file_changes_how_it_is_compiled_or_captured() {
    let counter = r#"
        local count, t = 0, { z = 1, a = 2, m = 3 }
        local function bump() count += 1 return count end
        local later
        on("tick", function()
            later = later or function() return bump() end
            local keys = ""
            for key in t do keys ..= key end
            print(later(), keys)
        end)"#;
    for head in [
        "--!optimize 2",
        "--!optimize 0",
        "--!native",
        "@native local function fast() end",
        "local getfenv, setfenv = getfenv, setfenv",
        "local __each, __anynext, __reprise_each, each = 1, 2, 3, 4",
        "local next, pairs, select, type, rawget = 1, 2, 3, 4, 5",
        "next, pairs, select, type, rawget = 1, 2, 3, 4, 5",
    ] {
        assert_eq!(printed(&format!("{head}\n{counter}"), 3), "1 amz|2 amz|3 amz", "{head}");
    }
}

#[test]
fn a_binding_that_fails_changes_nothing() {
    let game = |attempt: &str| {
        format!(
            r#"kind "k" {{ shape = circle(4), update = function() end }}
            on("start", function()
                local parent, child = spawn("k"), spawn("k")
                child:attach(parent)
                store.set("kept", 1)
                camera.follow(parent)
                local function attempt(...) assert(not pcall(...)) end
                {attempt}
                newest = spawn("k").id + math.random()
            end)"#
        )
    };
    let outcome = |attempt: &str| {
        let mut played = Played::new(&game(attempt));
        played.verify(2).value("{ newest, world.count(), store.get('kept'), world.get(2).parent.id, camera.pos }")
    };
    for attempt in [
        "attempt(spawn, 'k', { pos = vec(1, 1), lifetime = 'long' })",
        "attempt(spawn, 'k', { id = 3, hp = 1 })",
        "attempt(spawner.scatter, 'k', { pos = vec(0, 0), count = 5, radius = 9, body = 'soft' })",
        "attempt(parent.attach, parent, child)",
        "attempt(store.set, 'kept', { 2, print })",
        "attempt(camera.follow, child, { offset = vec(50, 0), lag = 'slow' })",
        "attempt(on, 'tick', 5)",
    ] {
        assert_eq!(outcome(attempt), outcome(""), "{attempt}");
    }
}

#[test]
fn a_spawn_that_fails_midway_takes_its_entities_back() {
    let definitions = r#"
        local made = 0
        kind "shard" {
            update = function() print("update") end,
            removed = function() print("removed") end,
            spawned = function(self)
                made += 1
                self:after(0, print)
                if made == self.last then
                    error({ code = made })
                end
            end,
        }"#;
    let body = r#"
        local _, thrown = pcall(spawner.ring, "shard", { count = 5, last = 3 })
        print(thrown.code, world.count())
        print(coroutine.resume(coroutine.create(spawn), "shard", { last = 4 }) == false, world.count())
        local outline = { type = "circle", radius = 1 }
        print(pcall(spawner.ring, "shard", { count = 2, shape = outline, spawned = function() outline.radius = "x" end }) == false, world.count())"#;
    assert_eq!(printed(&format!("{definitions} on('start', function() {body} end)"), 2), "3 0|true 0|true 0");
}

#[test]
fn a_pattern_that_its_handlers_crowd_out_takes_its_entities_back() {
    let game = r#"
        kind "dust" {}
        kind "seed" { spawned = function() spawner.ring("dust", { count = 1999999 }) end }
        on("start", function() print(select(2, pcall(spawner.ring, "seed", { count = 2 })), world.count("seed")) end)"#;
    let printed = Played::new(game).prints.join("|");
    assert!(printed.ends_with("the world is full: it holds at most 2,000,000 entities 0"), "{printed}");
}

#[test]
fn an_error_in_spawned_keeps_its_own_line() {
    let game = "kind 'k' { spawned = function(self)\nreturn self.a.b end }\non('start', function() spawn('k') end)";
    let played = Played::new(game);
    assert_eq!(played.error(), "g/main.lua:2: attempt to index nil with 'b'");
    assert_eq!(played.errors[0].traceback, ["g/main.lua:2 in spawned", "g/main.lua:3"]);
}

#[test]
fn a_removal_is_whole_whatever_the_entity_holds() {
    let definitions = "kind 'parent' { update = function() end } kind 'child' {}";
    let body = r#"
        local parent, child = spawn("parent"), spawn("child")
        child:attach(parent)
        child:every(0.01, function() print("a timer of the dead") end)
        parent.vel = "x"
        print(pcall(parent.remove, parent), parent.alive, child.alive)"#;
    assert_eq!(started(definitions, body), "true false false");
}

#[test]
fn the_limit_on_time_holds_within_one_call_and_within_collision() {
    for greed in [
        "local text = string.rep('a', 2e7); string.find(text, text:sub(1e7) .. 'b', 1, true)",
        "spawner.ring('npc', { pos = vec(0, 0), count = 20000, speed = 50 })",
    ] {
        let greedy = format!(
            "kind 'npc' {{ shape = box(5, 5), body = 'character', solid = true, gravity = vec(0, 100) }}
            on('tick', function() pcall(function() {greed} end) end)"
        );
        let mut played = Played::modded("", &[("m", &greedy)]);
        assert!(played.run(1).error().contains("more than 1 s"), "{}", played.error());
        assert_eq!((played.errors[0].package.as_str(), played.game.now()), ("m", 1));
    }
}

#[test]
fn machine_code_agrees_with_the_interpreter_on_its_slow_paths() {
    let body = r#"
        low = low
        local bytes = buffer.create(8)
        buffer.writef64(bytes, 0, low)
        print(vec(81, 0) // 1e-3, 1 / vector.dot(vec(low, 1), -vector.zero))
        print(buffer.readf64(bytes, 0), select(2, pcall(function() return math.clamp(5, 1e9, low) end)):match("max.*min"))"#;
    assert_eq!(started("local low = 2.5", body), "80999, 0, 0 -inf|2.5 max must be greater than or equal to min");
}

#[test]
fn a_timer_ends_with_its_entity_even_if_no_script_has_held_that_since_a_restore() {
    let game = "kind 'mote' { lifetime = 0.05 } on('start', function() spawn('mote'):after(0.1, print) end)";
    assert_eq!(printed(game, 10), "");
}

#[test]
fn the_sign_of_a_zero_rotation_does_not_depend_on_a_restore() {
    let game = "game { dimensions = 3 } kind 'k' {}
        on('start', function() spawn('k').rotation = -vector.zero end)
        on('tick', function() print(1 / world.get(1).rotation.x) end)";
    assert_eq!(printed(game, 1), "inf");
}

#[test]
fn machine_code_hands_the_interpreter_a_constant_that_it_has_loaded_twice() {
    let body = r#"
        local list, short = {}, buffer.create(7)
        local _, message = pcall(function()
            for turn = 1, 3 do
                table.insert(list, 1e9 // turn)
                buffer.writef64(short, 0, 1e9)
            end
        end)
        print(message:match("buffer access.*"))"#;
    assert_eq!(started("", body), "buffer access out of bounds");
}
