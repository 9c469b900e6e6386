//! The input of a tick.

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
