//! Questions about the world as it stands: overlaps, rays, sweeps and predicted flights.

use bytemuck::cast;
use glam::{Vec2, Vec3};
use reprise_geometry::{Bounds, Forces, Impact, Mover, Outline, Shape, TICKS_PER_SECOND, gap, sweep, tolerance};
use smallvec::SmallVec;
use wide::f32x4;

use crate::body::{Body, Piece, Space, margin};
use crate::character::{lands_on, skin, upward};
use crate::index::Index;
use crate::{Drawable, Form, Handle, KindId, Placement, Pose, Tick, World};

/// A flight is looked up in the index this many ticks at a time.
const TICKS_PER_LOOKUP: usize = 12;

/// Which entities a query considers.
#[derive(Clone, Debug)]
pub enum Filter {
    /// Every entity with a collider.
    Any,
    /// Those that are solid.
    Solids,
    /// Those of these kinds or their descendants.
    Families(SmallVec<[KindId; 4]>),
}

/// The first thing that a ray, a sweep or a flight meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// What it meets.
    pub entity: Handle,
    /// Where the moving shape's origin is then.
    pub pos: Vec3,
    /// Points toward the moving shape.
    pub normal: Vec3,
    /// For a flight, seconds from launch. Otherwise the share of the way.
    pub time: f64,
}

/// A flight to predict.
pub struct Throw<'a> {
    /// What flies. With no shape it is a point.
    pub form: &'a Form,
    /// How it starts.
    pub at: Placement,
    /// The x and y of its rotation.
    pub tilt: Vec2,
    /// How far to look.
    pub ticks: Tick,
    /// What ends it.
    pub stop: &'a Filter,
    /// The entity that flies, if it is one.
    pub ignore: Option<Handle>,
}

/// The entities that one query considers.
struct Search<'a> {
    index: &'a Index,
    space: Space<'a>,
    only_solids: bool,
    ignore: Option<Handle>,
}

impl Search<'_> {
    #[inline]
    fn admit(&self, body: &Body) -> Option<Body> {
        let wanted = Some(body.handle) != self.ignore && (!self.only_solids || self.space.form(body).solid);
        wanted.then(|| body.at_rest(self.space))
    }

    /// Improves on `first` with the pieces of `body` that `counts` accepts. Ties go to the lower id.
    #[inline]
    fn sweep_against(
        &self,
        mover: &Mover,
        (body, margin): (&Body, f64),
        first: &mut Option<(Impact, Handle)>,
        counts: impl Fn(&Piece, Impact) -> bool,
    ) {
        self.space.each_piece(body, mover, |piece| {
            if let Some(impact) = sweep(mover, &piece.mover, margin, 0.0..1.0)
                && first.is_none_or(|(best, id)| (impact.time, body.handle) < (best.time, id))
                && (impact.time > 0.0 || mover.delta.dot(impact.normal) < 0.0)
                && counts(&piece, impact)
            {
                *first = Some((impact, body.handle));
            }
        });
    }
}

fn hit(mover: &Mover, (impact, entity): (Impact, Handle)) -> Hit {
    let (pos, normal) = (mover.at(impact.time).as_vec3(), impact.normal.as_vec3());
    Hit { entity, pos, normal, time: impact.time }
}

/// A bit for each step of a path whose box meets `bounds`, which lie over x and the axis `across`.
#[inline]
fn steps_near(path: &[f32x4; TICKS_PER_LOOKUP + 1], bounds: Bounds, across: usize) -> u32 {
    let (mut low, mut high) = ([f32::NEG_INFINITY; 4], [f32::INFINITY; 4]);
    (low[0], low[across], high[0], high[across]) = (bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y);
    let sides = path
        .map(|pose| pose.simd_lt(f32x4::from(low)).to_bitmask() | pose.simd_gt(f32x4::from(high)).to_bitmask() << 4);
    (0..TICKS_PER_LOOKUP).map(|step| u32::from(sides[step] & sides[step + 1] == 0) << step).sum()
}

impl World {
    /// The kinds whose entities a filter may let through, in order.
    pub fn kinds_in(&self, filter: &Filter) -> SmallVec<[KindId; 16]> {
        match filter {
            Filter::Any => self.kinds.ids().collect(),
            Filter::Solids => {
                self.kinds.ids().filter(|kind| self.entities.members[kind.index()].may_be_solid).collect()
            }
            Filter::Families(named) => {
                let mut kinds: SmallVec<_> = named.iter().flat_map(|kind| self.kinds.family(*kind)).copied().collect();
                kinds.sort_unstable();
                kinds.dedup();
                kinds
            }
        }
    }

