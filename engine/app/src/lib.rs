//! The window: its loop, input devices, sound, the shell's menus and the developer overlay.

mod app;
mod audio;
mod devices;
mod display;
mod keys;
mod menu;
mod notices;
mod overlay;
mod requests;
mod session;
mod shell;
mod touch;
mod window;

use std::rc::Rc;

use reprise_packages::Problem;
use reprise_runtime::{Library, Playback};
use reprise_script::{Plain, Program};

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
}

/// What the window shows first.
pub enum Opening {
    /// The list of games.
    Launcher,
    /// One game.
    Game(Launch),
    /// A replay.
    Replay(Box<Playback>),
}

/// Opens the window and returns once it is closed. The result says whether a script failed and stayed so.
pub fn open(library: Library, opening: Opening) -> Result<bool, Problem> {
    window::run(library, opening)
}
