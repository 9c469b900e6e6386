//! What mods can do, and what happens when they come, go or fail.

use super::*;

const GAME: &str = r#"
    local rules = require("./rules")
    for _, row in data("enemies.csv") do
        kind(row.name) { health = row.health, sprite = "dot.svg", update = function(self) self.age = (self.age or 0) + 1 end }
    end
    secret, total = "game", 0
    on("start", function() first = spawn("imp") end)
    on("tick", function() total += rules.score(1); print(world.tick) end)
    --- rules.lua
    local rules = {}
    function rules.score(points) return points * 2 end
    return rules
    --- enemies.csv
    name,health
    imp,3
    --- dot.svg
    <svg/>"#;

#[test]
fn a_mod_patches_kinds_and_tables_even_those_that_the_game_read_first() {
    let text = r#"
        patch("g:enemies.csv", function(rows) rows[1].health *= 2; table.insert(rows, { name = "ogre", health = 20 }) end)
        patch("g:imp", function(imp)
            local update = imp.update
            imp.update = function(self, dt) update(self, dt); self.wrapped = true end
        end)
        on("start", function() print(secret, spawn("ogre").health) end)"#;
    let mut played = Played::modded(GAME, &[("m", text)]);
    assert_eq!(played.verify(2).prints, ["nil 20", "1", "2"]);
    assert_eq!(played.value("first.health, first.age, first.wrapped"), "6, 2, true");
}

#[test]
fn a_bare_name_belongs_to_the_package_that_wrote_it_even_in_a_row() {
    let game = "local waves = require('@std/waves')\nkind 'bat' { spawned = function(self) print(self.kind) end }\non('start', function() waves.start('w.csv') end)\n--- w.csv\nwaveNo,tickNo,type\n1,1,BAT";
    let text = |tick: u32| {
        format!(
            "kind 'bat' {{ is = {{ 'bat' }} }}\npatch('g:w.csv', function(rows) table.insert(rows, {{ waveNo = 1, tickNo = {tick}, type = 'bat' }}) end)"
        )
    };
    assert_eq!(Played::modded(game, &[("a", &text(3)), ("b", &text(2))]).verify(4).prints, ["g:bat", "b:bat", "a:bat"]);
}

#[test]
fn a_mod_switched_on_gets_its_start_and_switched_off_takes_its_things_along() {
    let text = r#"
        kind "pet" { removed = function() print("handler") end }
        patch("imp", function(imp) imp.health = 50 end)
        local rules = require("@g/rules")
        local score = rules.score
        rules.score = function(points) return score(points) + 100 end
        on("start", function() spawn("pet"); spawn("imp"); world.every(0, print, "mod") end)"#;
    let mut played = Played::modded(GAME, &[]);
    played.run(1).game.reload(program(GAME, &[("m", text)]));
    assert_eq!(played.verify(1).value("first.health, world.count(), total"), "50, 3, 104");
    played.game.reload(program(GAME, &[]));
    assert_eq!(played.verify(1).value("first.health, first.age, world.count(), total"), "3, 3, 1, 106");
    assert_eq!((played.prints.join("|").as_str(), played.warnings.len()), ("1|2|mod|3", 1));
}

#[test]
fn a_failing_mod_is_named_and_switched_off_and_the_game_goes_on() {
    let at_tick_3 =
        |body: &str| format!("kind 'k' {{}}\non('tick', function() if world.tick == 3 then\n{body}\nend end)");
    let faults = [
        at_tick_3("error('plain')"),
        at_tick_3("require('@g/rules').score({})"),
        at_tick_3("while true do pcall(function() while true do end end) end"),
        at_tick_3("coroutine.resume(coroutine.create(function() while true do end end))"),
        at_tick_3("table.sort({ 1, 2 }, function() while true do end end)"),
        at_tick_3("string.find(('a'):rep(5000), ('a-'):rep(30) .. 'b')"),
        at_tick_3("local _ = setmetatable({}, { __index = function() while true do end end }).key"),
        at_tick_3("local function deeper() return 1 + deeper() end deeper()"),
        at_tick_3("local hoard = {} while true do pcall(function() table.insert(hoard, buffer.create(1e8)) end) end"),
        at_tick_3("while true do spawner.grid('k', { columns = 1000, rows = 1000, spacing = 1 }) end"),
        "\n\nwhile true do end".into(),
        "\n\nlocal = 1".into(),
        "kind 'k' { update = function(self)\n\nself.vel = 'fast' end }\non('start', function() spawn('k') end)".into(),
    ];
    std::thread::scope(|scope| {
        for text in &faults {
            scope.spawn(move || {
                let mut played = Played::modded(GAME, &[("bad", text)]);
                assert!(played.run(5).error().starts_with("bad/main.lua:3: "), "{text}: {}", played.error());
                assert_eq!(
                    [played.prints.join(" "), played.value("total, first.age, world.count()")],
                    ["1 2 3 4 5", "10, 5, 1"],
                    "{text}"
                );
            });
        }
    });
}

