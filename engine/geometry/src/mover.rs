//! A shape in motion, and the two tests between such shapes. Pairs that lie flat take the plane's closed forms.

use std::ops::Range;

use glam::{DQuat, DVec2, DVec3, EulerRot, Vec2, Vec3};

use crate::{Bounds, Shape, plane, space};

/// A shape's motion over one tick: straight, at an even pace, from time 0 to time 1.
#[derive(Clone, Copy, Debug)]
pub struct Mover<'a> {
    /// What moves.
    pub shape: &'a Shape,
    /// Its origin at time 0.
    pub from: DVec3,
    /// How far it travels.
    pub delta: DVec3,
    /// Its angle at time 0, as a unit vector.
    pub facing: DVec2,
    /// How far it turns about z, in radians.
    pub turn: f64,
    /// `None` if it lies flat in the plane where z is 0.
    pub depth: Option<Depth>,
}

/// What a mover has that is not flat.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// At time 0 and at time 1.
    pub rotations: [Vec3; 2],
    /// Whether its [`Bounds`] are over x and z, as in a 3D world, and not over x and y.
    pub from_above: bool,
}

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap<V = DVec3> {
    /// Negative by the depth of an overlap.
    pub distance: f64,
    /// The unit direction in which the first shape leaves the second soonest.
    pub normal: V,
}

/// The first meeting of two movers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact<V = DVec3> {
    /// From 0 to 1.
    pub time: f64,
    /// Points toward the first mover.
    pub normal: V,
}

/// The turn that a rotation stands for: about z, then about x, then about y.
pub fn orientation(rotation: Vec3) -> DQuat {
    let DVec3 { x, y, z } = rotation.as_dvec3();
    if rotation == Vec3::ZERO { DQuat::IDENTITY } else { DQuat::from_euler(EulerRot::YXZ, y, x, z) }
}

/// The inverse of [`orientation`].
pub fn rotation_of(orientation: DQuat) -> Vec3 {
    let (y, x, z) = orientation.normalize().to_euler(EulerRot::YXZ);
    DVec3::new(x, y, z).as_vec3() + Vec3::ZERO
}

/// The distance below which two surfaces near `place` count as level with each other: a few steps of an `f32` there.
///
/// Positions are stored as `f32`, whose step at `x` is between `x / 2^24` and `x / 2^23`. So `x / 2^22` is two to four
/// steps, and a surface that was placed exactly on another still counts as level once its position has been rounded.
#[inline]
pub fn tolerance(place: DVec3) -> f64 {
    (place.abs().max_element() / f64::from(1 << 22)).max(1e-3)
}

impl Depth {
    /// That of something which goes between two places, unless it lies flat.
    #[inline]
    pub fn of(places: [Vec3; 2], rotations: [Vec3; 2], is_3d: bool) -> Option<Self> {
        (is_3d | (places[0].z != 0.0) | (places[1].z != 0.0)).then_some(Self { rotations, from_above: is_3d })
    }
}

impl<'a> Mover<'a> {
    /// A shape that goes from one position and rotation to another.
    #[inline]
    pub fn between(shape: &'a Shape, places @ [from, to]: [Vec3; 2], rotations: [Vec3; 2], is_3d: bool) -> Self {
        Self {
            shape,
            from: from.as_dvec3(),
            delta: to.as_dvec3() - from.as_dvec3(),
            facing: shape.facing(rotations[0].z),
            turn: if shape.is_round() { 0.0 } else { f64::from(rotations[1].z) - f64::from(rotations[0].z) },
            depth: Depth::of(places, rotations, is_3d),
        }
    }

    /// A flat shape that goes from one position and angle to another.
    #[inline]
    pub fn new(shape: &'a Shape, from: Vec2, to: Vec2, from_angle: f32, to_angle: f32) -> Self {
        Self::between(shape, [from, to].map(|it| it.extend(0.0)), [from_angle, to_angle].map(|it| Vec3::Z * it), false)
    }

    /// A flat shape at rest.
    pub fn still(shape: &'a Shape, pos: Vec2, angle: f32) -> Self {
        Self::new(shape, pos, pos, angle, angle)
    }

    /// The origin at `time`.
    #[inline]
    pub fn at(&self, time: f64) -> DVec3 {
        self.from + self.delta * time
    }

