//! The world and the engine's part of a tick: motion, contacts, lifetimes, timers and spawner patterns.
//! It knows no Lua, file, clock or GPU, and no result depends on the order in which hecs stores entities.

#![forbid(unsafe_code)]

mod body;
mod character;
mod columns;
mod contacts;
mod entities;
mod family;
mod index;
mod kinds;
mod lanes;
mod mirrors;
mod motion;
mod neighbours;
mod pattern;
mod query;
mod random;
mod record;
mod rigid;
mod solver;
#[cfg(test)]
mod tests;
mod tiles;
mod tilt;
mod timers;
mod world;

pub use contacts::{Contact, Touch};
pub use entities::{Drawable, Drawables, EntityId, Handle, Placement, Pose, Velocity};
pub use kinds::{Collider, Form, KindId, KindSpec, Kinds, Material};
pub use mirrors::Mirrors;
pub use pattern::Pattern;
pub use query::{Filter, Hit, Throw};
pub use random::Random;
pub use record::{EntityRecord, WorldRecord};
pub use tiles::{TilePiece, Tiles};
pub use timers::{Timer, TimerId, Timers};
pub use world::{MAX_ENTITIES, Spawn, World, WorldError};

/// A count of ticks since the game started.
pub type Tick = u32;

/// The whole ticks that stand for a duration: the nearest count, and at least one.
pub fn ticks(seconds: f64) -> Tick {
    ((seconds * f64::from(reprise_geometry::TICKS_PER_SECOND) + 0.5).floor() as Tick).max(1)
}
