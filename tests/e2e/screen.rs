//! A real window under Xvfb, with real keys, whose pixels are read from the server's frame buffer.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::{Desk, PATIENCE, Running};

pub const GAME: &str = "game { view = vec(800, 400), actions = { move = 'arrows', done = 'k' }, ghost = 'dot' }
    kind 'dot' { sprite = 'dot.svg', update = function(self) self.vel = input.axis('move') * 600; self.pos = vector.min(self.pos, vec(600, 200)) end }
    local STRIDE = 1
    local presses = 0
    on('start', function() dot = spawn('dot', { pos = vec(100, 200) }); print('started') end)
    on('tick', function()
        if input.pressed('move') then presses += STRIDE; print(`presses {presses}`) end
        if input.pressed('done') then world.finish { score = presses }; print('finished') end
    end)";

pub fn dot(colour: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='60' height='60'><rect width='60' height='60' fill='{colour}'/></svg>"
    )
}

pub struct Screen {
    _server: Running,
    display: String,
    pub desk: Desk,
}

impl Screen {
    pub fn new() -> Self {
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

    pub fn xdotool(&self, arguments: &str) {
        assert!(
            Command::new("xdotool")
                .args(arguments.split(' '))
                .env("DISPLAY", &self.display)
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.desk.command(arguments);
        command.env("DISPLAY", &self.display);
        command
    }

    pub fn open(&self, arguments: &str) -> Running {
        let running = Running::start(&mut self.command(arguments));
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
    pub fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.desk.path("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file[index * 4..][..4].try_into().unwrap()) as usize;
        let pixel = &file[word(0) + word(19) * 12 + y * word(12) + x * 4..];
        [pixel[2], pixel[1], pixel[0]]
    }

    #[track_caller]
    pub fn until(&self, what: &str, holds: impl Fn() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds() {
            assert!(Instant::now() < deadline, "never saw {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn wait_for_pixel(&self, x: usize, y: usize, colour: [u8; 3]) {
        self.until(&format!("{colour:?} at {x}, {y}"), || self.pixel(x, y) == colour);
    }

    /// Presses keys in a menu, each once the picture has answered the one before.
    pub fn press(&self, keys: &str) {
        let picture = || std::fs::read(self.desk.path("Xvfb_screen0")).unwrap();
        for key in keys.split(' ') {
            let before = picture();
            self.xdotool(&format!("key {key}"));
            self.until(&format!("an answer to {key} in {keys}"), || picture() != before);
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    pub fn walk_right(&self) {
        self.xdotool("keydown Right");
        self.wait_for_pixel(600, 200, [255, 0, 0]);
        self.xdotool("keyup Right");
    }

    /// Whether the menus' backdrop covers the game's black.
    pub fn shows_menu(&self) -> bool {
        self.pixel(790, 390) != [0, 0, 0]
    }
}
