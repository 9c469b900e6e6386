//! Spawner patterns: where each of a group of entities starts, and how it moves.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use reprise_geometry::heading;

use crate::{Placement, Pose, Random, Velocity};

/// The arrangement of a group around a position and an angle.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// Evenly around a circle, the first along the angle, each heading outward.
    Ring {
        /// How far from the position each starts.
        radius: f64,
    },
    /// Evenly over an arc centred on the angle, each heading outward.
    Fan {
        /// The angle between the outermost two.
        spread: f64,
        /// How far from the position each starts.
        radius: f64,
    },
    /// Evenly from the position to another, both included, all heading along the angle.
    Line {
        /// Where the last one starts.
        to: Vec3,
    },
    /// Row by row from the position, all heading along the angle.
    Grid {
        /// How many are in a row.
        columns: usize,
        /// The step between columns and between rows.
        spacing: Vec2,
    },
    /// At random over a disc and a box around the position, heading at random within an arc around the angle.
    Scatter {
        /// The disc's radius.
        radius: f64,
        /// The box's full size.
        size: Vec2,
        /// The width of the arc.
        spread: f64,
    },
}

impl Pattern {
    /// One of its places around `centre`, laid on the ground of a 3D world: y becomes z. A line keeps its two ends.
    pub fn laid_flat(&self, at: Placement, centre: Vec3) -> Placement {
        let pos = if matches!(self, Self::Line { .. }) { at.pose.pos } else { centre + (at.pose.pos - centre).xzy() };
        Placement { pose: Pose { pos, angle: 0.0 }, velocity: Velocity { vel: at.velocity.vel.xzy(), ..at.velocity } }
    }

    /// The start of entity `index` of `count`. It faces the way that it is heading.
    pub fn place(&self, index: usize, count: usize, centre: (Vec3, f64), speed: f64, random: &mut Random) -> Placement {
        let (mut pos, angle) = centre;
        let share = |alone: f64| if count > 1 { index as f64 / (count - 1) as f64 } else { alone };
        let (angle, outward, offset) = match *self {
            Self::Ring { radius } => (angle + TAU * index as f64 / count as f64, radius, DVec2::ZERO),
            Self::Fan { spread, radius } => (angle + spread * (share(0.5) - 0.5), radius, DVec2::ZERO),
            Self::Line { to } => {
                pos = (pos.as_dvec3() + (to - pos).as_dvec3() * share(0.0)).as_vec3();
                (angle, 0.0, DVec2::ZERO)
            }
            Self::Grid { columns, spacing } => {
                (angle, 0.0, DVec2::new((index % columns) as f64, (index / columns) as f64) * spacing.as_dvec2())
            }
            Self::Scatter { radius, size, spread } => {
                let in_disc = heading(random.unit() * TAU) * radius * random.unit().sqrt();
                let in_box = (DVec2::new(random.unit(), random.unit()) - 0.5) * size.as_dvec2();
                (angle + spread * (random.unit() - 0.5), 0.0, in_disc + in_box)
            }
        };
        let way = heading(angle);
        Placement {
            pose: Pose { pos: pos + (offset + way * outward).as_vec2().extend(0.0), angle: angle as f32 },
            velocity: Velocity { vel: (way * speed).as_vec2().extend(0.0), spin: 0.0 },
        }
    }
}
