//! Hot reload from real files, under `run --watch`.

use std::fs;

use crate::{Desk, Running};

fn source(word: &str) -> String {
    format!("local count = 0\non('tick', function() count += 1; print(count, {word}) end)")
}

#[test]
fn a_save_shows_however_the_editor_makes_it_and_no_tick_is_lost_or_repeated() {
    let desk = Desk::new();
    desk.package("g", "", &source("'first'")).write("g/t.csv", "word\ntable_one");
    let mut game = Running::start(&mut desk.command("run g --watch"));
    game.wait_for("first");

    desk.write("g/main.lua", source("'in_place'"));
    game.wait_for("in_place");

    desk.write("g/.main.lua.tmp", source("'renamed'"));
    fs::rename(desk.path("g/.main.lua.tmp"), desk.path("g/main.lua")).unwrap();
    game.wait_for("renamed");

    fs::remove_file(desk.path("g/main.lua")).unwrap();
    game.wait_for("renamed");
    desk.write("g/main.lua", source("'recreated'"));
    game.wait_for("recreated");

    desk.write("g/new/folder/word.lua", "return 'new_file'")
        .write("g/main.lua", source("require('./new/folder/word')"));
    game.wait_for("new_file");
    desk.write("g/new/folder/word.lua", "return 'edited_there'");
    game.wait_for("edited_there");

    desk.write("g/main.lua", source("data('t.csv')[1].word"));
    game.wait_for("table_one");
    desk.write("g/t.csv", "word\ntable_two");
    game.wait_for("table_two");

    for (broken, place) in [(source("= 1"), "g/main.lua:2"), (source("\nnothing.field"), "g/main.lua:3")] {
        desk.write("g/main.lua", broken);
        game.wait_for(place);
        desk.write("g/main.lua", source(&format!("'mended {}'", &place[2..])));
        game.wait_for(&format!("mended {}", &place[2..]));
    }
    let counts: Vec<usize> = game.seen.iter().filter_map(|line| line.split_once('\t')?.0.parse().ok()).collect();
    assert_eq!(counts, (1..=counts.len()).collect::<Vec<_>>());
}

#[test]
fn a_saved_map_changes_around_the_player() {
    let map = |row: usize, coin: u32| {
        let cells: Vec<&str> = (0..8).map(|it| if it == row { "1" } else { "0" }).collect();
        format!(
            "<map version='1.10' orientation='orthogonal' width='1' height='8' tilewidth='32' tileheight='32'>
            <tileset firstgid='1' name='t' tilewidth='32' tileheight='32' tilecount='1' columns='1'><image source='t.svg' width='32' height='32'/></tileset>
            <layer id='1' name='rock' width='1' height='8'><properties><property name='solid' type='bool' value='true'/></properties><data encoding='csv'>{}</data></layer>
            <objectgroup id='2'><object id='1' type='hero' x='16' y='0'/><object id='2' type='coin' x='{coin}' y='0'/></objectgroup></map>",
            cells.join(",")
        )
    };
    let main = "local level = require('@std/level')
        kind 'coin' {}
        kind 'hero' { shape = box(8, 8), body = 'character', gravity = vec(0, 2000), stays = true }
        on('start', function() level.load('m.tmx'); hero = world.first('hero') end)
        on('tick', function() if hero.grounded then print(`rests at {math.round(hero.pos.y)}, coin at {world.first('coin').pos.x}, {world.count()} in all`) end end)";
    let desk = Desk::new();
    desk.package("g", "", main)
        .write("g/m.tmx", map(2, 5))
        .write("g/t.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='32' height='32'/>");
    let mut game = Running::start(&mut desk.command("run g --watch"));
    game.wait_for("rests at 60, coin at 5, 3 in all");
    desk.write("g/m.tmx", map(5, 9));
    game.wait_for("rests at 156, coin at 9, 3 in all");
}

#[test]
fn a_script_that_is_saved_empty_loses_no_state() {
    let desk = Desk::new();
    let mut game = Running::start(&mut desk.package("g", "", &source("'before'")).command("run g --watch"));
    game.wait_for("3\tbefore");
    desk.write("g/main.lua", "");
    game.wait_for("the file has become empty");
    desk.write("g/main.lua", source("'after'"));
    let first = game.wait_for("after");
    assert_eq!(first, format!("{}\tafter", game.seen.iter().filter(|line| line.ends_with("before")).count() + 1));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_and_still_writes_its_save() {
    let desk = Desk::new();
    let mut game = Running::start(&mut desk.package("g", "", &source("'on'")).command("run g --watch --save g.save"));
    game.wait_for("3\ton");
    let interrupt = format!("kill -INT {}", game.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    let summary: serde_json::Value = serde_json::from_str(&game.wait_for("\"hash\"")).unwrap();
    assert_eq!(desk.run("run g --ticks 0 --load g.save").ok().summary(), summary);
}

#[test]
fn a_saved_model_is_read_again() {
    let desk = Desk::new();
    let main = "kind 'k' { model = 'm.glb', animation = 'bend' }\non('start', function() spawn('k') end)";
    let model = |name: &str| fs::read(crate::repository(&format!("tests/models/{name}"))).unwrap();
    let mut game =
        Running::start(&mut desk.package("g", "", main).write("g/m.glb", model("slide.glb")).command("run g --watch"));
    game.wait_for("the model has [\"slide\"]");
    desk.write("g/m.glb", "no model");
    game.wait_for("it is not a glTF model");
}
