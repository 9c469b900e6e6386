//! Convex shapes. Each is a core of one or more corners plus a radius, so one set of tests serves every pair.

use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::MAX_MAGNITUDE;

const MAX_CORNERS: usize = 64;

/// A shape as a script describes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    /// No extent at all.
    Point,
    /// A radius.
    Circle(f32),
    /// Full sizes. The plane ignores the depth.
    Box(Vec3),
    /// Two half circles whose centres are `length` apart along y.
    Capsule {
        /// Half of the width.
        radius: f32,
        /// The length of the straight part.
        length: f32,
    },
    /// The corners of a convex polygon, in either winding.
    Polygon(Vec<Vec2>),
}

/// Why an outline is no shape.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ShapeError {
    /// A size is negative, not a number, or too large.
    #[error("a size must be between 0 and 1e9, not {0}")]
    Size(f32),
    /// Too few corners or too many.
    #[error("a polygon needs 3 to {MAX_CORNERS} points that are not all on one line")]
    Corners,
    /// The polygon has a dent, or crosses itself.
    #[error("the polygon is not convex; build a concave form from several entities")]
    Concave,
}

/// A convex shape around its own origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Wound so that `perp_dot` of each edge with the next is positive.
    corners: SmallVec<[Vec2; 4]>,
    radius: f32,
    reach: f32,
    half_depth: f32,
}

/// The unit vector at `angle`, the same on every machine.
#[inline]
pub fn heading(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

impl Shape {
    /// Checks an outline and prepares it for collision.
    pub fn new(outline: &Outline) -> Result<Self, ShapeError> {
        let size =
            |value: f32| Some(value).filter(|v| (0.0..=MAX_MAGNITUDE).contains(v)).ok_or(ShapeError::Size(value));
        Ok(match outline {
            Outline::Point => Self::point(),
            Outline::Circle(radius) => Self::rounded(smallvec![Vec2::ZERO], size(*radius)?),
            Outline::Box(sizes) => {
                let (x, y) = (size(sizes.x)? / 2.0, size(sizes.y)? / 2.0);
                Self::rounded([(-x, -y), (x, -y), (x, y), (-x, y)].map(Vec2::from).into(), 0.0)
                    .into_prism(size(sizes.z)? / 2.0)
            }
            Outline::Capsule { radius, length } => {
                let end = Vec2::new(0.0, size(*length)? / 2.0);
                Self::rounded(smallvec![-end, end], size(*radius)?)
            }
            Outline::Polygon(points) => {
                for point in points {
                    size(point.x.abs())?;
                    size(point.y.abs())?;
                }
                Self::rounded(convex_corners(points)?, 0.0).into_prism(0.0)
            }
        })
    }

    /// The shape with no extent.
    pub fn point() -> Self {
        Self::rounded(smallvec![Vec2::ZERO], 0.0)
    }

    fn rounded(mut corners: SmallVec<[Vec2; 4]>, radius: f32) -> Self {
        drop_repeats(&mut corners);
        let reach = corners.iter().map(|corner| corner.length()).fold(0.0, f32::max) + radius;
        Self { corners, radius, reach, half_depth: 0.0 }
    }

    /// With no depth given, it is as deep as the circle around it is wide.
    fn into_prism(self, half_depth: f32) -> Self {
        Self { half_depth: if half_depth > 0.0 { half_depth } else { self.reach }, ..self }
    }

    /// How far the core extends each way along z: 0 for a point, a circle or a capsule.
    pub fn half_depth(&self) -> f32 {
        self.half_depth
    }

    /// The greatest distance from the origin to the surface, in 3D.
    pub fn full_reach(&self) -> f32 {
        Vec2::new(self.reach, self.half_depth).length()
    }

    /// Whether it is round in 3D too.
    pub fn is_ball(&self) -> bool {
        self.is_round() && self.half_depth == 0.0
    }

    /// Half of each side, if it is a box.
    pub fn half_size(&self) -> Option<Vec3> {
        let [a, b, c, d] = self.corners[..] else { return None };
        (a == -c && b == -d && a.y == b.y && b.x == c.x).then(|| c.abs().extend(self.half_depth))
    }

    /// The corners of the core: one for a point or a circle, two for a capsule.
    pub fn corners(&self) -> &[Vec2] {
        &self.corners
    }

    /// How far the surface lies outside the core.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The greatest distance from the origin to the surface, in the plane.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// Whether turning it changes nothing.
    #[inline]
    pub fn is_round(&self) -> bool {
        self.corners.len() == 1
    }

    /// An angle as a unit vector. A round shape is spared the sine and the cosine.
    #[inline]
    pub fn facing(&self, angle: f32) -> DVec2 {
        if self.is_round() || angle == 0.0 { DVec2::X } else { heading(angle.into()) }
    }

    /// This shape with its surface moved inward by `depth`. One too thin for that stays as it is.
    pub fn inset(&self, depth: f32) -> Self {
        let count = self.corners.len();
        if self.radius >= depth || count < 3 {
            return Self {
                half_depth: self.half_depth,
                ..Self::rounded(self.corners.clone(), (self.radius - depth).max(0.0))
            };
        }
        let edge = |corners: &[Vec2], i: usize| corners[(i + 1) % count] - corners[i];
        let inward = |i: usize| edge(&self.corners, i % count).normalize().perp();
        let moved: SmallVec<[Vec2; 4]> = (0..count)
            .map(|i| {
                let (before, after) = (inward(i + count - 1), inward(i));
                self.corners[i] + (before + after) * (depth / (1.0 + before.dot(after)))
            })
            .collect();
        let intact = (0..count).all(|i| edge(&moved, i).dot(edge(&self.corners, i)) > 0.0);
        if intact {
            Self::rounded(moved, 0.0).into_prism((self.half_depth - depth).max(self.half_depth / 2.0))
        } else {
            self.clone()
        }
    }
}

fn drop_repeats(corners: &mut SmallVec<[Vec2; 4]>) {
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
}

/// The points in positive winding, less those that lie on an edge.
fn convex_corners(points: &[Vec2]) -> Result<SmallVec<[Vec2; 4]>, ShapeError> {
    let mut points: SmallVec<[Vec2; 4]> = points.into();
    drop_repeats(&mut points);
    let count = points.len();
    if !(3..=MAX_CORNERS).contains(&count) {
        return Err(ShapeError::Corners);
    }
    let at = |i: usize| points[i % count].as_dvec2();
    let bend = |i: usize| (at(i + count) - at(i + count - 1)).normalize().perp_dot((at(i + 1) - at(i)).normalize());
    let mut corners: SmallVec<[Vec2; 4]> = (0..count).filter(|&i| bend(i).abs() > 1e-6).map(|i| points[i]).collect();
    if corners.len() < 3 {
        return Err(ShapeError::Corners);
    }
    if (0..count).map(bend).sum::<f64>() < 0.0 {
        corners.reverse();
    }
    // Every point lies inside every edge. That also refuses a star, whose bends all agree.
    let inside = |i: usize| {
        let (from, to) = (corners[i].as_dvec2(), corners[(i + 1) % corners.len()].as_dvec2());
        let along = (to - from).normalize();
        (0..count).all(|j| along.perp_dot(at(j) - from) >= -1e-5 * at(j).distance(from))
    };
    if (0..corners.len()).all(inside) { Ok(corners) } else { Err(ShapeError::Concave) }
}
