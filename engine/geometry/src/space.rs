//! The pair tests in 3D. A core is a point, a segment or a prism, so the direction that parts two of them best is
//! one of a short list: a face's normal, the cross of two edges, or the line between the nearest two edges.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3, Vec2, Vec3Swizzles};
use smallvec::SmallVec;

use crate::mover::advance;
use crate::{Bounds, Gap, Impact, Mover, Shape, tolerance};

/// The shortest step for shapes that turn, as a share of the tick. It caps the steps in one sweep.
const LEAST_STEP: f64 = 1.0 / 2048.0;
/// Surfaces this near have met.
const MET: f64 = 1e-9;
/// An overlap this shallow is only a rest.
const LEVEL: f64 = 1e-3;
const MAX_STEPS: usize = 64;

type Points = SmallVec<[DVec3; 8]>;

/// A shape's core, turned but still around the origin.
struct Core {
    /// One face's corners and then, for a prism, the other's.
    corners: Points,
    ring: usize,
    axes: DMat3,
}

impl Core {
    fn new(shape: &Shape, orientation: DQuat) -> Self {
        let (axes, depth) = (DMat3::from_quat(orientation), f64::from(shape.half_depth()));
        let faces = [depth, -depth].into_iter().take(1 + usize::from(depth > 0.0));
        let corners = faces.flat_map(|z| shape.corners().iter().map(move |it| axes * it.as_dvec2().extend(z)));
        Self { corners: corners.collect(), ring: shape.corners().len(), axes }
    }

    fn is_prism(&self) -> bool {
        self.corners.len() > self.ring
    }

    fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let sides = if self.ring == 2 { 1 } else { self.ring };
        let faces = self.corners.chunks(self.ring);
        let around = faces.flat_map(move |face| (0..sides).map(move |i| [face[i], face[(i + 1) % self.ring]]));
        around.chain(self.corners.iter().zip(&self.corners[self.ring..]).map(|(front, back)| [*front, *back]))
    }

    /// The directions of its edges, less those that repeat.
    fn edge_directions(&self) -> Points {
        let mut ways = Points::new();
        if self.is_prism() {
            ways.push(self.axes.z_axis);
        }
        for way in self.edges().take(self.ring).filter_map(|[from, to]| (to - from).try_normalize()) {
            if ways.iter().all(|known| known.cross(way).length_squared() > 1e-14) {
                ways.push(way);
            }
        }
        ways
    }

    /// The corner that lies furthest along a direction.
    fn support(&self, way: DVec3) -> DVec3 {
        self.corners.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default()
    }

    /// Whether it has a volume, and a point lies in that or on its surface.
    fn holds(&self, point: DVec3) -> bool {
        let (axis, face) = (self.axes.z_axis, &self.corners[..self.ring]);
        let is_inside = |i: usize| (face[(i + 1) % self.ring] - face[i]).cross(point - face[i]).dot(axis) >= -MET;
        self.is_prism()
            && self.ring > 2
            && point.dot(axis).abs() <= face[0].dot(axis) + MET
            && (0..self.ring).all(is_inside)
    }

    /// The least and the greatest extent along a direction.
    fn project(&self, way: DVec3) -> (f64, f64) {
        let along = self.corners.iter().map(|corner| corner.dot(way));
        along.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)))
    }
}

/// The shortest step from a point of the second segment to one of the first.
fn shortest([a, a_end]: [DVec3; 2], [b, b_end]: [DVec3; 2]) -> DVec3 {
    let (u, v, w) = (a_end - a, b_end - b, a - b);
    let (uu, uv, vv, uw, vw) = (u.dot(u), u.dot(v), v.dot(v), u.dot(w), v.dot(w));
    let share = |part: f64, whole: f64| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let skew = uu * vv - uv * uv;
    let on_a = if skew > 1e-12 * uu * vv { share(uv * vw - vv * uw, skew) } else { 0.0 };
    let on_b = share(uv * on_a + vw, vv);
    w + u * share(uv * on_b - uw, uu) - v * on_b
}

