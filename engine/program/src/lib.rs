//! All that goes into a game from outside, with no VM: the [`Program`] that it runs, the [`Plain`] values that it is
//! given, and the [`Input`] of each tick.

#![forbid(unsafe_code)]

mod controls;
mod data_file;
mod input;
mod maps;
mod plain;
mod program;

pub use controls::{Action, Control, Device, THUMB};
pub use data_file::{DataFile, PatchedEntry, Provenance, data_type};
pub use input::Input;
pub use maps::{Maps, TileLayer};
pub use plain::Plain;
pub use program::{Cache, Choices, FileId, GAME, PackageId, Program, STD};
