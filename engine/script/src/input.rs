//! The player's input, as a game remembers it.

use std::cell::RefCell;

use glam::Vec2;
use reprise_program::Input;
use serde::{Deserialize, Serialize};

/// It is part of the save format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SavedInputs {
    now: Input,
    before: Input,
}

/// The input of this tick and of the last.
#[derive(Default)]
pub struct Inputs(RefCell<SavedInputs>);

impl Inputs {
    /// An action's direction, if it is held, in the last tick and in this one.
    pub fn action(&self, name: &str) -> [Option<Vec2>; 2] {
        let inputs = self.0.borrow();
        [inputs.before.action(name), inputs.now.action(name)]
    }

    /// In the view's coordinates.
    pub fn pointer(&self) -> Vec2 {
        self.0.borrow().now.pointer
    }

    pub(crate) fn begin_tick(&self, input: &Input) {
        let SavedInputs { now, before } = &mut *self.0.borrow_mut();
        std::mem::swap(now, before);
        now.clone_from(input);
    }

    pub(crate) fn capture(&self) -> SavedInputs {
        self.0.borrow().clone()
    }

    pub(crate) fn restore(&self, saved: SavedInputs) {
        self.0.replace(saved);
    }
}