    fn search(&mut self, filter: &Filter, ignore: Option<Handle>) -> Search<'_> {
        let kinds = self.kinds_in(filter);
        let space = Space { entities: &self.entities, legs: &self.legs };
        let place = self.indexes.prepare_for_query(&kinds, space);
        Search { index: self.indexes.get(place), space, only_solids: matches!(filter, Filter::Solids), ignore }
    }

    /// The entities that overlap a shape or are level with it, by id.
    pub fn overlap(&mut self, shape: &Shape, pos: Vec3, rotation: Vec3, filter: &Filter) -> Vec<Handle> {
        let mover = Mover::between(shape, [pos; 2], [rotation; 2], self.is_3d());
        let search = self.search(filter, None);
        let mut found = Vec::new();
        search.index.near(&mover.bounds(), search.space, |body| {
            let Some(body) = search.admit(body) else { return };
            search.space.each_piece(&body, &mover, |piece| {
                if found.last() != Some(&body.handle) && gap(&mover, &piece.mover, 0.0).distance <= 0.0 {
                    found.push(body.handle);
                }
            });
        });
        found.sort_unstable();
        found
    }

    /// Visits each convex piece of a collider in an area, with its place and whether it is solid.
    pub fn each_shape_in(&mut self, area: &Bounds, mut visit: impl FnMut(&Shape, Drawable, bool)) {
        let Ok(frame) = Shape::new(&Outline::Box(area.size().extend(0.0))) else { return };
        let search = self.search(&Filter::Any, None);
        let frame = Mover::still(&frame, area.min.midpoint(area.max), 0.0);
        search.index.near(area, search.space, |body| {
            search.space.each_piece(body, &frame, |Piece { mover, .. }| {
                let pose = |time: f64| Pose {
                    pos: mover.at(time).as_vec3(),
                    angle: (mover.facing.to_angle() + mover.turn * time) as f32,
                };
                let drawable = Drawable { handle: body.handle, look: 0, before: pose(0.0), pose: pose(1.0) };
                visit(mover.shape, drawable, search.space.form(body).solid);
            });
        });
    }

    /// Whether an entity overlaps, or rests against, any other that the filter lets through.
    pub fn touching(&mut self, handle: Handle, filter: &Filter) -> bool {
        let search = self.search(filter, Some(handle));
        let Some(own) = Body::of(handle, search.space.entities).map(|body| body.at_rest(search.space)) else {
            return false;
        };
        let mut touching = false;
        search.index.near(&search.space.bounds(&own), search.space, |body| {
            touching = touching || search.admit(body).is_some_and(|body| search.space.in_contact(&own, &body, 0.0));
        });
        touching
    }

    /// The first surface that a mover meets. One that it is leaving does not count,
    /// nor, if the mover is a point, a shape that it starts inside.
    pub fn cast(&mut self, mover: &Mover, filter: &Filter, ignore: Option<Handle>) -> Option<Hit> {
        let search = self.search(filter, ignore);
        let mut first = None;
        let counts = |piece: &Piece, impact: Impact| {
            impact.time > 0.0
                || mover.shape.reach() > 0.0
                || gap(mover, &piece.mover, 0.0).distance > -tolerance(mover.from)
        };
        search.index.along(mover, 0.0, search.space, |body| {
            if let Some(body) = search.admit(body) {
                search.sweep_against(mover, (&body, 0.0), &mut first, counts);
            }
        });
        first.map(|first| hit(mover, first))
    }

    /// Fills `points` with where the throw is after each tick, ending at the impact if there is one.
    /// It takes the steps and makes the tests that [`Self::advance`] would.
    pub fn predict(&mut self, throw: &Throw, points: &mut Vec<Vec3>) -> Option<Hit> {
        let is_3d = self.is_3d();
        let search = self.search(throw.stop, throw.ignore);
        let point = Shape::point();
        let shape = throw.form.shape().unwrap_or(&point);
        let forces = Forces::new(throw.form.gravity, throw.form.drag);
        let mut pose: f32x4 = cast(throw.at.pose);
        let mut velocity: f32x4 = cast(throw.at.velocity);
        let (reach, across) = if is_3d { (shape.full_reach(), 2) } else { (shape.reach(), 1) };
        points.clear();
        while points.len() < throw.ticks as usize {
            let done = points.len();
            let count = TICKS_PER_LOOKUP.min(throw.ticks as usize - done);
            let mut path = [pose; TICKS_PER_LOOKUP + 1];
            let (mut low, mut high) = (pose, pose);
            for next in &mut path[1..] {
                pose += forces.step(&mut velocity);
                *next = pose;
                low = low.fast_min(pose);
                high = high.fast_max(pose);
            }
            let poses: [Pose; TICKS_PER_LOOKUP + 1] = path.map(cast);
            points.extend(poses[1..=count].iter().map(|pose| pose.pos));
            let [min, max] = [low, high].map(|corner| Vec2::new(corner.as_array()[0], corner.as_array()[across]));
            let room = Vec2::splat(reach + 2.0 * skin(max.max(-min).extend(0.0).as_dvec3()) as f32);
            // Each obstacle with a bit for each tick whose step comes near it.
            let mut near = SmallVec::<[(u32, u32); 8]>::new();
            let mut any = 0;
            search.index.items(&Bounds { min, max }.grown(room), |item| {
                let bounds = search.index.bounds[item as usize].grown(room);
                let steps = steps_near(&path, bounds, across) & ((1 << count) - 1);
                if steps != 0 {
                    near.push((item, steps));
                }
                any |= steps;
            });
            while any != 0 {
                let step = any.trailing_zeros() as usize;
                let tick = done + step;
                let ends = [poses[step], poses[step + 1]];
                let mover =
                    Mover::between(shape, ends.map(|it| it.pos), ends.map(|it| throw.tilt.extend(it.angle)), is_3d);
                let close = near.iter().filter(|(_, steps)| steps >> step & 1 == 1);
                let mut first = None;
                for body in close.filter_map(|(item, _)| search.admit(search.index.current(*item, search.space)?)) {
                    let margin = margin(throw.form, search.space.form(&body), mover.from);
                    search.sweep_against(&mover, (&body, margin), &mut first, |piece, impact| {
                        let passes_up =
                            piece.one_way && (throw.form.character || throw.form.rigid) && search.only_solids;
                        if !passes_up {
                            return true;
                        }
                        let up = upward(throw.form.gravity, is_3d);
                        lands_on(&mover, piece, impact, up, margin.max(tolerance(mover.from)))
                    });
                }
                any &= any - 1;
                if let Some(first) = first.map(|first| hit(&mover, first)) {
                    points.truncate(tick);
                    points.push(first.pos);
                    return Some(Hit { time: (tick as f64 + first.time) / f64::from(TICKS_PER_SECOND), ..first });
                }
            }
        }
        None
    }
}
