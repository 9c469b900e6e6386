//! Nothing that a player has is lost, however a run ends.

use std::process::Command;

use crate::screen::{GAME, Screen};
use crate::{Desk, Running};

fn signal(running: &mut Running, name: &str) {
    assert!(Command::new("kill").args([name, &running.child.id().to_string()]).status().unwrap().success());
    running.child.wait().unwrap();
}

fn presses_in_save(desk: &Desk) -> String {
    desk.write("peek/package.toml", "id = 'g'\ntitle = 'g'\nversion = '1.0.0'");
    desk.write("peek/main.lua", GAME.replace("    on('tick', function()", "on('tick', function() print(presses)"));
    desk.write("peek/dot.svg", crate::screen::dot("#f00"));
    desk.run("run peek --load home/saves/g.save --ticks 1").ok().out.lines().next().unwrap().into()
}

#[test]
fn a_run_is_saved_on_a_signal_and_unasked_as_time_goes_by() {
    for name in ["-TERM", "-INT", "-KILL"] {
        let screen = Screen::new();
        let mut running = screen.open("play g");
        screen.wait_for_pixel(100, 200, [255, 0, 0]);
        screen.walk_right();
        if name == "-KILL" {
            screen.until("a save", || screen.desk.path("home/saves/g.save").exists());
        }
        signal(&mut running, name);
        assert_eq!(presses_in_save(&screen.desk), "1", "{name}");
    }
}

#[test]
fn restart_asks_first_under_play_but_not_under_dev() {
    let screen = Screen::new();
    let mut running = screen.open("play g");
    running.wait_for("started");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    // A double press keeps the run.
    screen.press("Escape Down Return Return Escape");
    screen.wait_for_pixel(600, 200, [255, 0, 0]);
    screen.press("Escape Down Return Down Return");
    running.wait_for("started");
    drop(running);

    let screen = Screen::new();
    let mut running = screen.open("dev g");
    running.wait_for("started");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    screen.press("Escape Down Return");
    running.wait_for("started");
}

#[test]
fn a_finished_run_keeps_its_save_only_if_it_is_resumable() {
    for is_resumable in [true, false] {
        let screen = Screen::new();
        screen.desk.write("g/main.lua", GAME.replace("score = presses", &format!("resumable = {is_resumable}")));
        let mut running = screen.open("play g");
        screen.wait_for_pixel(100, 200, [255, 0, 0]);
        screen.xdotool("key k");
        running.wait_for("finished");
        signal(&mut running, "-TERM");
        assert_eq!(screen.desk.path("home/saves/g.save").exists(), is_resumable);
    }
}
