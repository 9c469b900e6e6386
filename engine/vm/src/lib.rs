//! One game's VM as a whole, which is all that the crates above know of Lua: loading, ticks and snapshots, and the
//! bots, tests, checks and inspection that work on a loaded game.

#![forbid(unsafe_code)]

mod bot;
mod check;
mod console;
mod inspect;
mod testing;
#[cfg(test)]
mod tests;
mod vm;

pub use check::check_files;
pub use inspect::{Field, Inspection};
pub use reprise_program::{Action, Choices, Control, Device, Input, Plain, Program, THUMB};
pub use reprise_script::{
    Conflict, Crash, Draft, Finish, Native, Options, Output, Profile, Setting, Settings, Snapshot, Store,
};
pub use reprise_sim::{EntityId, Tick};
pub use reprise_snapshot::{Blueprint, Version};
pub use vm::{Vm, make_ready};
