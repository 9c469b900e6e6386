//! Characters: bodies that stop at solids, slide along them, walk slopes and ride what they stand on.
//!
//! A character moves as its shape shrunk by a thin skin, and is kept one skin away from every solid. Its true surface
//! therefore rests exactly on the ground, while the corner of the next tile passes under the part that collides.
//!
//! The sweeps stop at half a skin, an overlap counts from three quarters, and each push restores a whole one. A resting
//! character is thus clear of both tests, and rounding its position to `f32` cannot set either off.

use std::ops::Range;

use glam::{DVec3, Vec3};
use reprise_geometry::{DT, Forces, Gap, Impact, Mover, gap, sweep, tolerance};

use crate::body::{Body, Piece, Space};
use crate::index::Index;
use crate::{Filter, Handle, Pose, Velocity, World};

/// The cosine of the steepest slope that can be stood on, 50°.
pub(crate) const WALKABLE: f64 = 0.642;
/// How far ground of that slope drops for each unit walked: its tangent, rounded up.
const STEEPEST_DROP: f64 = 1.2;
const MAX_DEFLECTIONS: usize = 8;

/// What a character stands on, and the way that it came.
#[derive(Clone, Default)]
pub(crate) struct CharacterState {
    pub grounded: bool,
    pub ground: Option<Handle>,
    /// Its path in the last motion, as a range of the world's legs.
    pub legs: Range<u32>,
}

/// A straight stretch of a character's motion. `from` is where it would have been at time 0.
#[derive(Clone)]
pub(crate) struct Leg {
    pub from: DVec3,
    pub delta: DVec3,
    pub during: Range<f64>,
}

/// Ten times the tolerance, so that even a quarter of it is well above the rounding of a position.
#[inline]
pub(crate) fn skin(place: DVec3) -> f64 {
    10.0 * tolerance(place)
}

/// Against gravity; with none, toward the top of the screen.
pub(crate) fn upward(gravity: Vec3, is_3d: bool) -> DVec3 {
    (-gravity.as_dvec3()).normalize_or(if is_3d { DVec3::Y } else { DVec3::NEG_Y })
}

/// Whether a one-way solid stops a mover that meets it so: only from above, and never one that is already inside.
pub(crate) fn lands_on(mover: &Mover, piece: &Piece, impact: Impact, up: DVec3, depth: f64) -> bool {
    impact.normal.dot(up) >= WALKABLE && gap(mover, &piece.mover, impact.time).distance > -depth
}

/// A surface that a character ran into.
#[derive(Clone, Copy)]
struct Surface {
    solid: Handle,
    time: f64,
    gap: Gap,
    /// The surface's own travel in the tick.
    delta: DVec3,
}

/// One character among the solids.
struct CharacterMover<'a> {
    solids: &'a Index,
    space: Space<'a>,
    own: Handle,
    /// The shrunk shape, as it is turned.
    core: Mover<'a>,
    skin: f64,
    up: DVec3,
    has_gravity: bool,
}

/// Where a move has got to.
struct MoveState {
    pos: DVec3,
    vel: DVec3,
    ground: Option<Handle>,
    legs: Vec<Leg>,
}

