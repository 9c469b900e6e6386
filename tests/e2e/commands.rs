//! The command line's promises.

use std::io::Write;

use serde_json::json;

use crate::Desk;

const SCORER: &str = "local sum = 0
on('tick', function() sum += math.random(100); if world.tick == 200 then world.finish { outcome = 'done', score = sum } end end)";

#[test]
fn run_prints_each_line_once_and_closes_with_json() {
    let desk = Desk::new();
    desk.package(
        "g",
        "",
        "kind 'k' {}\non('tick', function() spawn('k'); print('at', world.tick); store.set('a', 1) end)",
    );
    let ran = desk.run("run g --ticks 2 --timings").ok();
    assert!(ran.out.starts_with("at\t1\nat\t2\n{") && ran.err.is_empty() && !desk.path("home").exists());
    let summary = ran.summary();
    assert_eq!(
        [&summary["tick"], &summary["entities"], &summary["outcome"], &summary["errors"]],
        [&json!(2), &json!(2), &json!(null), &json!([])]
    );
    assert!(summary["median_ms"].as_f64() <= summary["max_ms"].as_f64() && summary["p99_ms"].is_number());
}

#[test]
fn the_seed_decides_the_run_and_finish_ends_it() {
    let desk = Desk::new();
    let [usual, zero, one] = ["", "--seed 0", "--seed 1"]
        .map(|seed| desk.package("g", "", SCORER).run(&format!("run g --ticks 999 {seed}")).ok().summary());
    assert!(usual == zero && usual["hash"] != one["hash"] && usual["tick"] == 200 && usual["outcome"] == "done");
}

