//! The pair tests in the plane. Both shapes may travel and turn.
//!
//! Shapes that do not turn are one ray against one fixed [`Hull`]. The time of impact is solved for and never sampled,
//! so no speed lets one pass through the other. Turning changes the hull, so such shapes [`advance`] in steps.

use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::hull::{Hull, cast_circle};
use crate::mover::advance;
use crate::{Bounds, Shape, heading};

/// The shortest step for shapes that turn, as a share of the tick. It caps the steps in one sweep.
const LEAST_STEP: f64 = 1.0 / 16384.0;

pub(crate) type Gap = crate::Gap<DVec2>;
type Impact = crate::Impact<DVec2>;

/// A [`crate::Mover`] without its z.
pub(crate) struct Flat<'a> {
    pub shape: &'a Shape,
    pub from: DVec2,
    pub delta: DVec2,
    pub facing: DVec2,
    pub turn: f64,
}

#[inline]
fn tolerance(place: DVec2) -> f64 {
    crate::tolerance(place.extend(0.0))
}

impl Flat<'_> {
    #[inline]
    fn at(&self, time: f64) -> DVec2 {
        self.from + self.delta * time
    }

    #[inline]
    pub fn facing_at(&self, time: f64) -> DVec2 {
        if self.turn * time == 0.0 { self.facing } else { self.facing.rotate(heading(self.turn * time)) }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let body = if self.shape.is_round() || self.turn != 0.0 {
            Bounds::default().grown(Vec2::splat(self.shape.reach()))
        } else {
            let corners = self.shape.corners().iter().map(|corner| self.facing.as_vec2().rotate(*corner));
            let core = corners.fold(Bounds::EMPTY, |all, corner| all.join(Bounds::between(corner, corner)));
            core.grown(Vec2::splat(self.shape.radius() + self.shape.reach() * 1e-6))
        };
        let path = Bounds::between(self.from.as_vec2(), self.at(1.0).as_vec2());
        let slack = 2.0 * tolerance(self.from.abs() + self.delta.abs()) as f32;
        Bounds { min: path.min + body.min, max: path.max + body.max }.grown(Vec2::splat(slack))
    }
}

#[inline]
pub(crate) fn gap(a: &Flat, b: &Flat, time: f64) -> Gap {
    let offset = a.at(time) - b.at(time);
    if a.shape.is_round() && b.shape.is_round() {
        let radius = f64::from(a.shape.radius()) + f64::from(b.shape.radius());
        return Gap { distance: offset.length() - radius, normal: offset.normalize_or(DVec2::NEG_Y) };
    }
    Hull::between(a.shape, a.facing_at(time), b.shape, b.facing_at(time), 0.0).gap(offset)
}

#[inline]
pub(crate) fn sweep(a: &Flat, b: &Flat, margin: f64, during: Range<f64>) -> Option<Impact> {
    if a.turn == 0.0 && b.turn == 0.0 { straight(a, b, margin, during) } else { turning(a, b, margin, during) }
}

#[inline]
fn straight(a: &Flat, b: &Flat, margin: f64, during: Range<f64>) -> Option<Impact> {
    let (offset, delta) = (a.at(during.start) - b.at(during.start), a.delta - b.delta);
    // Surfaces that only rest on each other count if they are closing, or nothing could slide along a wall or leave it.
    let already = |start: Gap| {
        let counts = start.distance < -tolerance(a.from) || delta.dot(start.normal) < -1e-9;
        counts.then_some((0.0, start.normal))
    };
    let (after, normal) = if a.shape.is_round() && b.shape.is_round() {
        let radius = f64::from(a.shape.radius()) + f64::from(b.shape.radius()) + margin;
        if offset.length_squared() > radius * radius {
            cast_circle(offset, delta, radius)
        } else {
            already(Gap { distance: offset.length() - radius, normal: offset.normalize_or(DVec2::NEG_Y) })
        }
    } else {
        let hull = Hull::between(a.shape, a.facing, b.shape, b.facing, margin);
        if hull.clears([offset, offset + delta * (during.end - during.start)]) {
            return None;
        }
        let start = hull.gap(offset);
        if start.distance <= 1e-9 {
            already(start)
        } else if start.distance + delta.dot(start.normal) * (during.end - during.start) > 1e-9 {
            // The distance from a convex hull is convex in time, so it stays above its tangent, which stays above 0.
            None
        } else {
            hull.cast(offset, delta)
        }
    }?;
    let time = during.start + after;
    (time <= during.end).then_some(Impact { time, normal })
}

fn turning(a: &Flat, b: &Flat, margin: f64, during: Range<f64>) -> Option<Impact> {
    let (delta, level) = (a.delta - b.delta, tolerance(a.from));
    let farthest =
        (a.at(during.start) - b.at(during.start)).length().max((a.at(during.end) - b.at(during.end)).length());
    // Only the part of a turning shape that the other can reach matters.
    let swing = |own: &Flat, other: &Flat| {
        let arm = f64::from(own.shape.reach() - own.shape.radius());
        own.turn.abs() * arm.min(farthest + f64::from(other.shape.reach()) + margin)
    };
    let gap_at = |time| {
        let Gap { distance, normal } = gap(a, b, time);
        crate::Gap { distance, normal: normal.extend(0.0) }
    };
    let travel = (delta.extend(0.0), swing(a, b) + swing(b, a));
    let impact = advance(gap_at, travel, (margin, level), (during, LEAST_STEP))?;
    Some(Impact { time: impact.time, normal: impact.normal.truncate() })
}
