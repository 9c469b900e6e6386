//! What the app needs of the system around it. Its files come with the `Library`, and its other cores through
//! `reprise_jobs`.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use kira::track::MainTrackHandle;

/// What a host gives the app.
pub struct Host {
    /// The time.
    pub clock: Rc<dyn Clock>,
    /// The sound device.
    pub speaker: Box<dyn Speaker>,
    /// The rest.
    pub platform: Rc<dyn Platform>,
}

/// The app's only source of time.
pub trait Clock {
    /// The time since some fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// The seconds since 1970.
    fn date(&self) -> u64;
}

/// A sound device, which may come and go.
pub trait Speaker {
    /// Tries to have a device. Returns whether the one that it had has gone, with all that was playing.
    fn keep_open(&mut self) -> bool;

    /// Falls silent, and gives the device up.
    fn close(&mut self);

    /// What sounds are played on, while there is a device.
    fn track(&mut self) -> Option<&mut MainTrackHandle>;
}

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

/// How the app wants its window to be.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowStyle {
    /// Its title.
    pub title: String,
    /// Whether it fills the screen.
    pub full_screen: bool,
    /// Which way up it is.
    pub orientation: Orientation,
}

/// What differs between a desktop and a phone. The defaults are a desktop's.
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
