//! When two moving shapes first meet. Both may travel and turn, and no speed lets one pass through the other.

use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::hull::{Gap, Hull, cast_circle};
use crate::{Bounds, Shape, heading};

/// The least advance of a turning sweep, as a share of the tick. It bounds the work for shapes that graze.
const MIN_STEP: f64 = 1.0 / 16384.0;

/// A shape's motion over one tick: straight, at an even pace, from time 0 to time 1.
#[derive(Clone, Copy, Debug)]
pub struct Mover<'a> {
    /// What moves.
    pub shape: &'a Shape,
    /// Its origin at time 0.
    pub from: DVec2,
    /// How far it travels.
    pub delta: DVec2,
    /// Its angle at time 0, as a unit vector.
    pub facing: DVec2,
    /// How far it turns, in radians.
    pub turn: f64,
}

/// The first meeting of two movers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// From 0 to 1.
    pub time: f64,
    /// Points toward the first mover.
    pub normal: DVec2,
}

/// The distance below which two surfaces near `place` count as level with each other: a few steps of an `f32` there.
#[inline]
pub fn tolerance(place: DVec2) -> f64 {
    (place.abs().max_element() / f64::from(1 << 22)).max(1e-3)
}

impl<'a> Mover<'a> {
    /// A shape that goes from one position and angle to another.
    #[inline]
    pub fn new(shape: &'a Shape, from: Vec2, to: Vec2, from_angle: f32, to_angle: f32) -> Self {
        let round = shape.is_round();
        Self {
            shape,
            from: from.as_dvec2(),
            delta: to.as_dvec2() - from.as_dvec2(),
            facing: shape.facing(from_angle),
            turn: if round { 0.0 } else { f64::from(to_angle) - f64::from(from_angle) },
        }
    }

    /// A shape at rest.
    pub fn still(shape: &'a Shape, pos: Vec2, angle: f32) -> Self {
        Self::new(shape, pos, pos, angle, angle)
    }

    /// The origin at `time`.
    #[inline]
    pub fn at(&self, time: f64) -> DVec2 {
        self.from + self.delta * time
    }

    #[inline]
    fn facing_at(&self, time: f64) -> DVec2 {
        if self.turn * time == 0.0 { self.facing } else { self.facing.rotate(heading(self.turn * time)) }
    }

    /// The mover at rest where it is at `time`.
    pub fn frozen(&self, time: f64) -> Self {
        Self { shape: self.shape, from: self.at(time), delta: DVec2::ZERO, facing: self.facing_at(time), turn: 0.0 }
    }

    /// The travel per tick of the part of the mover that is at `place` at `time`.
    pub fn surface_delta(&self, place: DVec2, time: f64) -> DVec2 {
        self.delta + (place - self.at(time)).perp() * self.turn
    }

    /// A box around everything that it covers in the tick, with room for [`tolerance`].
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

    /// An order over movers that depends only on what they are, so that swapping two changes no bit of the result.
    #[inline]
    fn precedes(&self, other: &Self) -> bool {
        let key =
            |mover: &Self| (mover.shape.corners().len(), mover.from.x, mover.from.y, mover.delta.x, mover.delta.y);
        key(self) <= key(other)
    }
}

/// How far apart two movers are at `time`. The normal points toward `a`.
#[inline]
pub fn gap(a: &Mover, b: &Mover, time: f64) -> Gap {
    let offset = a.at(time) - b.at(time);
    if a.shape.is_round() && b.shape.is_round() {
        let radius = f64::from(a.shape.radius()) + f64::from(b.shape.radius());
        return Gap { distance: offset.length() - radius, normal: offset.normalize_or(DVec2::NEG_Y) };
    }
    Hull::between(a.shape, a.facing_at(time), b.shape, b.facing_at(time), 0.0).gap(offset)
}

/// The first time in `during` at which the two come within `margin` of each other.
///
/// An overlap at the start counts. Surfaces that are only level then count if they are closing.
#[inline]
pub fn sweep(a: &Mover, b: &Mover, margin: f64, during: Range<f64>) -> Option<Impact> {
    let swapped = !a.precedes(b);
    let (a, b) = if swapped { (b, a) } else { (a, b) };
    let impact =
        if a.turn == 0.0 && b.turn == 0.0 { straight(a, b, margin, during) } else { turning(a, b, margin, during) }?;
    Some(if swapped { Impact { normal: -impact.normal, ..impact } } else { impact })
}

#[inline]
fn straight(a: &Mover, b: &Mover, margin: f64, during: Range<f64>) -> Option<Impact> {
    let (offset, delta) = (a.at(during.start) - b.at(during.start), a.delta - b.delta);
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
        let start = hull.gap(offset);
        if start.distance <= 1e-9 {
            already(start)
        } else if start.distance + delta.dot(start.normal) * (during.end - during.start) > 1e-9 {
            None
        } else {
            hull.cast(offset, delta)
        }
    }?;
    let time = during.start + after;
    (time <= during.end).then_some(Impact { time, normal })
}

/// Conservative advancement: each step is as long as the gap allows at the fastest that it could close.
fn turning(a: &Mover, b: &Mover, margin: f64, during: Range<f64>) -> Option<Impact> {
    let (delta, level) = (a.delta - b.delta, tolerance(a.from));
    let farthest =
        (a.at(during.start) - b.at(during.start)).length().max((a.at(during.end) - b.at(during.end)).length());
    // Only the part of a turning shape that the other can reach matters.
    let swing = |own: &Mover, other: &Mover| {
        let arm = f64::from(own.shape.reach() - own.shape.radius());
        own.turn.abs() * arm.min(farthest + f64::from(other.shape.reach()) + margin)
    };
    let swing = swing(a, b) + swing(b, a);
    let mut here = gap(a, b, during.start);
    if here.distance - margin < -level {
        return Some(Impact { time: during.start, normal: here.normal });
    }
    // Surfaces that start level must sink in to count, or one that is leaving would be caught.
    let meet = if here.distance - margin <= level { margin - 2.0 * level } else { margin };
    let mut time = during.start;
    while here.distance - meet > level / 4.0 {
        let closing = swing - delta.dot(here.normal);
        let safe = time + (here.distance - meet) / closing;
        if closing <= 0.0 || safe.is_nan() || safe > during.end {
            return None;
        }
        time = safe.max(time + MIN_STEP).min(during.end);
        here = gap(a, b, time);
    }
    Some(Impact { time, normal: here.normal })
}
