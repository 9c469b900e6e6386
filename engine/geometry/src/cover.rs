//! A coarse picture of where a set of boxes lies. One look-up clears a small mover that is near none of them.

use glam::Vec2;

use crate::Bounds;

const SIDE: usize = 256;

/// Marks every place from which a box of the set is within `reach`.
pub struct Cover {
    cells: Box<[[bool; SIDE]; SIDE]>,
    origin: Vec2,
    cells_per_unit: Vec2,
    reach: f32,
}

impl Cover {
    /// `None` if the boxes would mark so much that the picture could not pay for itself.
    pub fn new(boxes: &[Bounds], reach: f32) -> Option<Self> {
        let padded = || boxes.iter().map(|bounds| bounds.grown(Vec2::splat(reach * 1.01)));
        let extent = padded().fold(Bounds::EMPTY, Bounds::join);
        // The outermost cells stay clear, and stand for everything beyond.
        let cell = extent.size().max(Vec2::splat(1e-3)) / (SIDE as f32 - 3.0);
        let (origin, cells_per_unit) = (extent.min - cell * 1.5, cell.recip());
        let mut cover = Self { cells: Box::new([[false; SIDE]; SIDE]), origin, cells_per_unit, reach };
        let mut budget = 4 * SIDE * SIDE;
        for bounds in padded() {
            let (first, last) = (cover.cell(bounds.min), cover.cell(bounds.max));
            budget = budget.checked_sub((last.0.checked_sub(first.0)? + 1) * (last.1.checked_sub(first.1)? + 1))?;
            cover.cells[first.1..=last.1].iter_mut().for_each(|row| row[first.0..=last.0].fill(true));
        }
        Some(cover)
    }

    #[inline]
    fn cell(&self, point: Vec2) -> (usize, usize) {
        let cell = (point - self.origin) * self.cells_per_unit;
        (usize::from(cell.x as u8), usize::from(cell.y as u8))
    }

    /// Whether nothing within `reach` of `point`, along each axis, can be in any box.
    #[inline]
    pub fn clears(&self, point: Vec2, reach: f32) -> bool {
        let (x, y) = self.cell(point);
        (reach <= self.reach) & !self.cells[y][x]
    }
}
