//! A running game: its input, its history, reloading, saves and replays, and what an error does.

#![forbid(unsafe_code)]

mod blame;
mod bundle;
mod cartridge;
mod container;
mod copies;
mod game;
mod history;
mod home;
mod inputs;
mod library;
mod live;
mod migrations;
mod preferences;
mod recordings;
mod recovery;
mod replay;
mod save;
mod scores;
mod shelf;
mod stores;
#[cfg(test)]
mod tests;
mod twin;

pub use bundle::{bundled, licences};
pub use cartridge::Cartridge;
pub use copies::make_way;
pub use game::{Game, OnError, Report, Setup, Start};
pub use home::{Home, PUSHED};
pub use library::{Library, bundled_script};
pub use live::LiveFiles;
pub use preferences::Preferences;
pub use recordings::Recorded;
pub use replay::{Playback, Replay, Verdict};
pub use save::Save;
pub use scores::{Entry, Leaderboard};
pub use stores::Stores;
pub use twin::Twin;

/// The real time that a tick stands for.
pub const TICK: std::time::Duration = std::time::Duration::from_nanos(1_000_000_000 / 60);
