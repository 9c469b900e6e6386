//! Rigid motion. A body in the air flies like any other entity, and stops where it lands; those in contact go to
//! the solver. Nothing is kept from one tick to the next but poses and velocities, which is all that a save holds.
//!
//! Every body first takes its whole free flight, so that the index holds the paths and two moving bodies are swept
//! against each other. One that lands stops at the impact but keeps its velocity. The next tick finds it in contact,
//! and the solver then works out the rebound.

use glam::{DVec3, Vec2, Vec3};
use reprise_geometry::{DT, Forces, Impact, Mover, Shape, gap, sweep, tolerance};
use smallvec::SmallVec;

use crate::body::{Body, Piece, Space};
use crate::character::{WALKABLE, upward};
use crate::family::Frame;
use crate::index::Index;
use crate::solver::{self, Solver};
use crate::tilt::turned_by;
use crate::{Contact, Filter, Form, Handle, KindId, World, WorldError};

const MAX_PAIRS: usize = 200_000;
/// The solver is done with so many, each counted from both sides, well within the limit on time.
const FEW_PAIRS: usize = 10_000;
/// A body slower than this share of a tick's gravity stays exactly where it is.
const AT_REST: f32 = 0.02;

/// Marks a rigid body that is not kinematic.
pub(crate) struct Tumbling;

/// Where a rigid body is and how it moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    pub frame: Frame,
    pub vel: Vec3,
    pub angular_vel: Vec3,
}

/// One body's tick.
pub(crate) struct Flight {
    pub handle: Handle,
    pub start: State,
    end: State,
    nudge: Vec3,
}

/// Something near a body.
pub(crate) struct Obstacle<'a> {
    pub handle: Handle,
    pub form: &'a Form,
    pub piece: Piece<'a>,
    /// Its place among the flights, if it tumbles too.
    pub flight: Option<usize>,
}

/// A body on its free path, and what is near that.
struct SweptBody<'a> {
    form: &'a Form,
    mover: Mover<'a>,
    obstacles: Vec<Obstacle<'a>>,
    is_in_contact: bool,
    /// The first impact, and its place among the obstacles.
    landing: Option<(Impact, usize)>,
}

/// The length that the solver's tolerances are shares of: a metre, or about as much of a 2D game.
pub(crate) fn unit(is_3d: bool) -> f32 {
    if is_3d { 1.0 } else { 50.0 }
}

impl<'a> SweptBody<'a> {
    /// Gathers the obstacles near a body's path, by id. `handles` are those of all tumbling bodies, in order.
    fn new(handle: Handle, handles: &[Handle], index: &Index, space: Space<'a>, slack: f64) -> Self {
        let is_3d = space.entities.is_3d;
        let body = Body::of(handle, space.entities).expect("a tumbling body has a shape");
        let form = space.form(&body);
        let mover = space.mover(&body, form.shape().expect("a tumbling body has a shape"));
        // A rebound may take it as far in any direction.
        let room = (mover.delta.length().min(f64::from(unit(is_3d)) * 8.0) + 3.0 * slack) as f32;
        let mut near = SmallVec::<[&Body; 8]>::new();
        index.near(&mover.bounds().grown(Vec2::splat(room)), space, |other| {
            let other_form = space.form(other);
            if other.handle != handle && (other_form.solid || other_form.rigid) {
                near.push(other);
            }
        });
        near.sort_unstable_by_key(|other| other.handle);
        let up = upward(form.gravity, is_3d);
        let mut obstacles = Vec::new();
        for other in near {
            let flight = handles.binary_search(&other.handle).ok();
            space.each_piece_within(other, &mover, room, |piece| {
                let apart = mover.from.distance(piece.mover.from) - (mover.delta - piece.mover.delta).length();
                let is_near = apart <= f64::from(mover.shape.full_reach() + piece.mover.shape.full_reach() + room);
                let is_above =
                    |gap: reprise_geometry::Gap| gap.normal.dot(up) >= WALKABLE && gap.distance > -4.0 * slack;
                if is_near && (!piece.one_way || is_above(gap(&mover, &piece.mover, 0.0))) {
                    obstacles.push(Obstacle { handle: other.handle, form: space.form(other), piece, flight });
                }
            });
        }
        Self { form, mover, obstacles, is_in_contact: false, landing: None }
    }

    /// Whether it goes to the solver. One that meets a body which the solver is moving must be solved with it, or the
    /// blow would be lost.
    fn needs_solver(&self, all: &[Self], slack: f64) -> bool {
        let other = self.landing.and_then(|(_, place)| Some(&all[self.obstacles[place].flight?]));
        self.is_in_contact || other.is_some_and(|it| it.is_in_contact && it.mover.delta.length() > slack)
    }

