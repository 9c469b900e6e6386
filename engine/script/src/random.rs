//! Random numbers. Only play draws from the game's own stream, so nothing else can change a run.

use std::cell::Cell;
use std::rc::Rc;

use reprise_sim::Random;

use crate::context::{Context, Phase};

/// The streams of one VM. That of drawing is the stage's.
pub struct RandomStreams {
    context: Rc<Context>,
    play: Cell<Random>,
    /// That of the file being loaded, or of the bot.
    side: Cell<Random>,
}

impl RandomStreams {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        Self { context, play: Cell::default(), side: Cell::default() }
    }

    /// Draws from the stream of the running code.
    #[inline]
    pub fn with<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        let stream = match self.context.phase() {
            Phase::Playing => &self.play,
            Phase::Drawing => return draw(&mut self.context.stage.borrow_mut().random),
            Phase::Loading | Phase::Watching => &self.side,
        };
        let mut random = stream.get();
        let drawn = draw(&mut random);
        stream.set(random);
        drawn
    }

    /// Gives a file or a bot a stream. Returns the one before.
    pub fn replace_side(&self, random: Random) -> Random {
        self.side.replace(random)
    }

    /// The game's own stream.
    pub fn capture(&self) -> Random {
        self.play.get()
    }

    pub(crate) fn restore(&self, random: Random) {
        self.play.set(random);
    }
}
