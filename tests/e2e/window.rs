//! Playing and developing in a real window.

use crate::screen::{GAME, Screen, dot};

#[test]
fn keys_move_the_player_and_edits_and_errors_show_in_the_window() {
    let screen = Screen::new();
    let mut game = screen.open("dev g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    game.wait_for("presses 1");

    screen.desk.write("g/dot.svg", dot("#0f0"));
    screen.wait_for_pixel(600, 200, [0, 255, 0]);

    let shows_error = || (10..20).any(|x| matches!(screen.pixel(x, 40), [200..=255, 0..150, _]));
    screen.desk.write("g/main.lua", GAME.replace("local presses", "local local"));
    game.wait_for("g/main.lua:4");
    screen.until("the error", shows_error);

    screen.desk.write(
        "g/main.lua",
        GAME.replace("STRIDE = 1", "STRIDE = 10").replace("view =", "background = '#0000ff', view ="),
    );
    screen.wait_for_pixel(400, 100, [0, 0, 255]);
    screen.xdotool("key Down");
    game.wait_for("presses 11");
    assert!(!shows_error() && screen.pixel(600, 200) == [0, 255, 0]);

    // A narrower window shows the whole view, smaller and in its middle.
    screen.xdotool("key F1 search --onlyvisible --name . windowsize 400 500");
    screen.wait_for_pixel(300, 250, [0, 255, 0]);
}

#[test]
fn the_overlay_rewinds_and_replays_the_same_keys_under_new_code() {
    let screen = Screen::new();
    let mut game = screen.open("dev g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    // The timeline lies under the game's 400 rows, and its left end is tick 0.
    screen.xdotool("key F5 mousemove 400 415 sleep 0.2 mousedown 1 sleep 0.2 mousemove 0 415 sleep 0.2 mouseup 1");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.desk.write("g/main.lua", GAME.replace("STRIDE = 1", "STRIDE = 7"));
    game.wait_for("reloaded");
    screen.xdotool("key F5");
    game.wait_for("presses 7");
    screen.wait_for_pixel(600, 200, [255, 0, 0]);
}

/// Types into the field of the inspector that is at that height, once it is there.
fn type_over(screen: &Screen, y: usize, text: &str) {
    screen.wait_for_pixel(770, y, [10, 10, 10]);
    screen.xdotool(&format!("mousemove 770 {y} sleep 0.2 click 1"));
    screen.until("the selected value", || (590..700).any(|x| screen.pixel(x, y) == [0, 92, 128]));
    screen.xdotool(&format!("type {text}"));
    screen.xdotool("key Return");
}

#[test]
fn the_timeline_leaves_the_whole_game_in_sight() {
    let screen = Screen::new();
    screen.desk.write("g/main.lua", GAME.replace("view =", "background = '#0000ff', view ="));
    let _game = screen.open("dev g");
    for (x, y) in [(2, 2), (797, 397), (2, 397)] {
        screen.wait_for_pixel(x, y, [0, 0, 255]);
    }
    screen.wait_for_pixel(797, 405, [27, 27, 27]);
}

#[test]
fn the_console_completes_recalls_and_pastes() {
    let screen = Screen::new();
    screen.desk.write(
        "g/main.lua",
        format!("{GAME} counter = 0; function bump(by) counter += by; print(`at {{counter}}.`) end"),
    );
    let mut game = screen.open("dev g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.xdotool("key F3 b u m Tab parenleft 1 parenright Return");
    game.wait_for("at 1.");
    screen.xdotool("key b u m Tab parenleft c o u Tab plus 9 parenright Return");
    game.wait_for("at 11.");
    screen.xdotool("key Up Up Return");
    game.wait_for("at 12.");
    // The comment would swallow the second call if the lines were run together.
    screen.xdotool("key Up minus minus shift+Return ctrl+a ctrl+x sleep 1 key ctrl+v ctrl+v Return");
    game.wait_for("at 14.");
    // None of this has reached the game, which gets the keys back with Escape.
    assert!(!game.seen.iter().any(|line| line.contains("presses")));
    screen.xdotool("key Escape sleep 1 key Down");
    game.wait_for("presses 1");
}

#[test]
fn the_inspector_opens_a_nested_table_and_changes_it() {
    let screen = Screen::new();
    let more =
        "on('start', function() dot.bag = { coins = 1 } end) on('draw', function() print(`coins {dot.bag.coins}`) end)";
    screen.desk.write("g/main.lua", format!("{GAME} {more}"));
    let mut game = screen.open("dev g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.xdotool("key F5 mousemove 100 200 sleep 0.2 click 1");
    screen.wait_for_pixel(770, 83, [10, 10, 10]);
    screen.xdotool("mousemove 467 179 sleep 0.2 click 1 sleep 0.5");
    type_over(&screen, 203, "42");
    game.wait_for("coins 42");
}

#[test]
fn the_console_and_the_inspector_change_the_running_game() {
    let screen = Screen::new();
    let mut game = screen.open("dev g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    // The typing has a slip in it, which is mended with the arrow keys.
    screen.xdotool("key F3 sleep 0.2 type dot.pos=vec(7000,100)");
    screen.xdotool("key Left Left Left Left Left BackSpace Home Delete d Return");
    screen.wait_for_pixel(600, 100, [255, 0, 0]);
    screen.xdotool("key F3 F5 mousemove 600 100 sleep 0.2 click 1");
    type_over(&screen, 83, "vec(300,60)");
    screen.wait_for_pixel(300, 60, [255, 0, 0]);
    screen.xdotool("key F5 Down");
    game.wait_for("presses 1");
}

#[test]
fn a_game_that_was_quit_continues_and_its_score_goes_on_the_leaderboard() {
    let screen = Screen::new();
    let game = screen.open("play g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    screen.xdotool("key Escape");
    screen.until("the pause menu", || screen.shows_menu());
    drop(game);
    screen.until("the window to go", || !screen.shows_menu());

    let mut game = screen.open("play g");
    screen.until("the offer to continue", || screen.shows_menu());
    screen.xdotool("key Return");
    screen.wait_for_pixel(600, 200, [255, 0, 0]);
    screen.xdotool("key k");
    game.wait_for("finished");
    assert!(!game.seen.contains(&"started".to_string()));
    screen.until("the entry", || screen.desk.run("scores list g").out.lines().count() == 2);
    screen.desk.run("scores export g 1 run.replay").ok();
    assert_eq!(screen.desk.run("replay run.replay").ok().summary()["score"], 1);
    assert!(!screen.desk.path("home/saves/g.save").exists());
}

#[test]
fn a_script_error_under_play_writes_a_replay_that_reproduces_it() {
    let screen = Screen::new();
    screen.desk.write("g/main.lua", GAME.replace("print(`presses", "error(`presses"));
    let mut game = screen.open("play g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.xdotool("key Left");
    let note = game.wait_for("a replay that leads to the error is at ");
    screen.desk.run(&format!("replay {}", note.rsplit(' ').next().unwrap())).fails(1, "presses 1\n  --> g/main.lua:7");
}

#[test]
fn a_window_leaves_the_players_locale_out_of_scripts() {
    let screen = Screen::new();
    let mut localedef = std::process::Command::new("localedef");
    crate::Ran::of(localedef.args(["-i", "tr_TR", "-f", "UTF-8"]).arg(screen.desk.path("tr_TR.UTF-8"))).ok();
    let main = "on('tick', function() print(('quit'):upper(), ('ID'):lower(), ('%.1f'):format(tonumber('1.5'))) end)";
    screen.desk.write("g/main.lua", main);
    let mut play = screen.command("play g --frames 3");
    let played = crate::Ran::of(play.env("LOCPATH", screen.desk.path("")).env("LC_ALL", "tr_TR.UTF-8")).ok();
    assert_eq!(played.out.lines().rev().nth(1), Some("QUIT\tid\t1.5"));
}
