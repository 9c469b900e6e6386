//! From Lua objects to a graph of plain data, and back.
//!
//! The [`Baseline`] numbers what loading has made. Each part of the game that holds Lua values hands them to a
//! [`Capture`], which follows them to all that they reach, and gets them back from a [`Restore`].

mod baseline;
mod capture;
mod restore;

pub(crate) use baseline::Baseline;
pub(crate) use capture::Capture;
pub(crate) use restore::{Restore, damaged};
