//! Actions, the controls that are bound to them, and the input of one tick.

use glam::Vec2;
use reprise_packages::{Problem, did_you_mean};
use serde::{Deserialize, Serialize};

const KEYS: &str = "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 up down left right space \
    enter tab backspace delete shift ctrl alt comma period slash semicolon quote minus equal home end page_up page_down";
const BUTTONS: &str = "mouse_left mouse_right mouse_middle pad_a pad_b pad_x pad_y pad_lb pad_rb pad_lt pad_rt \
    pad_back pad_up pad_down pad_left pad_right touch touch_button";
const STICKS: &str = "wasd arrows dpad left_stick right_stick touch_left touch_right drag";

const DEFAULT_ACTIONS: [(&str, &str); 9] = [
    ("move", "wasd arrows left_stick dpad touch_left"),
    ("aim", "right_stick touch_right"),
    ("fire", "mouse_left x pad_rt pad_x touch_right"),
    ("jump", "space z pad_a touch_button"),
    ("confirm", "enter space mouse_left pad_a touch"),
    ("left", "left a pad_left"),
    ("right", "right d pad_right"),
    ("up", "up w pad_up"),
    ("down", "down s pad_down"),
];

/// A key, a button or a stick, by the name that scripts use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Control(pub &'static str);

impl Control {
    /// Every control.
    pub fn all() -> impl Iterator<Item = Self> {
        [KEYS, BUTTONS, STICKS].into_iter().flat_map(str::split_whitespace).map(Self)
    }

    /// The control of that name.
    pub fn named(name: &str) -> Result<Self, Problem> {
        let help = || did_you_mean(name, Self::all().map(|control| control.0));
        let reserved = ["escape", "pad_start"].contains(&name).then(|| "that one opens the pause menu".to_string());
        let unknown = || Problem::new(format!("no control named \"{name}\"")).help(reserved.or_else(help));
        Self::all().find(|control| control.0.eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}

/// Something that the player can do.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// What scripts call it.
    pub name: String,
    /// What does it.
    pub controls: Vec<Control>,
}

impl Action {
    pub(crate) fn defaults() -> Vec<Self> {
        let action = |(name, controls): (&str, &'static str)| Self {
            name: name.into(),
            controls: controls.split(' ').map(Control).collect(),
        };
        DEFAULT_ACTIONS.map(action).into()
    }
}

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
