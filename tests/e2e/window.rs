//! A real window under Xvfb, with real keys, whose pixels are read from the server's frame buffer.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::{Desk, PATIENCE, Running};

const GAME: &str = "game { view = vec(800, 400), actions = { move = 'arrows', done = 'k' }, ghost = 'dot' }
    kind 'dot' { sprite = 'dot.svg', update = function(self) self.vel = input.axis('move') * 600; self.pos = vector.min(self.pos, vec(600, 200)) end }
    local STRIDE = 1
    local presses = 0
    on('start', function() dot = spawn('dot', { pos = vec(100, 200) }); print('started') end)
    on('tick', function()
        if input.pressed('move') then presses += STRIDE; print(`presses {presses}`) end
        if input.pressed('done') then world.finish { score = presses }; print('finished') end
    end)";

fn dot(colour: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='60' height='60'><rect width='60' height='60' fill='{colour}'/></svg>"
    )
}

struct Screen {
    _server: Running,
    display: String,
    desk: Desk,
}

impl Screen {
    fn new() -> Self {
        let desk = Desk::new();
        desk.package("g", "", GAME).write("g/dot.svg", dot("#f00"));
        let mut xvfb = Command::new("Xvfb");
        let mut server = Running::start(
            xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1000x600x24", "-fbdir"])
                .arg(desk.path("")),
        );
        let number = std::iter::repeat_with(|| server.wait_for("")).find(|line| line.parse::<u32>().is_ok()).unwrap();
        Self { _server: server, display: format!(":{number}"), desk }
    }

    fn xdotool(&self, arguments: &str) {
        assert!(
            Command::new("xdotool")
                .args(arguments.split(' '))
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success()
        );
    }

    fn open(&self, arguments: &str) -> Running {
        let running = Running::start(self.desk.command(arguments).env("DISPLAY", &self.display));
        // With no window manager, nothing else gives the window the keyboard.
        self.until("a window", || {
            Command::new("xdotool")
                .args(["search", "--onlyvisible", "--name", "."])
                .env("DISPLAY", &self.display)
                .output()
                .unwrap()
                .status
                .success()
        });
        self.xdotool("search --onlyvisible --name . windowfocus --sync");
        running
    }

    /// The frame buffer is an XWD file: big-endian words give the header's size, a row's, and the count of colours.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.desk.path("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap()) as usize;
        let pixel = &file[word(0) + word(19) * 12 + y * word(12) + x * 4..];
        [pixel[2], pixel[1], pixel[0]]
    }

    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds() {
            assert!(Instant::now() < deadline, "never saw {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn wait_for_pixel(&self, x: usize, y: usize, colour: [u8; 3]) {
        self.until(&format!("{colour:?} at {x}, {y}"), || self.pixel(x, y) == colour);
    }

    fn walk_right(&self) {
        self.xdotool("keydown Right");
        self.wait_for_pixel(600, 200, [255, 0, 0]);
        self.xdotool("keyup Right");
    }

    /// Whether the menus' backdrop covers the game's black.
    fn shows_menu(&self) -> bool {
        self.pixel(790, 390) != [0, 0, 0]
    }
}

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
    screen.xdotool("search --onlyvisible --name . windowsize 400 500");
    screen.wait_for_pixel(300, 250, [0, 255, 0]);
}

#[test]
fn the_overlay_rewinds_and_replays_the_same_keys_under_new_code() {
    let screen = Screen::new();
    let mut game = screen.open("dev g");
    screen.wait_for_pixel(100, 200, [255, 0, 0]);
    screen.walk_right();
    screen.xdotool("key F5 mousemove 6 347 sleep 0.1");
    // The timeline's left end is tick 0. How high the bar stands depends on how its buttons wrap.
    screen.until("tick 0", || {
        (300..390).step_by(6).find(|y| screen.pixel(20, *y) == [70, 130, 200]).inspect(|y| {
            screen.xdotool(&format!(
                "mousemove 20 {y} sleep 0.1 mousedown 1 sleep 0.1 mousemove 0 {y} sleep 0.1 mouseup 1"
            ))
        });
        screen.pixel(100, 200) == [255, 0, 0]
    });
    screen.desk.write("g/main.lua", GAME.replace("STRIDE = 1", "STRIDE = 7"));
    game.wait_for("reloaded");
    screen.xdotool("key F5");
    game.wait_for("presses 7");
    screen.wait_for_pixel(600, 200, [255, 0, 0]);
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
