//! What differs between a desktop and a phone. All the rest of the window's life is the same on both.

use std::path::PathBuf;

/// Which way up a phone's screen may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    /// As the player holds it.
    Any,
    /// Wider than tall.
    Landscape,
    /// Taller than wide.
    Portrait,
}

/// The system around the window. The defaults are a desktop's.
pub trait Platform {
    /// Whether it has a Back key, a file picker and no keyboard, and may kill a program that is out of sight.
    fn is_phone(&self) -> bool {
        false
    }

    /// The pixels that cut-outs and system bars cover at the left, the top, the right and the bottom.
    fn insets(&self) -> [u32; 4] {
        [0; 4]
    }

    /// Turns the screen.
    fn orient(&self, _: Orientation) {}

    /// Opens the file picker.
    fn pick_file(&self) {}

    /// A copy of the file that was picked, once. The caller deletes it.
    fn take_picked(&self) -> Option<PathBuf> {
        None
    }

    /// Whether the system is waiting for the program to end.
    fn is_ending(&self) -> bool {
        false
    }
}

/// Linux, Windows or macOS, with a way to ask whether a signal has told the program to end.
pub struct Desktop(pub Box<dyn Fn() -> bool>);

impl Platform for Desktop {
    fn is_ending(&self) -> bool {
        self.0()
    }
}
