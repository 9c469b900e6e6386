//! What a host tells the app. Positions are in pixels, from the window's top left corner.

use std::path::PathBuf;

use glam::{UVec2, Vec2};
use reprise_vm::Control;

/// Something that has happened outside.
#[derive(Clone, Debug)]
pub enum Event {
    /// A key, a mouse button or a pad's button has gone down, or with `false`, come up.
    Button(Control, bool),
    /// A pad's stick has that tilt, with y down.
    Stick(Control, Vec2),
    /// The mouse has moved there.
    Pointer(Vec2),
    /// The wheel has turned by that many pixels, downward.
    Scroll(f64),
    /// The finger with that number has done something there.
    Touch(u64, TouchPhase, Vec2),
    /// Something has been typed. Backspace is U+0008.
    Text(String),
    /// The function key with that number has gone down, or repeats.
    FunctionKey(u8),
    /// The key for the full screen has gone down.
    FullScreenKey,
    /// Escape, a pad's Start, or a phone's Back.
    Back,
    /// A pad or the graphics device has gone, so that the player cannot play on.
    Interrupted,
    /// The window has lost the keyboard.
    FocusLost,
    /// A file has been dropped on the window, or picked.
    File(PathBuf),
    /// The part of the window that nothing covers has changed.
    Resized {
        /// Its top left corner.
        corner: UVec2,
        /// Its size.
        size: UVec2,
    },
    /// The window has come into sight, or with `false`, gone out of it. The program may then be killed.
    Visible(bool),
    /// All that was drawn is gone, as with a new surface.
    Redraw,
    /// The window is to close.
    Quit,
}

/// What a finger has done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TouchPhase {
    /// It has come down.
    Started,
    /// It has slid.
    Moved,
    /// It has come up.
    Ended,
    /// The system has taken it over, so that it chooses nothing.
    Cancelled,
}
