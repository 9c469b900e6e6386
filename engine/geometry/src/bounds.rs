//! Axis-aligned boxes, the currency of the broad phase.

use glam::Vec2;

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec2,
    /// The corner with the greatest coordinates.
    pub max: Vec2,
}

impl Bounds {
    /// Holds nothing, and leaves any box that it is joined with as it is.
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The smallest box that holds both points.
    #[inline]
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// This box, larger by `margin` on each side.
    #[inline]
    pub fn grown(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// This box, larger by `reach` and by room for rounding and for [`crate::tolerance`].
    #[inline]
    pub fn padded(self, reach: f32) -> Self {
        self.grown(Vec2::splat(reach + (self.max.max(-self.min).max_element() + reach) * 1e-6 + 2e-3))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the two share a point.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        // `&`, not `&&`: the outcome is unpredictable, so one branch beats four.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// The longer side of a middling one of `boxes`, from a sample.
    pub(crate) fn typical_size(boxes: &[Self]) -> f32 {
        let mut sample: Vec<f32> = boxes.iter().step_by(boxes.len() / 15 + 1).map(|b| b.size().max_element()).collect();
        sample.sort_by(f32::total_cmp);
        sample.get(sample.len() / 2).map_or(1.0, |median| median.max(5e-4))
    }

    /// Width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }
}
