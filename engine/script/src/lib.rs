//! The Luau VM of one game: its sandbox, the bindings, the order of a tick, and capture and restore of all Lua state.

mod api;
mod arguments;
mod bot;
mod check;
mod controls;
mod data;
mod describe;
mod entity;
mod failure;
mod fields;
mod files;
mod host;
mod input;
mod kinds;
mod loading;
mod luau;
mod maps;
mod modules;
mod order;
mod plain;
mod profile;
mod program;
mod state;
mod syntax;
mod testing;
#[cfg(test)]
mod tests;
mod tick;
mod tools;
mod updates;
mod vm;

pub use controls::{Action, Control, Device, THUMB};
pub use failure::Failure;
pub use host::{Finish, Output, Settings, Store};
pub use input::Input;
pub use loading::{Conflict, Setting};
pub use plain::Plain;
pub use profile::Profile;
pub use program::{Choices, Program};
pub use state::{Blueprint, Draft, Snapshot, Version};
pub use tools::Inspection;
pub use vm::{Native, Options, Vm, make_ready};

pub use reprise_sim::{EntityId, Tick, in_background, lead_cores};
