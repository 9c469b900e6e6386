//! One tick of rapier, in a world that is made for that tick alone. In 2D, bodies are prisms with z locked.
//!
//! Rapier's caches would be state that a save lacks. A new world, filled in an order that follows from ids, makes the
//! result depend only on what a save holds. [`Solver::warm_start`] makes up for the impulses that this forgets.

use glam::{DQuat, Quat, Vec3};
use rapier3d::prelude::*;
use reprise_geometry::{DT, Mover, orientation, rotation_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::contacts::Pair;
use crate::family::Frame;
use crate::rigid::{Flight, Obstacle, State, unit};
use crate::{Contact, Form, Handle};

/// With no impulses carried over from the last tick, a stack needs more of both than rapier's usual 4 and 1.
const SUBSTEPS: usize = 6;
const PASSES: usize = 4;

fn rapier_shape(shape: &reprise_geometry::Shape, unit: f32) -> SharedShape {
    let (least, depth) = (unit * 1e-3, shape.half_depth());
    let radius = shape.radius().max(least);
    match (shape.corners(), shape.half_size()) {
        (_, Some(half)) => SharedShape::cuboid(half.x.max(least), half.y.max(least), half.z.max(least)),
        ([_], _) if depth == 0.0 => SharedShape::ball(radius),
        ([from, to], _) if depth == 0.0 => SharedShape::capsule(from.extend(0.0), to.extend(0.0), radius),
        (corners @ ([_] | [_, _]), _) => {
            let half = corners[0].abs().extend(depth).max(Vec3::splat(least));
            SharedShape::cuboid(half.x, half.y, half.z)
        }
        (corners, _) => {
            let points: Vec<_> = corners.iter().flat_map(|it| [it.extend(depth), it.extend(-depth)]).collect();
            SharedShape::convex_hull(&points).unwrap_or_else(|| SharedShape::ball(radius))
        }
    }
}

/// A body turns about its position, whatever its shape.
fn mass_of(shape: &SharedShape, form: &Form) -> MassProperties {
    let mut properties = MassProperties { local_com: Vec3::ZERO, ..shape.mass_properties(1.0) };
    properties.set_mass(form.material.mass, true);
    properties
}

fn pose(frame: Frame) -> Pose {
    Pose::from_parts(frame.pos, orientation(frame.rotation).as_quat())
}

fn pose_at(mover: &Mover, time: f64) -> Pose {
    let (start, turn) = mover.turning();
    Pose::from_parts(mover.at(time).as_vec3(), (DQuat::from_scaled_axis(turn * time) * start).as_quat())
}

/// The change of angular velocity that an angular impulse makes.
pub(crate) fn turn_from(impulse: Vec3, form: &Form, frame: Frame, is_3d: bool) -> Vec3 {
    let Some(shape) = form.shape().filter(|_| impulse != Vec3::ZERO) else { return Vec3::ZERO };
    let inverse = mass_of(&rapier_shape(shape, unit(is_3d)), form).world_inv_inertia(&pose(frame).rotation);
    Some(inverse.mul_vec(impulse)).filter(|turn| turn.is_finite()).unwrap_or_default()
}

/// The pairs of a one-way piece and a body that is above it, by the numbers of their colliders.
#[derive(Default)]
struct OneWayFilter(FxHashSet<[u128; 2]>);

impl PhysicsHooks for OneWayFilter {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|collider| context.colliders[collider].user_data);
        (self.0.contains(&[a, b]) || self.0.contains(&[b, a])).then(SolverFlags::default)
    }
}

pub(crate) struct Solver {
    world: PhysicsWorld,
    is_3d: bool,
    /// By the number of each collider. The bodies come first.
    owners: Vec<(Handle, RigidBodyHandle)>,
    /// The number of each piece, by its entity, its place and the address of its shape.
    pieces: FxHashMap<(Handle, [u64; 3], usize), usize>,
    one_way_filter: OneWayFilter,
    /// Where each moving obstacle ends the tick.
    goals: Vec<(RigidBodyHandle, Pose)>,
}

impl Solver {
    pub fn new(is_3d: bool) -> Self {
        let mut world = PhysicsWorld::new();
        // Each body has its own gravity, which it gets as a force.
        world.gravity = Vec3::ZERO;
        let parameters = &mut world.integration_parameters;
        parameters.dt = DT;
        parameters.length_unit = unit(is_3d);
        parameters.num_solver_iterations = SUBSTEPS;
        parameters.num_internal_pgs_iterations = PASSES;
        parameters.num_internal_stabilization_iterations = PASSES;
        parameters.normalized_allowed_linear_error = 0.001;
        Self {
            world,
            is_3d,
            owners: Vec::new(),
            pieces: FxHashMap::default(),
            one_way_filter: OneWayFilter::default(),
            goals: Vec::new(),
        }
    }

    fn insert(
        &mut self,
        handle: Handle,
        body: RigidBodyBuilder,
        collider: ColliderBuilder,
        form: &Form,
    ) -> RigidBodyHandle {
        reprise_guard::check_deadline();
        let collider = collider.friction(form.material.friction).restitution(form.material.bounce);
        let collider =
            collider.restitution_combine_rule(CoefficientCombineRule::Max).user_data(self.owners.len() as u128);
        let (body, _) = self.world.insert(body, collider);
        self.owners.push((handle, body));
        body
    }

