//! The menus, as a player works them.

use crate::Ran;
use crate::screen::{GAME, Screen, dot};

/// The game, installed under an id that stands first in the launcher. Its dot is green with the mod on.
fn with_installed_game() -> Screen {
    let screen = Screen::new();
    let prompt = "on('draw', function() if input.prompt('move') == 'I J K L' then draw.rect(vec(20, 20), 40, { color = 'blue' }) end end)";
    screen.desk.write("home/games/a/dot.svg", dot("#f00"));
    screen.desk.write("home/games/a/main.lua", format!("{GAME}\n{prompt}"));
    screen.desk.write("home/games/a/package.toml", "id = 'a'\ntitle = 'A'\nversion = '1.0.0'");
    screen.desk.write("home/mods/m/package.toml", "id = 'm'\ntitle = 'M'\nversion = '1.0.0'\ngame = 'a'");
    screen
        .desk
        .write("home/mods/m/main.lua", "replace('a:dot.svg', 'dot.svg')")
        .write("home/mods/m/dot.svg", dot("#0f0"));
    screen
}

/// Opens the launcher in a window the size of the game's view.
fn launch(screen: &Screen) -> crate::Running {
    let running = screen.open("");
    screen.xdotool("search --onlyvisible --name . windowsize --sync 800 400");
    screen.until("the launcher", || screen.shows_menu() && screen.pixel(900, 200) == [0, 0, 0]);
    running
}

#[test]
fn a_rebound_key_a_mod_and_the_game_itself_are_all_kept_after_quitting() {
    let screen = with_installed_game();
    let mut first = launch(&screen);
    screen.press("Return Return");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    first.wait_for("presses 1");
    // Controls, move, keys; then Mods and its one switch; then Quit.
    screen.press("Escape Down Down Return Down Return Return i j k l Escape Escape");
    screen.press("Down Down Return Return Escape Down Down Down Down");
    screen.xdotool("key Return");
    assert!(first.child.wait().unwrap().success());

    let mut second = launch(&screen);
    screen.press("Return Return");
    screen.wait_for_pixel(600, 200, [0, 255, 0]);
    screen.wait_for_pixel(20, 20, [0, 0, 255]);
    screen.xdotool("key Left sleep 0.1 keydown j");
    second.wait_for("presses 2");
    screen.until("the dot to go", || screen.pixel(600, 200) == [0, 0, 0]);
    screen.xdotool("keyup j sleep 0.1 key Escape");
    screen.until("the pause menu", || screen.shows_menu());
    assert!(second.lines.try_iter().all(|line| !line.contains("presses")) && !second.seen.contains(&"started".into()));
}

#[test]
fn a_run_can_be_watched_from_the_menus_and_the_game_goes_on_afterwards() {
    let screen = with_installed_game();
    let mut running = launch(&screen);
    screen.press("Return Return");
    screen.walk_right();
    running.wait_for("presses 1");
    screen.press("Escape Down Down Down Down Down Down Return Return");
    running.wait_for("presses 1");
    screen.until("the replay's end", || screen.shows_menu());
    screen.press("Down Down Down Down Return Escape Escape");
    screen.wait_for_pixel(600, 200, [255, 0, 0]);
    screen.xdotool("key Down");
    running.wait_for("presses 2");
}

#[test]
fn with_touch_the_mouse_works_a_stick_that_the_game_never_asked_for() {
    let screen = Screen::new();
    let mut running = screen.open("play g --touch");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.xdotool("mousemove 200 100 mousedown 1 sleep 0.1 mousemove 300 100");
    screen.wait_for_pixel(600, 200, [255, 0, 0]);
    screen.xdotool("mouseup 1 mousemove 737 325 click 1");
    running.wait_for("finished");
}

#[test]
fn damaged_settings_and_scores_are_reported_and_kept() {
    let screen = with_installed_game();
    screen.desk.write("home/settings.toml", "name = 'Ada'\nshake = = 1").write("home/scores/a/list.scores", "REPRISEl");
    let mut running = launch(&screen);
    running.wait_for("settings.toml:2");
    running.wait_for("list.scores");
    screen.xdotool("key F11");
    screen.until("new settings", || {
        std::fs::read_to_string(screen.desk.path("home/settings.toml")).unwrap().contains("full_screen = true")
    });
    let kept = screen
        .desk
        .path("home")
        .read_dir()
        .unwrap()
        .flatten()
        .filter(|it| it.path().extension().is_some_and(|it| it == "old"));
    assert_eq!(
        kept.map(|it| std::fs::read_to_string(it.path()).unwrap()).collect::<Vec<_>>(),
        ["name = 'Ada'\nshake = = 1"]
    );
}

#[test]
fn an_exported_game_opens_straight_into_play() {
    let screen = Screen::new();
    screen.desk.run("export g").ok();
    std::fs::remove_dir_all(screen.desk.path("g")).unwrap();
    let _running = screen.open("./g-game");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
}

#[test]
fn with_no_graphics_driver_the_message_is_plain() {
    let screen = Screen::new();
    let mut command = screen.command("play g");
    command
        .env("VK_ICD_FILENAMES", "none")
        .env("VK_DRIVER_FILES", "none")
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "none");
    assert!(!Ran::of(&mut command).fails(2, "no graphics device can be used").err.contains("panic"));
}

#[test]
fn draw_calls_do_not_grow_with_entities() {
    let screen = Screen::new();
    let calls = |count: u32| {
        let mut command = screen.command(&format!("play @tests/bench/sprites --start {count} --frames 2"));
        Ran::of(&mut command).ok().summary()["draw_calls"].clone()
    };
    assert_eq!([10, 1000, 20_000].map(calls), [1, 1, 1]);
}

#[test]
fn a_store_and_settings_of_each_released_format_still_open() {
    let screen = Screen::new();
    let released = |name: &str| std::fs::read(crate::repository(&format!("tests/formats/{name}"))).unwrap();
    screen.desk.write("home/stores/formats.store", released("1.store")).write("home/settings.toml", released("1.toml"));
    screen.desk.package("formats", "", "on('start', function() print('seen', store.get('seen')[1]) end)");
    assert!(screen.open("play formats").wait_for("seen").ends_with("true"));
    screen.desk.run("mods enable bubble_lift").ok();
    let settings = std::fs::read_to_string(screen.desk.path("home/settings.toml")).unwrap();
    for kept in ["version = 2", "name = \"Ada\"", "shake = 0.5", "moth_light", "bubble_lift"] {
        assert!(settings.contains(kept), "{kept} is not in {settings}");
    }
}