impl<'a> CharacterMover<'a> {
    fn at(&self, from: DVec3, delta: DVec3) -> Mover<'a> {
        Mover { from, delta, ..self.core }
    }

    /// With `frozen`, the solids are at rest where they are at that time.
    fn each_piece(&self, mover: &Mover, frozen: Option<f64>, mut visit: impl FnMut(Handle, Piece<'a>)) {
        self.solids.along(mover, 2.0 * self.skin, self.space, |body: &Body| {
            if body.handle != self.own && self.space.form(body).solid {
                let shift = frozen.map_or(*mover, |time| Mover {
                    from: mover.from - body.delta() * time,
                    delta: mover.delta + body.delta(),
                    ..*mover
                });
                self.space.each_piece(body, &shift, |piece| {
                    let mover = frozen.map_or(piece.mover, |time| piece.mover.frozen(time));
                    visit(body.handle, Piece { mover, ..piece });
                });
            }
        });
    }

    /// The first surface that stops a mover. Ties go to the lower id, so the order of the index does not matter.
    fn first_surface(&self, mover: &Mover, from_time: f64, frozen: Option<f64>) -> Option<Surface> {
        let mut first: Option<Surface> = None;
        self.each_piece(mover, frozen, |solid, piece| {
            let Some(impact) = sweep(mover, &piece.mover, self.skin / 2.0, from_time..1.0) else { return };
            let delta = piece.mover.surface_delta(mover.at(impact.time), impact.time);
            let leaving = (mover.delta - delta).dot(impact.normal) > -1e-9 && impact.time == from_time;
            let later = first.is_some_and(|first| (first.time, first.solid) <= (impact.time, solid));
            if !(leaving || later || (piece.one_way && !lands_on(mover, &piece, impact, self.up, 0.0))) {
                let gap = Gap { normal: impact.normal, ..gap(mover, &piece.mover, impact.time) };
                first = Some(Surface { solid, time: impact.time, gap, delta });
            }
        });
        first
    }

    fn is_ground(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= WALKABLE
    }

    /// The push that restores a full skin. Ground pushes straight up, so that nothing creeps down a slope.
    fn push_out(&self, gap: Gap) -> DVec3 {
        let upright = self.has_gravity && self.is_ground(gap.normal);
        (self.skin - gap.distance) * if upright { self.up / gap.normal.dot(self.up) } else { gap.normal }
    }

    fn deepest_overlap(&self, pos: DVec3, time: f64) -> Option<Gap> {
        let mover = self.at(pos, DVec3::ZERO);
        let mut deepest: Option<(Gap, Handle)> = None;
        self.each_piece(&mover, Some(time), |solid, piece| {
            let gap = gap(&mover, &piece.mover, 0.0);
            let holds = !piece.one_way || (gap.distance > 0.0 && self.is_ground(gap.normal));
            let deeper = deepest.is_none_or(|(other, id)| (gap.distance, solid) < (other.distance, id));
            if gap.distance < self.skin * 0.75 && holds && deeper {
                deepest = Some((gap, solid));
            }
        });
        deepest.map(|(gap, _)| gap)
    }

    /// Whether the way from one place to another crosses no solid but those that it starts in.
    fn can_escape(&self, from: DVec3, to: DVec3, time: f64) -> bool {
        let mover = self.at(from, to - from);
        let mut clear = true;
        self.each_piece(&mover, Some(time), |_, piece| {
            let outside = !piece.one_way && gap(&mover, &piece.mover, 0.0).distance > 0.0;
            if outside && sweep(&mover, &piece.mover, 0.0, 0.0..1.0).is_some() {
                clear = false;
            }
        });
        clear
    }

    /// The nearest free place, for a character that was spawned, teleported or turned into a solid.
    fn depenetrate(&self, start: DVec3, time: f64) -> DVec3 {
        let is_free = |pos: DVec3| self.deepest_overlap(pos, time).is_none();
        let mut pos = start;
        for _ in 0..4 {
            match self.deepest_overlap(pos, time) {
                Some(gap) => pos += self.push_out(gap),
                None if pos == start || self.can_escape(start, pos, time) => return pos,
                None => break,
            }
        }
        // Inside a floor of tiles, each tile only pushes it into the next.
        let step = f64::from(self.core.shape.reach()).max(1.0) / 4.0;
        let side = DVec3::Z.cross(self.up).normalize_or(DVec3::X);
        let ways = [self.up, side, -side, -self.up, side.cross(self.up), self.up.cross(side)];
        let ways = &ways[..if self.space.entities.is_3d { 6 } else { 4 }];
        let mut places = (1..=16).flat_map(|steps| ways.iter().map(move |way| start + *way * step * f64::from(steps)));
        places.find(|place| is_free(*place) && self.can_escape(start, *place, time)).unwrap_or(start)
    }

    /// Spends the tick's travel in straight legs, turning aside at each surface.
    ///
    /// Each leg is swept on the tick's own clock, from where the last one stopped, so a moving solid is met where it is
    /// at that time. If the deflections run out, the character stays put instead of going on unswept.
    fn move_and_slide(&self, state: &mut MoveState, mut delta: DVec3, was_grounded: bool) {
        let mut time = 0.0;
        // The normal and the travel of the last surface that it met.
        let mut last: Option<(DVec3, DVec3)> = None;
        for _ in 0..MAX_DEFLECTIONS {
            let mover = self.at(state.pos - delta * time, delta);
            let surface = self.first_surface(&mover, time, None);
            let until = surface.map_or(1.0, |surface| surface.time);
            state.legs.push(Leg { from: mover.from, delta, during: time..until });
            state.pos = mover.at(until);
            time = until;
            let Some(surface) = surface else { return };
            state.pos += self.push_out(Gap { distance: surface.gap.distance.max(0.0), ..surface.gap });
            let normal = surface.gap.normal;
            // The direction in which the travel gives way. On ground it is up, so a slope keeps the sideways speed.
            let mut yielding = normal;
            if self.is_ground(normal) {
                state.ground = Some(surface.solid);
                if self.has_gravity {
                    yielding = self.up;
                }
            } else if self.has_gravity && (was_grounded || state.ground.is_some()) && normal.dot(self.up) > 1e-6 {
                // To someone walking, a slope too steep to stand on is a wall and no ramp.
                let level = (normal - self.up * normal.dot(self.up)).normalize();
                if delta.dot(self.up) <= 0.0 || state.vel.dot(self.up) <= 0.0 {
                    yielding = level;
                }
            }
            // Just enough along `yielding` that it no longer closes on the surface: `(delta - surface.delta) · normal`
            // becomes 0 if it was negative.
            delta -= yielding * ((delta - surface.delta).dot(normal).min(0.0) / yielding.dot(normal));
            state.vel -= yielding * state.vel.dot(yielding).min(0.0);
            if let Some((other, other_delta)) = last.filter(|(other, moves)| (delta - *moves).dot(*other) < -1e-9) {
                // Wedged between two surfaces: the only travel left is that which both allow.
                let crease = normal.cross(other);
                if crease.length() < 1e-6 {
                    delta -= normal * delta.dot(normal);
                } else {
                    // `crease × normal` is square to `normal`, and its dot with `other` is `crease²`; the second term
                    // is the reverse. So the result keeps pace with each surface along that surface's own normal.
                    let pushed =
                        crease.cross(normal) * other_delta.dot(other) + other.cross(crease) * surface.delta.dot(normal);
                    delta = pushed / crease.length_squared() + delta.project_onto(crease);
                    if state.vel.dot(other) < 0.0 {
                        // A crease that climbs must not throw a walker into the air.
                        let (along, rise) = (state.vel.project_onto(crease), state.vel.dot(self.up).max(0.0));
                        state.vel = along - self.up * (along.dot(self.up) - rise).max(0.0);
                    }
                    if normal.dot(self.up) > 1e-9 && other.dot(self.up) > 1e-9 {
                        state.ground = Some(surface.solid);
                    }
                }
            }
            last = Some((normal, surface.delta));
        }
        state.legs.push(Leg { from: state.pos, delta: DVec3::ZERO, during: time..1.0 });
    }

    /// Keeps a walker on ground that falls away under it, and finds out whether there is any.
    ///
    /// The probe reaches as far as the steepest walkable slope can have dropped, so it follows a slope down but lets
    /// the walker fall from any higher ledge.
    fn snap_to_ground(&self, state: &mut MoveState, walked: f64) {
        let probe = self.at(state.pos, -self.up * (walked * STEEPEST_DROP + 2.0 * self.skin));
        match self.first_surface(&probe, 0.0, Some(1.0)) {
            Some(surface) if self.is_ground(surface.gap.normal) => {
                state.pos = probe.at(surface.time) + self.push_out(surface.gap);
                state.vel -= self.up * state.vel.dot(self.up);
                state.ground = Some(surface.solid);
            }
            Some(_) => {}
            None => state.ground = None,
        }
    }
}