    pub fn add_body(&mut self, Flight { handle, start, .. }: &Flight, form: &Form) {
        let shape = rapier_shape(form.shape().expect("a tumbling body has a shape"), unit(self.is_3d));
        let flat = LockedAxes::TRANSLATION_LOCKED_Z | LockedAxes::ROTATION_LOCKED_X | LockedAxes::ROTATION_LOCKED_Y;
        let body = RigidBodyBuilder::dynamic()
            .pose(pose(start.frame))
            .linvel(start.vel)
            .angvel(start.angular_vel)
            .linear_damping(form.drag)
            .angular_damping(form.material.spin_drag)
            .locked_axes(if self.is_3d { LockedAxes::empty() } else { flat })
            .gyroscopic_forces_enabled(self.is_3d)
            .soft_ccd_prediction(start.vel.length() * DT)
            .allow_fast_rotation(true)
            .can_sleep(false);
        let collider = ColliderBuilder::new(shape.clone()).mass_properties(mass_of(&shape, form));
        let body = self.insert(*handle, body, collider, form);
        self.world.bodies[body].add_force(form.gravity * form.material.mass, true);
    }

    /// Adds something that is near the body of that number, unless it is there already.
    pub fn add_obstacle(&mut self, Obstacle { handle, form, piece, .. }: &Obstacle, body: usize) {
        let (mover, next) = (&piece.mover, self.owners.len());
        let key = (*handle, mover.from.to_array().map(f64::to_bits), std::ptr::from_ref(mover.shape).addr());
        let number = *self.pieces.entry(key).or_insert(next);
        if piece.one_way {
            self.one_way_filter.0.insert([number as u128, body as u128]);
        }
        if number == next {
            let [from, to] = [0.0, 1.0].map(|time| pose_at(mover, time));
            let sort = if from == to { RigidBodyType::Fixed } else { RigidBodyType::KinematicPositionBased };
            let hooks = if piece.one_way { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
            let collider = ColliderBuilder::new(rapier_shape(mover.shape, unit(self.is_3d))).active_hooks(hooks);
            let added = self.insert(*handle, RigidBodyBuilder::new(sort).pose(from), collider, form);
            if from != to {
                self.goals.push((added, to));
            }
        }
    }

    /// Lets the bodies of those numbers bear on each other for a tick, and puts them back. That leaves rapier the
    /// impulses to start from which it would have had from the last tick. Without them, a stack creeps.
    pub fn warm_start(&mut self, is_resting: impl Fn(usize) -> bool) {
        let bodies = self.owners.iter().map(|(_, handle)| (*handle, &self.world.bodies[*handle]));
        let starts = bodies
            .filter(|(_, it)| it.is_dynamic())
            .map(|(handle, it)| (handle, *it.position(), it.linvel(), it.angvel()));
        let starts: Vec<_> = starts.collect();
        for (number, (handle, ..)) in starts.iter().enumerate() {
            self.world.bodies[*handle].set_enabled(is_resting(number));
        }
        self.world.step_with_events(&self.one_way_filter, &());
        for (handle, pose, vel, angular_vel) in starts {
            let body = &mut self.world.bodies[handle];
            body.set_enabled(true);
            body.set_position(pose, true);
            body.set_linvel(vel, true);
            body.set_angvel(angular_vel, true);
        }
    }

    /// Plays the tick.
    pub fn step(&mut self) {
        for (body, goal) in &self.goals {
            self.world.bodies[*body].set_next_kinematic_position(*goal);
        }
        self.world.step_with_events(&self.one_way_filter, &());
    }

    /// Tells of each pair that has pushed on each other.
    pub fn each_contact(&self, mut pressed: impl FnMut(Pair, Contact)) {
        for pair in self.world.contact_pairs() {
            let (impulse, normal) = pair.max_impulse();
            let owners =
                [pair.collider1, pair.collider2].map(|it| self.owners[self.world.colliders[it].user_data as usize]);
            let places = owners.map(|(_, body)| self.world.bodies[body].translation());
            if impulse > 0.0 && places.iter().all(|place| place.is_finite()) && normal.is_finite() {
                pressed(owners.map(|(handle, _)| handle), Contact { time: 1.0, places, normal: -normal });
            }
        }
    }

    /// Where the body of that number has got to.
    pub fn result(&self, body: usize, start: State) -> State {
        let body = &self.world.bodies[self.owners[body].1];
        let (pos, vel, angular_vel) = (body.translation(), body.linvel(), body.angvel());
        if self.is_3d {
            return State { frame: Frame { pos, rotation: rotation_of(body.rotation().as_dquat()) }, vel, angular_vel };
        }
        let turn: Quat = *body.rotation() * pose(start.frame).rotation.inverse();
        // A turn by `a` about z has `z / w = tan(a / 2)`. Adding only the tick's turn keeps the angle from wrapping.
        let rotation = start.frame.rotation + Vec3::Z * 2.0 * libm::atanf(turn.z / turn.w);
        State { frame: Frame { pos: pos.with_z(start.frame.pos.z), rotation }, vel: vel.with_z(0.0), angular_vel }
    }
}