    #[inline]
    pub(crate) fn flat(&self) -> plane::Flat<'a> {
        let Self { shape, from, delta, facing, turn, .. } = *self;
        plane::Flat { shape, from: from.truncate(), delta: delta.truncate(), facing, turn }
    }

    /// Its orientation at time 0, and its turn in the tick as an axis times an angle.
    pub fn turning(&self) -> (DQuat, DVec3) {
        match self.depth {
            Some(Depth { rotations: [from, to], .. }) if from == to => (orientation(from), DVec3::ZERO),
            Some(Depth { rotations, .. }) => {
                let [from, to] = rotations.map(orientation);
                let turn = to * from.inverse();
                (from, (turn * turn.w.signum()).to_scaled_axis())
            }
            None => (DQuat::from_rotation_z(self.facing.to_angle()), DVec3::Z * self.turn),
        }
    }

    /// The mover at rest where it is at `time`.
    pub fn frozen(&self, time: f64) -> Self {
        let depth = self.depth.map(|depth @ Depth { rotations: [from, to], .. }| {
            let turned = |(start, turn): (DQuat, DVec3)| rotation_of(DQuat::from_scaled_axis(turn * time) * start);
            let now = if from == to || time == 0.0 {
                from
            } else if time == 1.0 {
                to
            } else {
                turned(self.turning())
            };
            Depth { rotations: [now; 2], ..depth }
        });
        let facing = self.flat().facing_at(time);
        Self { shape: self.shape, from: self.at(time), delta: DVec3::ZERO, facing, turn: 0.0, depth }
    }

    /// The travel per tick of the part of the mover that is at `place` at `time`.
    pub fn surface_delta(&self, place: DVec3, time: f64) -> DVec3 {
        let turn = if self.depth.is_some() { self.turning().1 } else { DVec3::Z * self.turn };
        self.delta + turn.cross(place - self.at(time))
    }

    /// A box around everything that it covers in the tick, with room for [`tolerance`].
    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.depth.map_or_else(|| self.flat().bounds(), |depth| space::bounds(self, depth.from_above))
    }
}

/// How far apart two movers are at `time`. The normal points toward `a`.
#[inline]
pub fn gap(a: &Mover, b: &Mover, time: f64) -> Gap {
    if a.depth.is_some() | b.depth.is_some() {
        return space::Pair::new(a, b).gap(time);
    }
    let Gap { distance, normal } = plane::gap(&a.flat(), &b.flat(), time);
    Gap { distance, normal: normal.extend(0.0) }
}

/// The first time in `during` at which the two come within `margin` of each other.
///
/// An overlap at the start counts. Surfaces that are only level then count if they are closing.
#[inline]
pub fn sweep(a: &Mover, b: &Mover, margin: f64, during: Range<f64>) -> Option<Impact> {
    // An order that depends only on what they are, so that swapping the two changes no bit of the result.
    let key = |it: &Mover| (it.shape.corners().len(), it.from.x, it.from.y, it.from.z, it.delta.x, it.delta.y);
    let swapped = key(a) > key(b);
    let (a, b) = if swapped { (b, a) } else { (a, b) };
    let Impact { time, normal } = if a.depth.is_some() | b.depth.is_some() {
        space::Pair::new(a, b).sweep(margin, during)?
    } else {
        let Impact { time, normal } = plane::sweep(&a.flat(), &b.flat(), margin, during)?;
        Impact { time, normal: normal.extend(0.0) }
    };
    Some(Impact { time, normal: if swapped { -normal } else { normal } })
}

/// Conservative advancement, for shapes that turn: each step is as long as the gap allows at the fastest that it
/// could close. `swing` bounds the travel that turning adds, and `least_step` bounds the work for shapes that graze.
///
/// The shapes are convex, so a slab as thick as the gap lies between them, square to the normal. Travel thins that slab
/// by `-delta · normal` in a tick and turning by at most `swing`, so they cannot meet before the time `safe`.
/// Only a step that `least_step` lengthens goes past that, and it misses a meeting that begins and ends within it.
pub(crate) fn advance(
    gap_at: impl Fn(f64) -> Gap,
    (delta, swing): (DVec3, f64),
    (margin, level): (f64, f64),
    (during, least_step): (Range<f64>, f64),
) -> Option<Impact> {
    let mut here = gap_at(during.start);
    if here.distance - margin < -level {
        return Some(Impact { time: during.start, normal: here.normal });
    }
    // Surfaces that start level must sink in to count, or one that is leaving would be caught.
    let meet = if here.distance - margin <= level { margin - 2.0 * level } else { margin };
    let mut time = during.start;
    // Each step closes only part of the gap, so the loop must accept a small one as a meeting.
    while here.distance - meet > level / 4.0 {
        let closing = swing - delta.dot(here.normal);
        let safe = time + (here.distance - meet) / closing;
        if closing <= 0.0 || safe.is_nan() || safe > during.end {
            return None;
        }
        time = safe.max(time + least_step).min(during.end);
        here = gap_at(time);
    }
    Some(Impact { time, normal: here.normal })
}
