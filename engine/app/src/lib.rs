//! The window: its loop, input devices, sound, the shell's menus and the developer overlay.

mod app;
mod audio;
mod devices;
mod display;
mod input;
mod keys;
mod lifecycle;
mod menu;
mod meter;
mod notices;
mod overlay;
mod platform;
mod requests;
mod session;
mod shell;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod touch;
mod window;

use std::rc::Rc;

pub use platform::{Desktop, Orientation, Platform};
use reprise_packages::Problem;
use reprise_runtime::{Library, Playback};
use reprise_script::{Plain, Program};
use winit::event_loop::EventLoop;

use crate::app::App;
use crate::window::Loop;

/// A game to play, and how.
#[derive(Clone)]
pub struct Launch {
    /// The game and its mods.
    pub program: Rc<Program>,
    /// With hot reload and the overlay.
    pub is_dev: bool,
    /// The seed of the first run, if it is not to be a new one.
    pub seed: Option<u64>,
    /// What the first run's "start" handlers get.
    pub start: Option<Plain>,
    /// The bot that plays in the player's place.
    pub bot: Option<String>,
    /// Whether the mouse is a finger, and the touch controls show.
    pub is_touch: bool,
    /// Draws this many frames as fast as it can, a tick each, and prints their times.
    pub frames: Option<u32>,
}

impl Launch {
    /// As a player would start it.
    pub fn of(program: Rc<Program>) -> Self {
        Self { program, is_dev: false, seed: None, start: None, bot: None, is_touch: false, frames: None }
    }

    /// Whether a person plays it as it is meant to be played, so that it is saved and ranked.
    fn is_in_earnest(&self) -> bool {
        !self.is_dev && self.bot.is_none() && self.start.is_none() && self.frames.is_none()
    }
}

/// What the window shows first.
pub enum Opening {
    /// The list of games, or an exported program's own game. With `true`, the mouse is a finger.
    Launcher(bool),
    /// One game.
    Game(Launch),
    /// A replay.
    Replay(Box<Playback>),
}

/// Opens the window and returns once it is closed. The result says whether a script failed and stayed so.
pub fn open(desktop: Desktop, library: Library, opening: Opening) -> Result<bool, Problem> {
    reprise_script::make_ready();
    let likely = reprise_render::LikelyGpu::open();
    // The game comes first, since the event loop's libraries could not load while the graphics driver's do.
    let app = App::new(Box::new(desktop), library, opening)?;
    reprise_scene::Fonts::unpack_soon();
    let no_display = |_| {
        Problem::new("there is no display to open a window on")
            .help("`reprise run GAME` plays without a window".to_string())
    };
    Loop::new(app, Some(likely)).run(EventLoop::new().map_err(no_display)?)
}

/// As [`open`], on any platform's event loop.
pub fn run(
    events: EventLoop<()>,
    platform: Box<dyn Platform>,
    library: Library,
    opening: Opening,
) -> Result<bool, Problem> {
    Loop::new(App::new(platform, library, opening)?, None).run(events)
}