    /// Finds out whether it is in contact, and if not, where it lands.
    ///
    /// Within `slack` of an obstacle it is in contact, unless it is leaving. One that is still apart and closes by more
    /// than `slack` in the tick is swept instead, so that it lands on the surface itself.
    fn classify(&mut self, slack: f64) {
        for (place, Obstacle { piece: Piece { mover: other, .. }, .. }) in self.obstacles.iter().enumerate() {
            reprise_guard::check_deadline();
            let start = gap(&self.mover, other, 0.0);
            let closing = (other.delta - self.mover.delta).dot(start.normal);
            let is_falling_in = start.distance > tolerance(self.mover.from) / 2.0 && closing > slack;
            if start.distance > slack || is_falling_in {
                if let Some(impact) = sweep(&self.mover, other, 0.0, 0.0..1.0)
                    && self.landing.is_none_or(|(first, _)| impact.time < first.time)
                {
                    self.landing = Some((impact, place));
                }
            } else if closing > 0.0 || gap(&self.mover, other, 1.0).distance <= slack {
                self.is_in_contact = true;
                return;
            }
        }
    }
}

impl Flight {
    /// Ends the tick at an impact. What it lands on carries it for the rest.
    fn land(&mut self, mover: &Mover, impact: Impact, on: &Obstacle, is_3d: bool) -> Contact {
        let (time, other) = (impact.time, &on.piece.mover);
        let carried = if on.flight.is_some() { DVec3::ZERO } else { other.delta * (1.0 - time) };
        let turn = self.start.angular_vel.as_dvec3() * f64::from(DT) * time;
        let rotation = turned_by(self.start.frame.rotation, turn, is_3d);
        self.end.frame = Frame { pos: (mover.at(time) + carried).as_vec3(), rotation };
        self.end.vel = self.start.vel.lerp(self.end.vel, time as f32);
        Contact { time, places: [mover.at(time).as_vec3(), other.at(time).as_vec3()], normal: impact.normal.as_vec3() }
    }

    /// Takes the solver's result, less the jitter of a body at rest.
    /// A result that is not finite is dropped in the same way, so that it never reaches the world.
    fn settle(&mut self, end: State, form: &Form) {
        let start = self.start;
        let reach = form.shape().map_or(0.0, Shape::reach);
        let limit = form.gravity.length() * DT * AT_REST;
        let is_slow = |state: State| state.vel.length() + state.angular_vel.length() * reach < limit;
        let rests = is_slow(start) && is_slow(end) && start.frame.pos.distance(end.frame.pos) < limit * DT * 4.0;
        let is_sound = [end.frame.pos, end.frame.rotation, end.vel, end.angular_vel].iter().all(|it| it.is_finite());
        self.end = if is_sound && !rests { end } else { State { frame: start.frame, ..State::default() } };
        self.end.frame.pos += self.nudge;
    }
}

impl World {
    fn state(&mut self, handle: Handle) -> State {
        State { frame: self.frame(handle), vel: self.velocity(handle).vel, angular_vel: self.angular_vel(handle) }
    }

    /// Changes a body's velocities at once, by an impulse at a point (by default its centre) and an angular one.
    pub fn strike(&mut self, handle: Handle, impulse: Vec3, at: Option<Vec3>, angular: Vec3) {
        let (state, is_3d) = (self.state(handle), self.is_3d());
        let angular = angular + at.map_or(Vec3::ZERO, |at| (at - state.frame.pos).cross(impulse));
        let form = self.form(handle);
        let mass = form.material.mass;
        let turn = solver::turn_from(angular, form, state.frame, is_3d);
        let limit = Vec3::splat(reprise_geometry::MAX_MAGNITUDE);
        self.velocity(handle).vel = (state.vel + impulse / mass).clamp(-limit, limit);
        self.set_angular_vel(handle, (state.angular_vel + turn).clamp(-limit, limit));
    }

    /// Moves a body as if nothing were in its way.
    fn fly(&mut self, handle: Handle) -> Flight {
        let start = self.state(handle);
        let nudge = self.nudges.get(&handle).copied().unwrap_or_default();
        let forces = self.entities.parts::<Option<&Forces>>(handle).copied().unwrap_or(Forces::NONE);
        let rotation = turned_by(start.frame.rotation, (start.angular_vel * DT).as_dvec3(), self.is_3d());
        let end = State {
            frame: Frame { pos: start.frame.pos + forces.travel(start.vel) + nudge, rotation },
            vel: forces.accelerate(start.vel),
            angular_vel: start.angular_vel * libm::expf(-self.form(handle).material.spin_drag * DT),
        };
        self.move_to(handle, end.frame);
        Flight { handle, start, end, nudge }
    }

