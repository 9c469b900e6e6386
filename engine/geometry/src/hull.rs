//! The obstacle that one shape makes for the origin of another: their Minkowski difference.
//! Distance between two shapes is then a point test, and a sweep is a ray cast, both in closed form.

use glam::DVec2;
use smallvec::SmallVec;

use crate::Shape;
use crate::plane::Gap;

type Corners = SmallVec<[DVec2; 8]>;

/// A convex polygon (or a segment, or a point) with rounded corners.
pub(crate) struct Hull {
    corners: Corners,
    radius: f64,
}

impl Hull {
    /// Where `a`'s origin may not be, relative to `b`'s. Each is turned by a unit vector.
    pub fn between(a: &Shape, a_turn: DVec2, b: &Shape, b_turn: DVec2, margin: f64) -> Self {
        let turned = |shape: &Shape, by: DVec2| shape.corners().iter().map(|c| by.rotate(c.as_dvec2())).collect();
        let corners = if a.is_round() {
            turned(b, b_turn)
        } else if b.is_round() {
            turned(a, -a_turn)
        } else {
            minkowski_sum(&turned(a, -a_turn), &turned(b, b_turn))
        };
        Self { corners, radius: f64::from(a.radius()) + f64::from(b.radius()) + margin }
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let last = self.corners[self.corners.len() - 1];
        self.corners.iter().scan(last, |from, &to| Some((*from, to - std::mem::replace(from, to))))
    }

    /// Whether both points lie well outside one side. It settles most near misses, with no root and no division.
    #[inline]
    pub fn clears(&self, points: [DVec2; 2]) -> bool {
        let room = (self.radius + 0.01) * 1.001;
        self.edges().fold(false, |clears, (from, edge)| {
            let [a, b] = points.map(|point| (point - from).perp_dot(edge));
            let least = if a < b { a } else { b };
            // `least` is a distance times the edge's length. Both sides are squared, and `abs` keeps the sign.
            clears | (least * least.abs() > room * room * edge.length_squared())
        })
    }

    /// The signed distance of a point from the surface.
    ///
    /// Inside a convex core, the way out is through the face that the point is least far behind. Outside, the distance
    /// is that to the nearest point of an edge. Rounding the core takes the radius off either.
    pub fn gap(&self, point: DVec2) -> Gap {
        let mut face = Gap { distance: f64::NEG_INFINITY, normal: DVec2::NEG_Y };
        let mut nearest = point - self.corners[0];
        for (from, edge) in self.edges().filter(|(_, edge)| *edge != DVec2::ZERO) {
            let (offset, squared) = (point - from, edge.length_squared());
            let normal = -edge.perp() / squared.sqrt();
            if offset.dot(normal) > face.distance {
                face = Gap { distance: offset.dot(normal), normal };
            }
            let away = offset - edge * (offset.dot(edge) / squared).clamp(0.0, 1.0);
            if away.length_squared() < nearest.length_squared() {
                nearest = away;
            }
        }
        let distance = nearest.length();
        // Beside a face, its own normal is exact where `nearest` has rounding in it.
        let by_face = self.corners.len() > 1 && (face.distance < -1e-9 || distance - face.distance < 1e-9);
        let core = if by_face { face } else { Gap { distance, normal: nearest.normalize_or(DVec2::NEG_Y) } };
        Gap { distance: core.distance - self.radius, ..core }
    }

    /// When `from + delta·t`, which starts outside, first meets the surface, and the normal there.
    ///
    /// The surface is each edge moved out by the radius, and an arc at each corner. A ray enters a convex shape only
    /// once, so if it comes in through a moved edge, no arc can be earlier.
    pub fn cast(&self, from: DVec2, delta: DVec2) -> Option<(f64, DVec2)> {
        let mut first: Option<(f64, DVec2)> = None;
        for (corner, edge) in self.edges() {
            let closing = delta.perp_dot(edge);
            if closing >= 0.0 {
                continue;
            }
            let length = edge.length();
            let time = (self.radius * length - (from - corner).perp_dot(edge)) / closing;
            let along = (from + delta * time - corner).dot(edge) / length;
            // The slack keeps a ray through a sharp corner from slipping between its two edges.
            if time >= 0.0 && (-1e-7..=length + 1e-7).contains(&along) && first.is_none_or(|(t, _)| time < t) {
                first = Some((time, -edge.perp() / length));
            }
        }
        if first.is_some() || self.radius == 0.0 {
            return first;
        }
        let arcs = self.corners.iter().filter_map(|&corner| cast_circle(from - corner, delta, self.radius));
        arcs.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// When a ray from outside meets the circle around the origin. Works from the closest approach,
/// since the usual discriminant cancels to nothing for a fast ray and a small circle.
#[inline]
pub(crate) fn cast_circle(from: DVec2, delta: DVec2, radius: f64) -> Option<(f64, DVec2)> {
    let (closing, squared) = (-from.dot(delta), delta.length_squared());
    if closing <= 0.0 {
        return None;
    }
    let closest = closing / squared;
    let inside = radius * radius - (from + delta * closest).length_squared();
    if inside <= 0.0 {
        return None;
    }
    let time = (closest - (inside / squared).sqrt()).max(0.0);
    Some((time, (from + delta * time).normalize_or(DVec2::NEG_Y)))
}

/// The Minkowski sum of two convex polygons, by merging their edges in order of direction.
///
/// Each edge of the sum is an edge of one of the two. From its lowest corner on, a polygon's edges are already in order
/// of direction. A cross product orders two directions only within half a turn, so the halves are compared first.
fn minkowski_sum(a: &Corners, b: &Corners) -> Corners {
    let lowest = |corners: &Corners| {
        let order = |i: &usize, j: &usize| (corners[*i].y, corners[*i].x).partial_cmp(&(corners[*j].y, corners[*j].x));
        (0..corners.len()).min_by(|i, j| order(i, j).unwrap_or(std::cmp::Ordering::Equal)).unwrap_or(0)
    };
    let (first_a, first_b) = (lowest(a), lowest(b));
    let (at_a, at_b) = (|i: usize| a[(first_a + i) % a.len()], |j: usize| b[(first_b + j) % b.len()]);
    let second_half = |edge: DVec2| edge.y < 0.0 || (edge.y == 0.0 && edge.x < 0.0);
    let (mut i, mut j, mut corners) = (0, 0, Corners::new());
    while i < a.len() || j < b.len() {
        corners.push(at_a(i) + at_b(j));
        let (edge_a, edge_b) = (at_a(i + 1) - at_a(i), at_b(j + 1) - at_b(j));
        let lead = match (i == a.len(), j == b.len(), second_half(edge_a), second_half(edge_b)) {
            (true, ..) | (_, false, true, false) => -1.0,
            (_, true, ..) | (_, _, false, true) => 1.0,
            _ => edge_a.perp_dot(edge_b),
        };
        // Written so that a NaN advances both, and the loop always ends.
        i += usize::from(lead.partial_cmp(&0.0).is_none_or(|order| order.is_ge()));
        j += usize::from(lead.partial_cmp(&0.0).is_none_or(|order| order.is_le()));
    }
    corners
}