#[test]
fn a_script_error_exits_with_one_and_a_wrong_call_with_two() {
    let desk = Desk::new();
    let failed = desk
        .package("g", "", "on('tick', function()\nassert(world.tick < 4, 'late') end)")
        .run("run g --ticks 9")
        .fails(1, "--> g/main.lua:2");
    assert_eq!(failed.summary()["tick"], 3);
    assert_eq!(
        failed.summary()["errors"],
        json!([{ "package": "g", "file": "main.lua", "line": 2, "message": "late" }])
    );
    desk.run("run broken_wing").fails(2, "did you mean \"broken_wings\"?");
    desk.run("run g --bot nobody").fails(2, "no bot named");
    desk.run("run g --ticks many").fails(2, "--ticks");
    desk.run("run g --mod moth_light").fails(2, "moth_light is a mod for broken_wings, not for g");
    desk.run("run g --load g/main.lua").fails(2, "not a save");
    desk.package("typo", "titel = 'x'", "").run("run typo").fails(2, "package.toml:4");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_play_says_so_and_names_run() {
    Desk::new().run("play kalindis").fails(2, "reprise run");
}

#[test]
fn scripts_and_manifests_load_with_a_byte_order_mark_and_crlf_but_not_in_utf16() {
    let desk = Desk::new();
    desk.write("g/package.toml", "\u{feff}id = 'g'\r\ntitle = 'G'\r\nversion = '1.0.0'\r\n");
    desk.write("g/main.lua", "\u{feff}for _, word in { 'ünï' } do\r\nprint(word) -- note\r\nend\r\n");
    assert!(desk.run("run g --ticks 0").ok().out.starts_with("ünï\n"));
    desk.write("g/main.lua", b"\xff\xfep\0").run("run g").fails(1, "save it again as UTF-8");
}

#[test]
fn new_makes_packages_that_check_test_and_play() {
    let desk = Desk::new();
    desk.run("new game my_game").ok();
    desk.run("new mod extra --game my_game").ok();
    for command in ["check my_game", "test my_game", "check extra", "test extra"] {
        assert_eq!(desk.run(command).ok().err, "");
    }
    assert_eq!(desk.run("run my_game --mod extra --bot play --ticks 9000").ok().summary()["outcome"], "won");
    desk.run("new game my_game").fails(2, "not empty");
    desk.write("my_game/tests/wrong.lua", "test('sums', function()\nexpect(1 + 1, 3) end)")
        .run("test my_game")
        .fails(1, "my_game/tests/wrong.lua:2");
}

#[test]
fn check_finds_mistakes_in_code_that_never_runs() {
    let desk = Desk::new();
    let main = "kind 'spinner' {\nupdat = function() end }\nlocal function _later()\nspwan('spinner')\nspawn('spiner')\nsound.play('hit.og') end";
    desk.package("g", "", main)
        .write("g/hit.ogg", "")
        .write("g/unused.lua", "\nreturn )")
        .write("g/t.csv", "a,b\n1,2,3");
    let found = desk.run("check g").fails(1, "").err;
    for (place, help) in
        [("main.lua:2", "update"), ("main.lua:4", "spawn"), ("main.lua:5", "spinner"), ("main.lua:6", "hit.ogg")]
    {
        assert!(found.contains(&format!("g/{place}\n  help: did you mean \"{help}\"?")), "{found}");
    }
    assert!(found.contains("g/unused.lua:2") && found.contains("g/t.csv:2"), "{found}");
}

#[test]
fn check_finds_misspelt_members_and_events_and_draws_but_lets_a_library_probe() {
    let desk = Desk::new();
    let main = "on('strat', function()\nworld.cout() end)\nlocal _ = loadstring or load, love and love.x, math.fancy or 1\non('draw', function() error('drawn') end)";
    let found = desk.package("g", "", main).run("check g").fails(1, "drawn\n  --> g/main.lua:4");
    assert!(found.err.contains("main.lua:1\n  help: did you mean \"start\"?"), "{found:?}");
    assert!(found.err.contains("main.lua:2\n  help: did you mean \"count\"?"), "{found:?}");
    assert_eq!(found.out, "3 errors, 0 warnings\n");
}

#[test]
fn a_setting_that_does_not_exist_or_fit_is_a_wrong_call() {
    let desk = Desk::new();
    desk.package("g", "", "print(setting('pace', { default = 1, min = 1, max = 3 }))");
    assert!(desk.run("run g --ticks 0 --set g.pace=2").ok().out.starts_with("2\n"));
    desk.run("run g --ticks 0 --set g.pase=2").fails(2, "the settings are g.pace");
    desk.run("run g --ticks 0 --set g.pace=4").fails(2, "from 1 to 3");
}

#[test]
fn pack_leaves_out_its_own_earlier_zip() {
    let desk = Desk::new();
    let pack = || {
        desk.run("pack g -o g/g-1.0.0.zip").ok();
        std::fs::read(desk.path("g/g-1.0.0.zip")).unwrap()
    };
    desk.package("g", "", "print(1)");
    assert_eq!(pack(), pack());
}

#[test]
fn a_screenshot_shows_layers_tint_and_the_camera() {
    let desk = Desk::new();
    let main = "game { view = vec(100, 60), background = '#000040' }
        kind 'low' { shape = box(40, 40), fill = '#ff0000', layer = 1 }
        kind 'high' { sprite = 'white.svg', tint = '#00ff00', layer = 2 }
        on('start', function() spawn('high', { pos = vec(500, 0) }); spawn('low', { pos = vec(500, 0) }); camera.pos = vec(500, 0) end)
        on('draw', function() draw.rect(vec(90, 50), 8, { screen = true, color = '#808000', additive = true }) end)";
    desk.package("g", "", main).write("g/white.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='10' height='10'><rect width='10' height='10' fill='#fff'/></svg>");
    desk.run("run g --ticks 1 --screenshot shot.png").ok();
    let shot = image::open(desk.path("shot.png")).unwrap().into_rgb8();
    let colours = [(50, 30), (35, 30), (5, 5), (90, 50)].map(|(x, y)| shot.get_pixel(x, y).0);
    assert_eq!((shot.dimensions(), colours), ((100, 60), [[0, 255, 0], [255, 0, 0], [0, 0, 64], [128, 128, 64]]));
}

#[test]
fn mods_are_packed_installed_switched_and_removed() {
    let desk = Desk::new();
    desk.package("base", "game = 'kalindis'", "print('base')").package(
        "top",
        "game = 'kalindis'\nneeds = { base = '1' }",
        "print('top')",
    );
    let state = |id: &str| {
        desk.run("mods list kalindis")
            .ok()
            .out
            .lines()
            .find(|line| line.starts_with(id))
            .map(|line| line.contains(" on "))
    };
    desk.run("pack top").ok();
    assert!(desk.run("mods install top-1.0.0.zip").ok().err.contains("top needs base"));
    desk.run("mods install base").ok();
    desk.run("mods enable top").ok();
    assert_eq!([state("base"), state("top")], [Some(true); 2]);
    assert!(desk.run("run kalindis --ticks 0").ok().out.starts_with('{'), "run uses only the mods named");
    desk.run("mods remove base").ok();
    assert_eq!([state("base"), state("top")], [None, Some(false)]);
    desk.write("home/settings.toml", "mods = 5");
    assert!(desk.run("mods enable bubble_lift").ok().err.contains("it is kept as"));
}

#[test]
fn a_zip_may_have_one_enclosing_folder_but_no_way_out() {
    let desk = Desk::new();
    let zip = |name: &str, extra: &str| {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(desk.path(name)).unwrap());
        for (path, text) in [
            ("g/package.toml", "id = 'g'\ntitle = 'G'\nversion = '1.0.0'"),
            ("g/main.lua", "print('zipped')"),
            (extra, ""),
        ] {
            zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        desk.run(&format!("run {name} --ticks 0"))
    };
    assert!(zip("mac.zip", "__MACOSX/g/._main.lua").ok().out.starts_with("zipped\n"));
    zip("sly.zip", "../outside.lua").fails(2, "leads out of the package");
}

#[test]
fn fifty_mods_load_in_one_order_however_they_are_named() {
    let desk = Desk::new();
    desk.package("g", "", "kind 'hero' { trail = '' }\non('start', function() print(spawn('hero').trail) end)");
    let mut mods: Vec<String> = Vec::new();
    for number in 10..60 {
        let after = if number % 2 == 0 { format!("after = ['m{}']", number + 1) } else { String::new() };
        let main = format!("patch('g:hero', function(hero) hero.trail ..= '{number} ' end)");
        desk.package(&format!("m{number}"), &format!("game = 'g'\n{after}"), &main);
        mods.push(format!("--mod m{number} "));
    }
    let [forward, backward] = [mods.concat(), mods.into_iter().rev().collect()]
        .map(|mods| desk.run(&format!("run g --ticks 1 {mods}")).ok().out);
    assert!(
        forward == backward
            && forward.starts_with(&(10..60).map(|number| format!("{} ", number ^ 1)).collect::<String>()),
        "{forward}"
    );
    assert!(
        desk.run("check g --mod m10 --mod m11").ok().err.contains("m11 and m10 both change trail of g:hero; m10 wins")
    );
}

#[test]
fn a_score_is_imported_only_if_its_replay_reproduces_it_and_modded_runs_rank_apart() {
    let desk = Desk::new();
    desk.package("g", "", SCORER).package("m", "game = 'g'", "").package("cheat/g", "", "");
    desk.write("cheat/g/package.toml", "id = 'g'\ntitle = 'g'\nversion = '1.0.0'")
        .write("cheat/g/main.lua", SCORER.replace("= sum }", "= sum * 2 }"));
    for it in [
        "mods install g",
        "mods install m",
        "run g --record a",
        "run g --seed 1 --record b",
        "run g --mod m --record c",
        "run cheat/g --record d",
    ] {
        desk.run(it).ok();
    }
    for file in ["a", "b", "c", "a"] {
        desk.run(&format!("scores import {file}")).ok();
    }
    desk.run("scores import d").fails(1, "but playing it gives");
    let list = || desk.run("scores list g").ok().out;
    let rows: Vec<Vec<String>> =
        list().lines().skip(1).map(|line| line.split_whitespace().map(String::from).collect()).collect();
    assert_eq!(
        rows.iter().map(|row| (row[1].as_str(), row.get(5).map(String::as_str))).collect::<Vec<_>>(),
        [("1", None), ("2", None), ("1", Some("m"))]
    );
    desk.run("scores export g 1 best").ok();
    assert_eq!(desk.run("replay best").ok().summary()["score"].to_string(), rows[0][2]);
    let before = list();
    desk.write("home/scores/g/list.scores", "REPRISEl").run("scores import a").ok();
    assert_eq!(list(), before, "a damaged list is made again from its replays");
}

#[test]
fn a_save_a_replay_and_a_leaderboard_of_each_released_format_still_open() {
    for version in 1..=2 {
        let desk = Desk::new();
        let file = format!("tests/formats/{version}");
        let loaded = desk.run(&format!("run @tests/formats/game --load @{file}.save --ticks 1")).ok();
        assert!(loaded.out.starts_with("tick 91: 91 90 3 true\n") && loaded.err.is_empty(), "{loaded:?}");
        let replayed = desk.run(&format!("replay @{file}.replay --package @tests/formats/game")).ok();
        assert_eq!((&replayed.summary()["score"], replayed.err.contains("older Reprise")), (&120.into(), version == 1));
        let scores = std::fs::read(crate::repository(&format!("{file}.scores"))).unwrap();
        desk.write("home/scores/formats/list.scores", scores);
        assert!(desk.run("scores list @tests/formats/game").ok().out.contains(" 120 "));
    }
}

#[test]
fn a_run_ranks_only_from_the_games_own_start_and_against_the_same_settings() {
    let desk = Desk::new();
    let main = "local bonus = setting('bonus', { default = 0, min = 0, max = 9 })
        on('start', function(level) world.after(0.1, function() world.finish { score = (level or 1) + bonus } end) end)";
    desk.package("home/games/g", "", main)
        .write("home/games/g/package.toml", "id = 'g'\ntitle = 'G'\nversion = '1.0.0'");
    desk.run("run g --ticks 9 --start 99 --record given.replay").ok();
    desk.run("scores import given.replay").fails(1, "--start");
    desk.run("run g --ticks 9 --record plain.replay").ok();
    desk.run("run g --ticks 9 --set g.bonus=5 --record bonus.replay").ok();
    for name in ["bonus", "plain"] {
        let entered = desk.run(&format!("scores import {name}.replay")).ok();
        assert!(entered.out.contains("rank 1"), "{entered:?}");
    }
    assert!(desk.run("scores list g").ok().out.contains("g.bonus=5"));
}

#[test]
fn pictures_keep_their_pixels_as_the_atlas_grows_past_a_page() {
    let desk = Desk::new();
    let color = |number: u32| [number as u8 * 4, 255 - number as u8 * 4, 128];
    // The glyphs come after the pictures, and lengthen a page that holds some already.
    let main = "game { view = vec(600, 20) }
        on('draw', function()
            for i = 0, 59 do draw.sprite(`{i}.svg`, vec(i * 10 + 140, 10), { layer = i }) end
            draw.text('ABCDEFGHIJKLMNOPQRSTUVWXYZ', vec(0, 0), { size = 400, layer = -1 })
        end)";
    desk.package("g", "", main);
    for number in 0..60 {
        let [red, green, blue] = color(number);
        let height = 250 + number;
        let rect = format!("<rect width='280' height='{height}' fill='rgb({red},{green},{blue})'/>");
        let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='280' height='{height}'>{rect}</svg>");
        desk.write(&format!("g/{number}.svg"), svg);
    }
    assert_eq!(desk.run("run g --ticks 0 --screenshot g.png").ok().err, "");
    let shown = image::open(desk.path("g.png")).unwrap().into_rgb8();
    for number in 0..60 {
        assert_eq!(shown[(number * 10 + 5, 10)].0, color(number), "{number}");
    }
}

#[test]
fn a_picture_that_breaks_the_rasteriser_shows_as_the_placeholder() {
    let file = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='30' viewBox='0 0 40 30'>
        <pattern id='p' width='5' height='5' patternUnits='userSpaceOnUse'><circle cx='2' cy='2' r='2'/></pattern>
        <ellipse cx='20' cy='20' rx='9' ry='4294967295' fill='url(#p)'/></svg>";
    let desk = Desk::new();
    let main = "game { view = vec(64, 64) } on('draw', function() draw.sprite('a.svg', vec(32, 32), { size = vec(64, 64) }) end)";
    desk.package("g", "", main).write("g/a.svg", file).run("run g --ticks 0 --screenshot g.png").ok();
    assert_eq!(image::open(desk.path("g.png")).unwrap().into_rgb8()[(4, 4)].0, [255, 0, 255]);
}
