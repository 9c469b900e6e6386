//! What a window is opened for.

use std::rc::Rc;

use reprise_runtime::Playback;
use reprise_vm::{Plain, Program};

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
    pub(crate) fn is_normal_play(&self) -> bool {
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
