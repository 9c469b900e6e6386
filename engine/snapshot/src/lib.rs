//! The graph of a game's objects as plain data, and the three-way merge that carries it from old code to new.
//!
//! Loading makes the same objects every time, and a walk numbers them: that is the [`Blueprint`]. A [`Delta`] holds the
//! numbered objects that play has changed, and those that play has made. To go on under other code takes three steps:
//!
//! 1. `matching` finds which file, function and local of the old source is which of the new.
//! 2. `pairing` follows that to which object of the old blueprint is which of the new.
//! 3. A [`Merge`] rewrites the delta against the new blueprint, with the old one as their common ancestor.

#![forbid(unsafe_code)]

mod blueprint;
mod candidates;
mod fields;
mod graph;
mod guesses;
mod matching;
mod merge;
mod pairing;
mod paths;
mod rows;
mod side;
mod templates;
mod view;

pub use blueprint::{Blueprint, Version, encode};
pub use graph::{Delta, Entries, Graph, Object, ObjectId, Site, Val, lookup};
pub use merge::Merge;
pub use paths::{Holder, Paths, first_difference, in_file, is_name, suffix};
pub use templates::EditedState;
pub use view::View;
