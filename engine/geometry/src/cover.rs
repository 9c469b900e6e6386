//! A coarse picture of where a set of boxes lies. One look-up clears a small mover that is near none of them.

use glam::Vec2;
use wide::f32x4;

use crate::Bounds;

const SIDE: usize = 256;

/// Marks every place from which a box of the set is within some reach.
pub struct Cover {
    cells: Box<[bool; SIDE * SIDE]>,
    origin: Vec2,
    cells_per_unit: Vec2,
}

impl Cover {
    /// `None` if the boxes would mark so much that the picture could not pay for itself.
    pub fn new(boxes: &[Bounds], reach: f32) -> Option<Self> {
        let padded = || boxes.iter().map(|bounds| bounds.padded(reach).padded(0.0));
        let extent = Some(padded().fold(Bounds::EMPTY, Bounds::join)).filter(|extent| extent.size().is_finite())?;
        // The outermost cells stay clear, and stand for everything beyond.
        let cell = extent.size() / (SIDE as f32 - 3.0);
        let mut cover =
            Self { cells: Box::new([false; _]), origin: extent.min - cell * 1.5, cells_per_unit: cell.recip() };
        let mut budget = 4 * SIDE * SIDE;
        for Bounds { min, max } in padded() {
            let [first, last, ..] =
                cover.cells_at([min.x, max.x, 0.0, 0.0].into(), [min.y, max.y, 0.0, 0.0].into()).map(usize::from);
            let width = last % SIDE - first % SIDE + 1;
            budget = budget.checked_sub(width * (last / SIDE - first / SIDE + 1))?;
            (first..=last).step_by(SIDE).for_each(|start| cover.cells[start..start + width].fill(true));
        }
        Some(cover)
    }

    #[inline]
    fn cells_at(&self, x: f32x4, y: f32x4) -> [u16; 4] {
        let along = |values: f32x4, origin: f32, scale: f32| {
            ((values - origin) * scale).fast_max(f32x4::ZERO).fast_min(f32x4::splat(SIDE as f32 - 1.0)).fast_trunc_int()
        };
        let (column, row) =
            (along(x, self.origin.x, self.cells_per_unit.x), along(y, self.origin.y, self.cells_per_unit.y));
        ((row << SIDE.ilog2()) | column).to_array().map(|cell| cell as u16)
    }

    /// Adds to `near` the place in the list of each point that it cannot clear. Only x and y, the first two, count.
    pub fn sift(&self, points: &[[f32; 4]], near: &mut Vec<u32>) {
        let (fours, rest) = points.as_chunks::<4>();
        for (first, four) in (0..).step_by(4).zip(fours) {
            let [x, y, ..] = f32x4::transpose(four.map(f32x4::from));
            let marks = self.cells_at(x, y).map(|cell| self.cells[usize::from(cell)]);
            if marks[0] | marks[1] | marks[2] | marks[3] {
                near.extend((first..).zip(marks).filter(|(_, is_marked)| *is_marked).map(|(place, _)| place));
            }
        }
        let is_marked =
            |[x, y, ..]: &[f32; 4]| self.cells[usize::from(self.cells_at(f32x4::splat(*x), f32x4::splat(*y))[0])];
        near.extend((fours.len() as u32 * 4..).zip(rest).filter(|(_, point)| is_marked(point)).map(|(place, _)| place));
    }
}
