//! A tile layer as one collider. A test visits only the cells along the other shape's path, so size costs nothing.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use reprise_geometry::{Bounds, Mover, Shape};
use reprise_guard::check_deadline;

/// One convex part of a tile.
#[derive(Clone, Debug)]
pub struct TilePiece {
    /// Its shape.
    pub shape: Shape,
    /// The shape's origin, from the top left corner of the cell.
    pub offset: Vec2,
    /// Stops characters only from above.
    pub one_way: bool,
}

/// A grid of cells, each of which names a tile.
#[derive(Debug)]
pub struct Tiles {
    cell: Vec2,
    columns: usize,
    cells: Arc<[u32]>,
    tiles: Vec<Vec<TilePiece>>,
    /// The least box around the pieces of every tile, from the corner of its cell.
    spread: Bounds,
}

impl Tiles {
    /// `cells` runs row by row, and each is an index into `tiles`.
    pub fn new(cell: Vec2, columns: usize, cells: Arc<[u32]>, tiles: Vec<Vec<TilePiece>>) -> Self {
        let pieces = tiles.iter().flatten().map(|piece| Mover::still(&piece.shape, piece.offset, 0.0).bounds());
        let spread = pieces.fold(Bounds::between(Vec2::ZERO, cell), Bounds::join);
        Self { cell, columns: columns.max(1), cells, tiles, spread }
    }

    /// A box around every piece, from the grid's corner.
    pub(crate) fn extent(&self) -> Bounds {
        let last = Vec2::new(self.columns as f32, (self.cells.len() / self.columns) as f32) - 1.0;
        Bounds { min: self.spread.min, max: last * self.cell + self.spread.max }
    }

    /// In 3D, no piece reaches further along z.
    pub(crate) fn half_depth(&self) -> f32 {
        self.spread.size().length()
    }

    /// Visits, row by row, each piece that `area` may meet while it travels by `delta`, with its origin in the grid.
    pub(crate) fn along<'a>(&'a self, area: Bounds, delta: Vec2, mut visit: impl FnMut(&'a TilePiece, DVec2)) {
        // In these units, the box holds the corner of each cell whose pieces can meet `area`.
        let (low, high) = ((area.min - self.spread.max) / self.cell, (area.max - self.spread.min) / self.cell);
        let delta = delta / self.cell;
        let within = |from: f32, to: f32, count: usize| from.ceil() as usize..((to + 1.0) as usize).min(count);
        for row in within(low.y + delta.y.min(0.0), high.y + delta.y.max(0.0), self.cells.len() / self.columns) {
            check_deadline();
            let crossing = |edge: f32| delta.x * ((row as f32 - edge) / delta.y).clamp(0.0, 1.0);
            let (a, b) = if delta.y.abs() < 1.0 { (0.0, delta.x) } else { (crossing(low.y), crossing(high.y)) };
            for column in within(low.x + a.min(b), high.x + a.max(b), self.columns) {
                let corner = DVec2::new(column as f64, row as f64) * self.cell.as_dvec2();
                for piece in &self.tiles[self.cells[row * self.columns + column] as usize] {
                    check_deadline();
                    visit(piece, corner + piece.offset.as_dvec2());
                }
            }
        }
    }
}
