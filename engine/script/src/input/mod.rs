//! The input of a tick, and the actions that it is made of.

mod controls;

use std::cell::RefCell;

pub use controls::{Action, Control, Device, THUMB};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// All that enters a game in one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// By name.
    held: Vec<(String, Vec2)>,
    /// In the view's coordinates.
    pub pointer: Vec2,
}

impl Input {
    /// Holds an action. A button's direction is zero; a stick's is kept within 1 on each axis.
    pub fn hold(&mut self, action: &str, direction: Vec2) {
        let place = self.held.partition_point(|(name, _)| name.as_str() < action);
        self.held.insert(place, (action.into(), direction.clamp(Vec2::NEG_ONE, Vec2::ONE)));
    }

    /// The direction of an action, if it is held.
    pub fn action(&self, action: &str) -> Option<Vec2> {
        self.held.iter().find(|(name, _)| name == action).map(|(_, direction)| *direction)
    }

    /// Whether no action is held.
    pub fn is_idle(&self) -> bool {
        self.held.is_empty()
    }
}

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
