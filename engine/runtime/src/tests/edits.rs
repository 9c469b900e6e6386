//! The three-way merge, through the edits that people make.

use super::*;

/// Plays three ticks, makes the replacements in the source, plays three more, and returns what the global `show` gives.
/// The warnings must be exactly as many as `warnings`, each holding its text.
#[track_caller]
fn after_edit(game: &str, replacements: &[(&str, &str)], warnings: &[&str]) -> String {
    let edited = replacements.iter().fold(game.to_string(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    let mut played = Played::new(game);
    played.verify(3).edit(&edited).verify(3);
    let agree = played.warnings.len() == warnings.len()
        && warnings.iter().all(|text| played.warnings.iter().any(|it| it.contains(text)));
    assert!(agree, "{:#?}", played.warnings);
    played.value("show()")
}

const COUNTER: &str = r#"
    local speed, score = 200, 0
    config = { deep = { size = 1, count = 0 } }
    on("tick", function()
        score += 1
        config.deep.count += 1
    end)
    function show() return speed, score, config.deep.size, config.deep.count end"#;

#[test]
fn an_edited_value_changes_and_a_played_one_stays_at_any_depth() {
    assert_eq!(after_edit(COUNTER, &[("200", "300"), ("size = 1", "size = 2")], &[]), "300, 6, 2, 6");
}

#[test]
fn where_both_changed_play_wins_and_the_edit_is_reported() {
    let warnings = ["g/main.lua:2: local score was edited", "_G.config.deep.count was edited"];
    assert_eq!(after_edit(COUNTER, &[("200, 0", "200, 50"), ("count = 0", "count = 50")], &warnings), "200, 6, 1, 6");
}

#[test]
fn a_local_keeps_its_value_when_its_last_assignment_is_deleted() {
    assert_eq!(after_edit(COUNTER, &[("score += 1", "")], &[]), "200, 3, 1, 6");
}

#[test]
fn a_renamed_local_keeps_its_value_and_a_deleted_one_is_reported() {
    assert_eq!(after_edit(COUNTER, &[("score", "points")], &["local points is used alike"]), "200, 6, 1, 6");
    let deletion = [(", score = 200, 0", " = 200"), ("score += 1", ""), ("speed, score,", "speed,")];
    assert_eq!(after_edit(COUNTER, &deletion, &["local score is no longer in the code"]), "200, 1, 6");
}

#[test]
fn handlers_never_double_and_an_inserted_one_takes_no_state() {
    let inserted = "do local score = 100; on('tick', function() score += 10; other = score end) end\non(\"tick\"";
    assert_eq!(
        after_edit(COUNTER, &[("on(\"tick\"", inserted), ("return speed", "return other, speed")], &[]),
        "130, 200, 6, 1, 6"
    );
}

#[test]
fn namesakes_are_told_apart_by_the_functions_that_use_them() {
    let (a, b) = (
        "do local n = 0; function up() n += 1; return n end end",
        "do local n = 0; function down() n -= 1; return n end end",
    );
    let game = format!("{a}\n{b}\non('tick', function() up(); down() end)\nfunction show() return up(), down() end");
    assert_eq!(
        after_edit(
            &game,
            &[(&format!("{a}\n{b}"), &format!("{b}\ndo local n = 50; function new() n += 1 end end\n{a}"))],
            &[]
        ),
        "7, -7"
    );
}

#[test]
fn a_shadowed_local_is_not_mixed_up_with_the_one_that_it_hides() {
    let game = "local n = 0\nlocal function outer() n += 1; return n end\nlocal n = 100\non('tick', function() outer(); n += 10 end)\nfunction show() return outer(), n end";
    assert_eq!(after_edit(game, &[("n += 10", "n += 20")], &[]), "7, 190");
}

const CLOSURES: &str = r#"
    local function make_counter(step)
        local count = 0
        local function add() count += step end
        return { add = add, read = function() return count end }
    end
    local loaded = { slow = make_counter(1), fast = make_counter(10) }
    on("start", function() made = make_counter(100) end)
    on("tick", function() made.add(); loaded.slow.add(); loaded.fast.add() end)
    function show() return loaded.slow.read(), loaded.fast.read(), made.read() end"#;

#[test]
fn closures_come_back_as_their_new_code_with_sharing_kept() {
    assert_eq!(after_edit(CLOSURES, &[("count += step", "count += step * 2")], &[]), "9, 90, 900");
    assert_eq!(after_edit(CLOSURES, &[("make_counter(10)", "make_counter(20)")], &[]), "6, 90, 600");
}

#[test]
fn a_renamed_function_keeps_the_state_inside_it() {
    assert_eq!(
        after_edit(
            CLOSURES,
            &[("make_counter", "counter"), ("function add", "function bump"), ("add = add", "add = bump")],
            &[]
        ),
        "6, 60, 600"
    );
}

#[test]
fn a_closure_may_start_to_use_self_and_file_level_locals() {
    let game = r#"
        local total, bonus = 0, 5
        kind "k" { worth = 100, spawned = function(self) world.every(1 / 60, function() total += 1 end) end }
        on("start", function() local unused = 7; spawn("k"); world.every(1 / 60, function() total += 0 end) end)
        function show() return total end"#;
    assert_eq!(after_edit(game, &[("total += 1", "total += 1 + self.worth + bonus")], &[]), "321");
    assert_eq!(after_edit(game, &[("total += 1", "bonus *= 2")], &[]), "3");
    let twins = "local a, b = 0, 0\non('start', function() world.every(1, function() a += 1 end); world.every(1, function() b += 1 end) end)\nfunction show() return a end";
    assert_eq!(after_edit(twins, &[("a += 1", "print(7)")], &["by its place alone"]), "0");
    assert_eq!(
        after_edit(
            game,
            &[("= 7", "= math.random()"), ("total += 0", "total += 0 * unused")],
            &["needs the local unused"]
        ),
        "6"
    );
}

#[test]
fn a_deleted_function_yields_to_what_took_its_place_or_does_nothing() {
    let game = r#"
        local moves = { attack = function() return "slash", 1, 2 end, flee = function() return "run" end }
        on("start", function() held = { moves.attack, moves.flee } end)
        function show() return (held[1]()), (held[2]()), moves ~= nil end"#;
    let edits = [
        ("function() return \"slash\", 1, 2 end", "string_of('stab')"),
        (", flee = function() return \"run\" end", ""),
        ("local moves", "local function string_of(word) return function() return word end end\nlocal moves"),
    ];
    assert_eq!(
        after_edit(game, &edits, &["what took its place runs instead", "it does nothing now"]),
        "\"stab\", nil, true"
    );
}

const ROWS: &str = r#"
    local weapons = { { name = "bow", damage = 2 }, { name = "axe", damage = 5 } }
    local first, queue = weapons[1], { { at = 1 }, { at = 2 }, { at = 3 }, { at = 4 } }
    on("start", function() held = weapons[1]; held.uses = 9; table.remove(queue, 1) end)
    function show() return held.name, held.damage, held.uses, first.name, #weapons, #queue, queue[1].at end"#;

#[test]
fn a_row_inserted_above_one_that_play_holds_does_not_take_its_place() {
    let edits =
        [("{ { name = \"bow\", damage = 2", "{ { name = \"sword\", damage = 2 }, { name = \"bow\", damage = 3")];
    assert_eq!(after_edit(ROWS, &edits, &[]), "\"bow\", 3, 9, \"sword\", 3, 3, 2");
}

#[test]
fn a_list_that_play_changed_is_one_value() {
    assert_eq!(
        after_edit(ROWS, &[("{ { at = 1 }", "{ { at = 0 }, { at = 1 }")], &["local queue (a list) was edited"]),
        "\"bow\", 2, 9, \"bow\", 2, 3, 2"
    );
}

#[test]
fn a_deleted_row_that_is_still_in_use_stays_as_data() {
    let edits = [("{ name = \"bow\", damage = 2 }, ", "")];
    assert_eq!(after_edit(ROWS, &edits, &["stays as data"]), "\"bow\", 2, 9, \"axe\", 1, 3, 2");
}

#[test]
fn an_edited_csv_reaches_the_rows_that_play_holds() {
    let game = "on('start', function() held = data('t.csv')[2]; held.left -= 1 end)\nfunction show() return held.id, held.cost, held.left end\n--- t.csv\nid,cost,left\na,1,5\nb,2,5";
    assert_eq!(after_edit(game, &[("a,1,5\nb,2", "new,0,0\na,1,5\nb,7")], &[]), "\"b\", 7, 4");
}

#[test]
fn state_follows_a_file_that_is_renamed_and_a_local_that_moves_to_another() {
    let body = "local count = 0\nlocal M = { seen = 0 }\nfunction M.bump() count += 1; M.seen += 1; return count end\nreturn M";
    let game = format!(
        "local M = require('./old')\non('tick', function() M.bump() end)\nfunction show() return M.bump(), M.seen end\n--- old.lua\n{body}"
    );
    assert_eq!(after_edit(&game, &[("./old", "./lib/new"), ("- old", "- lib/new")], &[]), "7, 7");
    let inline = "local count = 0\nfunction bump() count += 1; return count end";
    let game = format!("on('tick', function() bump() end)\nfunction show() return bump() end\n{inline}");
    assert_eq!(after_edit(&game, &[(inline, &format!("require('./b')\n--- b.lua\n{inline}"))], &[]), "7");
}

const KINDS: &str = r#"
    kind "base" { armour = 1 }
    kind "slime" {
        shape = circle(5), speed = 1, health = 10,
        state = { mood = "calm", stats = { jumps = 0, height = 2 }, trail = {} },
        spawned = function(self) self:every(1 / 60, "hop") end,
        hop = function(self) self.stats.jumps += 1; self.health -= 1 end,
    }
    on("start", function() one = spawn("slime", { vel = vec(60, 0) }) end)
    function show()
        return one.alive, one.pos.x, one.speed, one.health, one.armour, one.mood, one.stats.jumps, one.stats.height, #world.overlap(point(), vec(30, 0))
    end"#;

#[test]
fn living_entities_take_a_new_shape_new_parents_and_new_fields() {
    let edits = [("circle(5), speed = 1, health = 10", "circle(50), is = { 'base' }, speed = 2, health = 99")];
    assert_eq!(after_edit(KINDS, &edits, &[]), "true, 6, 2, 4, 1, \"calm\", 6, 2, 1");
}

#[test]
fn an_entitys_copy_of_state_is_merged_like_any_other_value() {
    let edits = [
        ("\"calm\"", "\"wild\""),
        ("jumps = 0, height = 2", "jumps = 50, height = 3"),
        ("trail = {}", "bag = { 1 }"),
        ("one.armour", "#one.bag, one.trail"),
    ];
    assert_eq!(
        after_edit(KINDS, &edits, &["state.stats.jumps of g:slime was edited"]),
        "true, 6, 1, 4, 1, nil, \"wild\", 6, 3, 0"
    );
}

#[test]
fn timers_follow_a_renamed_method_and_go_with_a_deleted_one() {
    assert_eq!(after_edit(KINDS, &[("hop", "leap")], &[]), "true, 6, 1, 4, nil, \"calm\", 6, 2, 0");
    let edits = [("hop = function(self) self.stats.jumps += 1; self.health -= 1 end,", "")];
    assert_eq!(after_edit(KINDS, &edits, &["the timers that called \"hop\""]), "true, 6, 1, 7, nil, \"calm\", 3, 2, 0");
}

#[test]
fn entities_follow_a_renamed_kind_and_go_with_a_deleted_one() {
    assert_eq!(
        after_edit(KINDS, &[("\"slime\"", "\"blob\"")], &["are now of g:blob"]),
        "true, 6, 1, 4, nil, \"calm\", 6, 2, 0"
    );
    let slime = &KINDS[KINDS.find("kind \"slime\"").unwrap()..KINDS.find("on(\"start\"").unwrap()];
    assert_eq!(
        after_edit(KINDS, &[(slime, "")], &["the kind g:slime is gone, and its 1 entities"]),
        "false, 3, nil, 7, nil, \"calm\", 3, 2, 0"
    );
}

#[test]
fn reloaded_fires_only_when_a_package_has_changed_and_migrate_only_for_a_new_version() {
    let game =
        "on('reloaded', function() print('reloaded') end)\non('migrate', function(from) print('from', from) end)";
    let newer = format!("{game}\n--- package.toml\nid = 'g'\ntitle = 'T'\nversion = '2.0.0'");
    let mut played = Played::new(game);
    played.run(1).edit(game).edit(&format!("{game} ")).edit(&newer);
    assert_eq!(played.prints, ["reloaded", "from 1.0.0", "reloaded"]);
}

#[test]
fn an_error_loses_nothing_and_play_goes_on_after_the_fix() {
    let game = "local sum = 0\non('tick', function()\nsum += 1\nif world.tick == 300 then oops() end\nprint(sum) end)";
    let mut played = Played::new(game);
    assert_eq!((played.run(310).error(), played.game.now()), ("g/main.lua:4: attempt to call a nil value".into(), 299));
    played.edit("local sum = = 0").run(5);
    assert_eq!((played.errors[1].line, played.game.now()), (1, 299));
    played.edit(&game.replace("oops()", "")).run(2);
    assert_eq!(played.prints, (1..=301).map(|sum| sum.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_game_whose_start_fails_starts_after_the_fix() {
    let mut played = Played::new("on('start', function() print('early'); error('no') end)");
    assert_eq!(played.run(2).edit("on('start', function() print('started') end)").run(2).prints, ["started"]);
    assert_eq!(played.game.now(), 2);
}

const FACTORY: &str = r#"
    local function quest(name)
        local done = 0
        return { advance = function(n) done += n end, show = function() return name .. done end }
    end
    local function meter(name, rate)
        local n = 0
        return function() n += rate; _G[name] = n end
    end
    local quests = { quest("rats"), quest("dragon") }
    on("tick", meter("gold", 1)) on("tick", meter("xp", 100))
    on("start", function() quests[1].advance(5) end)
    function show() local all = "" for _, it in quests do all ..= it.show() .. " " end return all, gold, xp end"#;

#[test]
fn closures_of_one_factory_are_told_apart_by_what_they_captured() {
    let edits = [
        ("{ quest(\"rats\")", "{ quest(\"tutorial\"), quest(\"rats\")"),
        ("meter(\"gold\", 1)) on(\"tick\", meter(\"xp\", 100)", "meter(\"xp\", 200)) on(\"tick\", meter(\"gold\", 1)"),
    ];
    assert_eq!(after_edit(FACTORY, &edits, &[]), "\"tutorial0 rats5 dragon0 \", 6, 900");
    assert_eq!(after_edit(FACTORY, &[("rats", "mice")], &["quests[1] was matched"]), "\"mice5 dragon0 \", 6, 600");
}

const SHOP: &str = "local second = data('t.csv')[2]\non('start', function() held = second; held.owned = true end)
    function show() return held.id or held.item, held.price, second.owned end\n--- t.csv\nid,price\napple,1\nsword,50\nshield,40";

#[test]
fn rows_with_different_ids_never_share_their_state() {
    let warnings = ["stays as data"];
    assert_eq!(after_edit(SHOP, &[("sword,50", "crown,50")], &warnings), "\"sword\", 50, nil");
    assert_eq!(after_edit(SHOP, &[("sword,50\nshield,40", "shield,40\ncrown,99")], &warnings), "\"sword\", 50, nil");
}

#[test]
fn rows_with_no_id_go_by_a_column_whose_values_are_unique_or_else_by_a_guess_that_is_told() {
    let shop = SHOP.replace("id,price", "item,price");
    assert_eq!(after_edit(&shop, &[("sword,50\nshield,40", "shield,45\nsword,55")], &[]), "\"sword\", 55, nil");
    assert_eq!(after_edit(&shop, &[("sword,50", "sabre,50")], &["by a guess"]), "\"sabre\", 50, true");
    assert_eq!(after_edit(&shop, &[("apple", "pear")], &[]), "\"sword\", 50, true");
}

#[test]
fn numbers_with_gaps_are_keys_and_a_doubtful_shift_is_told() {
    let game = "levels = { [1] = { par = 10 }, [5] = { par = 20 } }\non('start', function() levels[1].best = 7 end)
        function show() return levels[1].best end";
    assert_eq!(after_edit(game, &[("20", "25"), ("10", "20")], &[]), "7");
    assert_eq!(after_edit(&game.replace("[5]", "[2]"), &[("20", "25"), ("10", "20")], &["by a guess"]), "nil");
    assert_eq!(after_edit(&game.replace("[5]", "[2]"), &[("10", "15")], &[]), "7");
}

#[test]
fn a_deleted_function_is_not_replaced_by_one_that_looks_like_it() {
    let game = "local hero = { health = 50, limit = 100 }
        local function heal() hero.health = math.min(hero.limit, hero.health + 1) end
        on('start', function() world.every(1 / 60, heal) end)
        function show() return hero.health end";
    assert_eq!(
        after_edit(
            game,
            &[("heal(", "hurt("), ("+ 1", "- 1"), (", heal", ", hurt")],
            &["heal, which the running game holds, is gone"]
        ),
        "53"
    );
}

#[test]
fn a_renamed_field_of_a_kind_is_reported_if_entities_have_their_own() {
    let warnings = ["the field health of g:slime is gone and hp is new"];
    assert_eq!(after_edit(KINDS, &[("health", "hp")], &warnings), "true, 6, 1, 7, nil, \"calm\", 6, 2, 0");
    assert_eq!(after_edit(KINDS, &[("speed", "pace")], &[]), "true, 6, 1, 4, nil, \"calm\", 6, 2, 0");
}

#[test]
fn no_list_is_too_long_to_be_matched_by_likeness() {
    // No one column is unique, every row is edited, and one is new.
    let game = "rows = {} for n = 1, 3000 do table.insert(rows, { x = n // 50, y = n % 50, z = n // 50 + n % 50, cost = 1 }) end
        on('start', function() held = rows[2500] end)\nfunction show() return held.cost, held == rows[2501] end";
    assert_eq!(after_edit(game, &[("n = 1,", "n = 0,"), ("cost = 1", "cost = 2")], &["by a guess"]), "2, true");
}

#[test]
fn the_code_that_reloads_leave_behind_counts_against_historys_budget() {
    let game = |edit: u32| format!("ballast = buffer.create(5e6); edit = {edit}");
    let mut played = Played::new(&game(0));
    let sizes = Vec::from_iter((1..=12).map(|edit| played.run(1).edit(&game(edit)).game.history_bytes()));
    assert!(sizes[2] > 15_000_000 && sizes.iter().all(|size| *size < 40_000_000), "{sizes:?}");
    assert_eq!(played.game.timeline(), 6..=12);
}