    pub(crate) fn move_rigid_bodies(&mut self) -> Result<(), WorldError> {
        let handles = self.entities.roots_with::<Tumbling>();
        if handles.is_empty() {
            return Ok(());
        }
        let mut flights: Vec<Flight> = handles.iter().map(|handle| self.fly(*handle)).collect();
        let solved = self.collide(&handles, &mut flights)?;
        let (point, is_3d) = (Shape::point(), self.is_3d());
        // The solver knows only what was near a body's own path, and a hard knock can send it further.
        for place in solved {
            let Flight { handle, start, end, .. } = &mut flights[place];
            let (from, to) = (start.frame.pos, end.frame.pos);
            if from.distance(to) > start.vel.length() * DT + 0.02 * unit(is_3d) {
                let path = Mover::between(&point, [from, to], [Vec3::ZERO; 2], is_3d);
                let wall = self.cast(&path, &Filter::Solids, Some(*handle)).map(|hit| self.form(hit.entity));
                if wall.is_some_and(|wall| !wall.tumbles() && !wall.one_way) {
                    end.frame.pos = from;
                }
            }
        }
        for Flight { handle, end, .. } in flights {
            self.move_to(handle, end.frame);
            self.velocity(handle).vel = end.vel;
            self.set_angular_vel(handle, end.angular_vel);
        }
        Ok(())
    }

    /// Corrects the flights for what they meet. Returns the places of those that the solver moved.
    fn collide(&mut self, handles: &[Handle], flights: &mut [Flight]) -> Result<Vec<usize>, WorldError> {
        let space = Space { entities: &self.entities, legs: &self.legs };
        let is_3d = self.entities.is_3d;
        let members = |kind: &KindId| &space.entities.members[kind.index()];
        let kinds: Vec<_> =
            self.kinds.ids().filter(|it| members(it).may_be_solid || members(it).may_be_rigid).collect();
        let index = self.indexes.prepare(&kinds, space, true);
        let index = self.indexes.get(index);
        let slack = f64::from(unit(is_3d)) * 0.01;

        let mut swept_bodies = Vec::new();
        let mut pairs = 0;
        for &handle in handles {
            let swept = SweptBody::new(handle, handles, index, space, slack);
            pairs += swept.obstacles.len();
            if pairs > 2 * MAX_PAIRS {
                return Err(WorldError::TooManyRigidPairs);
            }
            swept_bodies.push(swept);
        }
        for swept in &mut swept_bodies {
            swept.classify(slack);
        }
        let (solved, airborne): (Vec<usize>, Vec<usize>) =
            (0..swept_bodies.len()).partition(|place| swept_bodies[*place].needs_solver(&swept_bodies, slack));

        for place in airborne {
            let swept = &swept_bodies[place];
            if let Some((impact, obstacle)) = swept.landing {
                let on = &swept.obstacles[obstacle];
                let contact = flights[place].land(&swept.mover, impact, on, is_3d);
                self.contacts.press([handles[place], on.handle], contact);
            }
        }
        if solved.is_empty() {
            return Ok(solved);
        }

        let solver = run_solver(&solved, flights, &swept_bodies, pairs, is_3d);
        solver.each_contact(|pair, contact| self.contacts.press(pair, contact));
        for (body, &place) in solved.iter().enumerate() {
            let end = solver.result(body, flights[place].start);
            flights[place].settle(end, swept_bodies[place].form);
        }
        Ok(solved)
    }
}

/// Plays the tick for the bodies at the places `solved`. The solver numbers them in that order.
fn run_solver(solved: &[usize], flights: &[Flight], swept_bodies: &[SweptBody], pairs: usize, is_3d: bool) -> Solver {
    let mut solver = Solver::new(is_3d);
    for &place in solved {
        solver.add_body(&flights[place], swept_bodies[place].form);
    }
    for (body, &place) in solved.iter().enumerate() {
        for obstacle in &swept_bodies[place].obstacles {
            if obstacle.flight.is_none() {
                solver.add_obstacle(obstacle, body);
            }
        }
    }
    let is_resting = |place: usize| flights[place].start.vel.length() < swept_bodies[place].form.gravity.length() * DT;
    let is_stacked = |place: &usize| {
        is_resting(*place) && swept_bodies[*place].obstacles.iter().filter_map(|it| it.flight).any(is_resting)
    };
    // A warm start costs a second step, so it is taken only where one resting body is near another.
    let needs_warm_start = solved.iter().any(is_stacked);
    let resting: Vec<bool> = solved.iter().copied().map(is_resting).collect();
    let solve = move || {
        if needs_warm_start {
            solver.warm_start(|body| resting[body]);
        }
        solver.step();
        solver
    };
    if pairs > FEW_PAIRS { reprise_guard::abandon_if_late(solve) } else { solve() }
}