/// The gap between two cores, the first of them at `offset` from the second.
///
/// This is the separating axis test. The gap between the two projections on any direction is at most the true gap, and
/// equals it on the best one. So a wrong candidate does no harm, and the greatest gap is the answer.
fn separation(a: &Core, b: &Core, offset: DVec3) -> Gap {
    let improve = |best: Gap, way: DVec3| {
        let Some(way) = Some(way).filter(|way| way.length_squared() > 1e-20).map(DVec3::normalize) else { return best };
        let (a_low, a_high) = a.project(way);
        let (b_low, b_high) = b.project(way);
        let shift = offset.dot(way);
        let (ahead, behind) = (a_low + shift - b_high, b_low - a_high - shift);
        let found = Gap { distance: ahead.max(behind), normal: if ahead >= behind { way } else { -way } };
        // The earlier direction keeps a tie, and faces come first.
        if found.distance > best.distance + 1e-12 { found } else { best }
    };
    let ways = [a.edge_directions(), b.edge_directions()];
    let faces = [a, b]
        .into_iter()
        .zip(&ways)
        .filter(|(core, _)| core.is_prism())
        .flat_map(|(core, ways)| ways[1..].iter().map(|way| way.cross(core.axes.z_axis)).chain([core.axes.z_axis]));
    let best @ Gap { distance, normal } = faces.fold(Gap { distance: f64::NEG_INFINITY, normal: DVec3::Y }, improve);
    // Most often a corner of one lies over a face of the other, and then no other direction can be better.
    let step = offset - normal * distance;
    if distance > -LEVEL && (b.holds(a.support(-normal) + step) || a.holds(b.support(normal) - step)) {
        return best;
    }
    let crosses = ways[0].iter().flat_map(|own| ways[1].iter().map(|other| own.cross(*other)));
    let best = crosses.fold(best, improve);
    // Faces and crosses of edges are the faces of the Minkowski difference. If none parts the two, they overlap, and
    // the shallowest is the way out. That needs a difference with a volume, which a true prism ensures.
    if best.distance < 0.0 && [a, b].iter().any(|core| core.is_prism() && core.ring > 2) {
        return best;
    }
    // The line between the nearest edges also covers a corner that is nearest to an edge or to another corner.
    let mut nearest = DVec3::INFINITY;
    for own in a.edges() {
        for step in b.edges().map(|other| shortest([own[0] + offset, own[1] + offset], other)) {
            if step.length_squared() < nearest.length_squared() {
                nearest = step;
            }
        }
    }
    let best = improve(best, nearest);
    let aside = || ways.iter().flatten().next().map_or(DVec3::Y, |way| way.any_orthonormal_vector());
    if best.distance.is_finite() { best } else { Gap { distance: 0.0, normal: aside() } }
}

/// Two movers, of which at least one is not flat.
pub(crate) struct Pair<'a> {
    movers: [&'a Mover<'a>; 2],
    turnings: [(DQuat, DVec3); 2],
}

fn turning(mover: &Mover) -> (DQuat, DVec3) {
    if mover.shape.is_ball() { (DQuat::IDENTITY, DVec3::ZERO) } else { mover.turning() }
}

impl<'a> Pair<'a> {
    pub fn new(a: &'a Mover, b: &'a Mover) -> Self {
        Self { movers: [a, b], turnings: [turning(a), turning(b)] }
    }

    pub fn gap(&self, time: f64) -> Gap {
        let [a, b] = self.movers;
        let offset = a.at(time) - b.at(time);
        let radius = f64::from(a.shape.radius()) + f64::from(b.shape.radius());
        if a.shape.is_ball() && b.shape.is_ball() {
            return Gap { distance: offset.length() - radius, normal: offset.normalize_or(DVec3::Y) };
        }
        let core = |side: usize| {
            let (start, turn) = self.turnings[side];
            Core::new(self.movers[side].shape, DQuat::from_scaled_axis(turn * time) * start)
        };
        let gap = separation(&core(0), &core(1), offset);
        Gap { distance: gap.distance - radius, ..gap }
    }

    pub fn sweep(&self, margin: f64, during: Range<f64>) -> Option<Impact> {
        let [a, b] = self.movers;
        let (delta, level) = (a.delta - b.delta, tolerance(a.from));
        let swing = |side: usize| self.turnings[side].1.length() * f64::from(self.movers[side].shape.full_reach());
        let swing = swing(0) + swing(1);
        if swing > 0.0 {
            return advance(|time| self.gap(time), (delta, swing), (margin, level), (during, LEAST_STEP));
        }
        let (mut time, mut here) = (during.start, self.gap(during.start));
        if here.distance - margin <= MET {
            let counts = here.distance - margin < -level || delta.dot(here.normal) < -MET;
            return counts.then_some(Impact { time, normal: here.normal });
        }
        // The gap is convex in time, so Newton's steps never overshoot, and against a face the first is exact.
        for _ in 0..MAX_STEPS {
            let closing = -delta.dot(here.normal);
            time += (here.distance - margin) / closing;
            if closing <= 0.0 || time.is_nan() || time > during.end {
                return None;
            }
            let next = self.gap(time);
            if next.distance - margin <= MET * (1.0 + delta.length() * 1e-3) {
                // Where two cores touch, the direction that parts them is ambiguous, and the last one holds.
                let is_sharp = margin == 0.0 && a.shape.radius() + b.shape.radius() == 0.0;
                return Some(Impact { time, normal: if is_sharp { here.normal } else { next.normal } });
            }
            here = next;
        }
        Some(Impact { time, normal: here.normal })
    }
}

pub(crate) fn bounds(mover: &Mover, from_above: bool) -> Bounds {
    let (orientation, turn) = turning(mover);
    let shape = mover.shape;
    let seen = |point: DVec3| if from_above { point.xz() } else { point.xy() }.as_vec2();
    let body = if turn != DVec3::ZERO || shape.is_ball() {
        Bounds::default().grown(Vec2::splat(shape.full_reach()))
    } else {
        let corners = Core::new(shape, orientation).corners.into_iter().map(seen);
        let core = corners.fold(Bounds::EMPTY, |all, corner| all.join(Bounds::between(corner, corner)));
        core.grown(Vec2::splat(shape.radius() + shape.full_reach() * 1e-6))
    };
    let path = Bounds::between(seen(mover.from), seen(mover.at(1.0)));
    let slack = 2.0 * tolerance(mover.from.abs() + mover.delta.abs()) as f32;
    Bounds { min: path.min + body.min, max: path.max + body.max }.grown(Vec2::splat(slack))
}
