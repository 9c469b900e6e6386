//! The game as Lua sees it. Each part owns its state, with its own capture and restore, and knows only the parts
//! listed before it:
//!
//! | Part | Owns |
//! |---|---|
//! | `values` | nothing that changes: checks, words, order and plain copies of Lua values |
//! | [`Context`], [`Config`] | what is running and for whom, the roots of all Lua state, and what loading declares |
//! | [`RandomStreams`], [`Modules`], [`Files`], [`DataFiles`] | random numbers, Lua files, assets and tables |
//! | [`Coroutines`], [`Loops`], [`Kinds`] | what cannot be saved, the order of loops, and kinds |
//! | `heap` | the walk from Lua objects to a graph, and back |
//! | [`Events`], [`Timers`], [`Entities`] | handlers, timers, and the world with its tables |
//! | [`Inputs`], [`GameCamera`], [`Stores`], [`Progress`] | the rest of the state of play |
//! | [`Host`], `state` | one of each; the order of a load and of a tick; snapshots |
//!
//! A part may call into Lua, which may call any part again. So none holds a borrow of its state across such a call.

#![forbid(unsafe_code)]

mod camera;
mod config;
mod context;
mod coroutines;
mod crash;
mod data;
mod entities;
mod events;
mod files;
mod game;
mod heap;
mod input;
mod kinds;
mod loops;
mod modules;
mod profile;
mod progress;
mod random;
mod state;
mod store;
mod timers;
mod values;

pub use camera::GameCamera;
pub use config::{Config, Setting, Settings};
pub use context::{Conflict, Context, Keys, Native, Options, Output, Phase};
pub use coroutines::Coroutines;
pub use crash::Crash;
pub use data::{DataFiles, column_key};
pub use entities::{Batch, Entities};
pub use events::Events;
pub use files::{FONTS, Files, Found, MODELS, PICTURES, SOUNDS, model_file};
pub use game::{Canvas, Host};
pub use input::Inputs;
pub use kinds::{
    FORM_FIELDS, Field, HANDLERS, Kind, Kinds, Resolved, region, scale_in_3d, set_placement, shape, wrap_frame,
};
pub use loops::{Loops, VIEW};
pub use modules::{Author, Modules, Place, is_guest_path, set_global};
pub use profile::Profile;
pub use progress::{Finish, MusicChoice, Progress};
pub use random::RandomStreams;
pub use state::{Draft, Snapshot, Snapshots};
pub use store::{Store, Stores};
pub use timers::{TimerOwner, Timers};
pub use values::{
    Arguments, Checked, Identity, Named, OptionTable, from_plain, identify, is_core_field, show, sorted_entries,
    to_plain, to_plain_within,
};