#[test]
fn a_mod_that_uses_up_what_all_share_is_blamed_though_another_hits_the_limit() {
    let game = "kind 's' { lifetime = 0.1 }
        kind 'clock' { update = function() spawner.ring('s', { count = 2000, speed = 1 }); local _ = buffer.create(1e8) end }
        on('start', function() spawn('clock') end)";
    for (kind, greed) in [
        ("shape = circle(5), touch = { k = function() end }", "spawner.ring('k', { count = 3000, speed = 0 })"),
        ("shape = circle(5), body = 'rigid'", "spawner.ring('k', { count = 3000, speed = 0 })"),
        ("", "spawner.ring('k', { count = 1999000, speed = 0 })"),
        ("", "hoard = buffer.create(1024 ^ 3 - 5e7)"),
    ] {
        let bad = format!("kind 'k' {{ {kind} }} on('tick', function() if world.tick == 1 then {greed} end end)");
        let harmless = "kind 'k' {} on('tick', function() spawn('k') end)";
        let mut played = Played::modded(game, &[("a", harmless), ("bad", &bad), ("c", harmless), ("d", harmless)]);
        assert_eq!((played.run(4).game.now(), played.game.program().mods().len()), (4, 3), "{greed}");
        assert!(played.error().starts_with("bad"), "{greed}: {}", played.error());
    }
    let full = "kind 's' {} on('tick', function() spawner.ring('s', { count = 1100000, speed = 0 }) end)";
    assert!(Played::modded(full, &[("a", "")]).run(3).error().starts_with("g/main.lua:1"));
}

#[test]
fn a_fault_of_the_game_is_not_laid_on_a_mod_that_only_wraps_it() {
    let broken = GAME.replace("return points * 2", "assert(world.tick < 3); return points * 2");
    let wrapper = "local rules = require('@g/rules')\nlocal score = rules.score\nrules.score = function(points) return score(points) end";
    let mut played = Played::modded(&broken, &[("m", wrapper)]);
    assert!(played.run(5).error().starts_with("g/rules.lua:2"), "{}", played.error());
    assert_eq!((played.game.now(), played.game.program().mods().len()), (2, 1));
}

#[test]
fn two_mods_that_change_the_same_thing_are_named_with_the_winner() {
    let text = |health: u32| {
        format!(
            "patch('imp', function(imp) imp.speed = {health} end)\npatch('g:enemies.csv', function(rows) rows[1].health = {health} end)\nreplace('g:dot.svg', 'own.svg')\n--- own.svg\n<svg/>"
        )
    };
    let mut played = Played::modded(GAME, &[("b", &text(9)), ("a", &text(8))]);
    let conflicts: Vec<_> = played
        .game
        .vm()
        .unwrap()
        .conflicts()
        .into_iter()
        .map(|it| format!("{} {}>{}", it.what, it.winner, it.loser))
        .collect();
    assert_eq!(conflicts, ["speed of g:imp b>a", "\"health\" in g:enemies.csv:2 b>a", "g:dot.svg b>a"]);
    assert_eq!(played.value("first.speed, first.health"), "9, 9");
}

#[test]
fn each_package_has_its_own_store() {
    let text = |word: &str| {
        format!(
            "on('start', function() print(store.get('word')); store.set('word', '{word}') end)\non('tick', function() print(store.get('word')) end)"
        )
    };
    assert_eq!(Played::modded(&text("game"), &[("m", &text("mod"))]).run(1).prints, ["nil", "nil", "game", "mod"]);
}
