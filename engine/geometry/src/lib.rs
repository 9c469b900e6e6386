//! Shapes, sweeps, the broad phase and trajectories. Pure maths: equal inputs give equal bits on every machine.

#![forbid(unsafe_code)]

mod bounds;
mod cover;
mod flight;
mod grid;
mod hull;
mod mover;
mod plane;
mod shape;
mod space;
#[cfg(test)]
mod tests;

pub use bounds::Bounds;
pub use cover::Cover;
pub use flight::{Aim, DT, Forces, Launch, Pace, TICKS_PER_SECOND};
pub use grid::Grid;
pub use mover::{Depth, Gap, Impact, Mover, gap, orientation, rotation_of, sweep, tolerance};
pub use shape::{Outline, Shape, ShapeError, heading};

/// The largest coordinate, speed or size that the engine accepts.
pub const MAX_MAGNITUDE: f32 = 1e9;