impl World {
    pub(crate) fn move_character(&mut self, handle: Handle) {
        let (&pose, &velocity, forces, character) =
            self.entities.parts::<(&Pose, &Velocity, Option<&Forces>, &CharacterState)>(handle);
        let forces = forces.copied().unwrap_or(Forces::NONE);
        let character = character.clone();
        let nudge = self.nudges.get(&handle).copied().unwrap_or_default();
        let free = Pose { pos: pose.pos + forces.travel(velocity.vel) + nudge, angle: pose.angle + velocity.spin * DT };
        let vel = forces.accelerate(velocity.vel);
        let (start, end) = (pose.pos.as_dvec3(), free.pos.as_dvec3());
        let mut state = MoveState { pos: end, vel: vel.as_dvec3(), ground: None, legs: Vec::new() };
        let skin = skin(start);
        let core = self.form(handle).shape().filter(|_| end.is_finite()).map(|shape| shape.inset(skin as f32));
        if let Some(core) = core {
            let kinds = self.kinds_in(&Filter::Solids);
            let space = Space { entities: &self.entities, legs: &self.legs };
            let solids = self.indexes.prepare(&kinds, space, false);
            let up = upward(forces.gravity, self.entities.is_3d);
            let has_gravity = forces.gravity != Vec3::ZERO;
            let rotation = self.entities.tilt(handle).now.extend(free.angle);
            let core = Mover::between(&core, [pose.pos, free.pos], [rotation; 2], self.entities.is_3d);
            let mover =
                CharacterMover { solids: self.indexes.get(solids), space, own: handle, core, skin, up, has_gravity };
            let ground = character.ground.filter(|ground| space.entities.alive(*ground));
            let ridden =
                ground.and_then(|ground| Body::of(ground, space.entities)).map(|body| space.carry(&body, start));
            let own = end - start;
            state.pos = mover.depenetrate(start, 0.0);
            mover.move_and_slide(&mut state, own + ridden.unwrap_or_default(), character.grounded);
            let rising = own.dot(up) > 0.0 || state.vel.dot(up) > 0.0;
            if has_gravity && !rising && (character.grounded || state.ground.is_some()) {
                mover.snap_to_ground(&mut state, own.cross(up).length());
            }
        }
        let first_leg = self.legs.len() as u32;
        self.legs.append(&mut state.legs);
        let (pose, velocity, character) =
            self.entities.parts::<(&mut Pose, &mut Velocity, &mut CharacterState)>(handle);
        *pose = Pose { pos: state.pos.as_vec3(), ..free };
        velocity.vel = state.vel.as_vec3();
        *character = CharacterState {
            grounded: state.ground.is_some(),
            ground: state.ground,
            legs: first_leg..self.legs.len() as u32,
        };
        self.entities.note_change(handle);
    }
}
