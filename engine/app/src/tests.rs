//! The app under a host that has no window, no sound and a clock that moves only when it is told to.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use glam::{UVec2, vec2};
use reprise_runtime::{Home, Leaderboard, Library, TICK};
use reprise_system::Disk;
use reprise_vm::Control;

use crate::{App, Clock, Event, Host, Launch, Opening, Platform, Speaker, TouchPhase};

const GAME: &str = "on('tick', function() if input.pressed('fire') then world.finish { score = world.tick } end end)";

#[derive(Default)]
struct Fake(Cell<Duration>);

impl Clock for Fake {
    fn now(&self) -> Duration {
        self.0.get()
    }

    fn date(&self) -> u64 {
        1_000_000 + self.0.get().as_secs()
    }
}

impl Platform for Fake {}

impl Speaker for Fake {
    fn keep_open(&mut self) -> bool {
        false
    }

    fn close(&mut self) {}

    fn track(&mut self) -> Option<&mut kira::track::MainTrackHandle> {
        None
    }
}

struct Rig {
    app: App,
    clock: Rc<Fake>,
    _folder: tempfile::TempDir,
}

impl Rig {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let library = Library::new(Home::new(Disk, folder.path()), None);
        library.home.write("games/g/package.toml", b"id = 'g'\ntitle = 'G'\nversion = '1.0.0'").unwrap();
        let main = format!("game {{ actions = {{ fire = 'space' }} }} {GAME}");
        library.home.write("games/g/main.lua", main.as_bytes()).unwrap();
        let program = library.program(library.by_id("g").unwrap(), &[], Default::default()).unwrap();
        let clock = Rc::<Fake>::default();
        let host = Host { clock: clock.clone(), speaker: Box::<Fake>::default(), platform: clock.clone() };
        let mut app = App::new(host, library, Opening::Game(Launch::of(program))).unwrap();
        app.handle(Event::Resized { corner: UVec2::ZERO, size: UVec2::new(560, 720) });
        Self { app, clock, _folder: folder }
    }

    /// Lets that many frames pass, each of that many ticks' time. Returns the game's tick.
    fn pass(&mut self, frames: u32, ticks: u32) -> u32 {
        for _ in 0..frames {
            self.clock.0.update(|now| now + TICK * ticks);
            self.app.advance();
        }
        self.app.game().unwrap().now()
    }
}

#[test]
fn ticks_follow_the_hosts_clock_and_a_stall_is_not_caught_up() {
    let mut rig = Rig::new();
    assert_eq!([rig.pass(5, 0), rig.pass(10, 2), rig.pass(1, 600)], [0, 20, 26]);
    rig.app.handle(Event::Visible(false));
    assert_eq!(rig.pass(10, 2), 26);
}

#[test]
fn a_run_is_saved_and_dated_by_that_clock() {
    let mut rig = Rig::new();
    rig.pass(29 * 12, 5);
    assert!(!rig.app.library.home.has_save("g"));
    let tick = rig.pass(2 * 12, 5);
    assert!(rig.app.library.home.has_save("g"));
    rig.app.handle(Event::Button(Control("space"), true));
    rig.pass(1, 1);
    let (board, _) = Leaderboard::read(&rig.app.library.home, "g");
    assert_eq!((board.entries()[0].score, board.entries()[0].date), (f64::from(tick + 1), 1_000_031));
}

#[test]
fn a_tap_on_a_menu_chooses_unless_the_system_cancels_it() {
    let mut rig = Rig::new();
    rig.app.handle(Event::Back);
    let resume = vec2(280.0, 138.0);
    for (last, stays_open) in [(TouchPhase::Cancelled, true), (TouchPhase::Ended, false)] {
        for phase in [TouchPhase::Started, last] {
            rig.app.handle(Event::Touch(0, phase, resume));
            rig.pass(3, 1);
        }
        assert_eq!(rig.app.is_menu_open(), stays_open);
    }
}
