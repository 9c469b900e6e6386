//! The broad phase: which boxes meet a box, or each other.
//!
//! Boxes are sorted by size into levels, so that one huge shape does not coarsen the cells of the small ones.
//! Each level files a box under the cell of its least corner, in a table that wraps around at its edges,
//! so a far-flung world needs no more cells than a compact one.
//!
//! A cell is wider than the largest box of its level, so two boxes of one level that meet are filed in the same cell
//! or in adjacent ones. Distant cells may share a slot of the table. That costs time but gives no false pair, since
//! each candidate's own edges are tested.

use std::ops::Range;

use glam::{IVec2, Vec2};
use wide::f32x4;

use crate::Bounds;

/// Each level holds boxes up to this many times as large as the level below.
const LEVEL_RATIO: f32 = 4.0;
/// A level whose average box shares its cell with more than this many gets smaller cells, if its boxes allow.
const CROWDED: usize = 12;

const LANES: usize = 4;

#[derive(Clone, Copy)]
struct Entry {
    bounds: Bounds,
    item: u32,
}

/// An index over a list of boxes. Items are positions in that list.
#[derive(Default)]
pub struct Grid {
    levels: Vec<Level>,
}

#[derive(Default)]
struct Level {
    loose: Vec<Entry>,
    cell_of: Vec<u32>,
    /// The boxes sorted by cell, row after row: their left, top, right and bottom edges, and their items.
    /// Each list runs on past the last box, so that four can always be read at once.
    edges: [Vec<f32>; 4],
    items: Vec<u32>,
    /// Where each cell's entries begin, and one more for the end.
    starts: Vec<u32>,
    extent: Bounds,
    largest: Vec2,
    cells_per_unit: f32,
    /// Columns and rows less one. Both are powers of two.
    wrap: IVec2,
}

impl Grid {
    /// Indexes `boxes`, reusing the memory of the last build.
    pub fn rebuild(&mut self, boxes: &[Bounds]) {
        let smallest_limit = Bounds::typical_size(boxes) * 2.0;
        for level in &mut self.levels {
            level.loose.clear();
        }
        for (item, &bounds) in boxes.iter().enumerate() {
            let size = bounds.size().max_element();
            let mut limit = smallest_limit;
            let mut level = 0;
            while size > limit {
                limit *= LEVEL_RATIO;
                level += 1;
            }
            if self.levels.len() <= level {
                self.levels.resize_with(level + 1, Level::default);
            }
            self.levels[level].loose.push(Entry { bounds, item: item as u32 });
        }
        self.levels.retain(|level| !level.loose.is_empty());
        for level in &mut self.levels {
            level.sort();
        }
    }

    /// Visits each item whose box meets `area`, once, in no particular order.
    #[inline]
    pub fn query(&self, area: &Bounds, mut visit: impl FnMut(u32)) {
        for level in &self.levels {
            level.query(area, &mut visit);
        }
    }

    /// Visits pairs of items whose boxes meet, in no particular order, until `visit` returns false.
    /// Any `share`s that together span the list's length once give each pair once.
    pub fn pairs(&self, mut share: Range<usize>, mut visit: impl FnMut(u32, u32) -> bool) {
        let mut going = true;
        for (index, level) in self.levels.iter().enumerate() {
            let count = level.loose.len();
            for position in share.start..share.end.min(count) {
                let (bounds, item) = (level.bounds(position), level.items[position]);
                let mut meet = |other: u32| {
                    if going {
                        going = visit(item, other);
                    }
                };
                level.neighbours_ahead(position, &bounds, &mut meet);
                // A pair from two levels is found only from the smaller box, which covers few of the large cells.
                for larger in &self.levels[index + 1..] {
                    larger.query(&bounds, &mut meet);
                }
                if !going {
                    return;
                }
            }
            share = share.start.saturating_sub(count)..share.end.saturating_sub(count);
        }
    }
}

impl Level {
    fn sort(&mut self) {
        let mut extent = Bounds::EMPTY;
        let mut largest = Vec2::ZERO;
        for entry in &self.loose {
            extent = extent.join(entry.bounds);
            largest = largest.max(entry.bounds.size());
        }
        self.extent = extent;
        self.largest = largest;
        let (count, span) = (self.loose.len(), self.extent.size());
        // Cell numbers must stay exact in an `f32`, with room to spare for rounding at a cell's edge.
        let smallest = (self.largest.max_element() * 1.25).max(span.max_element() / 524_288.0).max(1e-3);
        let mut cell = ((span.x * span.y / count as f32).sqrt() * 0.7).max(smallest);
        while self.count_cells(cell) > CROWDED * count && cell > smallest {
            cell = (cell / 6.0).max(smallest);
        }
        // A counting sort. Each cell's count becomes its end, and filing its boxes counts that down to its start.
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.items.resize(count, 0);
        for edges in &mut self.edges {
            edges.resize(count + LANES, 0.0);
        }
        let [left, top, right, bottom] = &mut self.edges;
        for (Entry { bounds: Bounds { min, max }, item }, &cell) in self.loose.iter().zip(&self.cell_of) {
            self.starts[cell as usize] -= 1;
            let at = self.starts[cell as usize] as usize;
            (left[at], top[at], right[at], bottom[at], self.items[at]) = (min.x, min.y, max.x, max.y, *item);
        }
    }

    #[inline]
    fn bounds(&self, position: usize) -> Bounds {
        let [left, top, right, bottom] = [0, 1, 2, 3].map(|edge| self.edges[edge][position]);
        Bounds { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }
    }

    /// Counts the boxes in each cell of that size. Returns how many pairs share a cell.
    fn count_cells(&mut self, cell: f32) -> usize {
        self.cells_per_unit = 1.0 / cell;
        let needed = self.cell(self.extent.max).clamp(IVec2::ZERO, IVec2::splat(1 << 20)).as_uvec2() + 2;
        let mut size = needed.to_array().map(|cells| (cells as usize).next_power_of_two().max(4));
        while size[0] * size[1] > (self.loose.len() * 8).max(16) {
            size[usize::from(size[1] > size[0])] /= 2;
        }
        self.wrap = IVec2::new(size[0] as i32, size[1] as i32) - 1;
        self.starts.clear();
        self.starts.resize(size[0] * size[1] + 1, 0);
        let mut cell_of = std::mem::take(&mut self.cell_of);
        cell_of.clear();
        cell_of.extend(self.loose.iter().map(|entry| self.slot(self.cell(entry.bounds.min)) as u32));
        let mut sharing = 0;
        for &slot in &cell_of {
            sharing += self.starts[slot as usize] as usize;
            self.starts[slot as usize] += 1;
        }
        self.cell_of = cell_of;
        sharing
    }

    /// Rounds toward zero, which is right for everything that lies in `extent` and harmless for the rest.
    #[inline]
    fn cell(&self, point: Vec2) -> IVec2 {
        ((point - self.extent.min) * self.cells_per_unit).as_ivec2()
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> usize {
        ((cell.y & self.wrap.y) * (self.wrap.x + 1) + (cell.x & self.wrap.x)) as usize
    }

    /// Tests four boxes at a time, and the first four even of an empty run: most runs are shorter than that,
    /// and a branch on their length would be mispredicted.
    #[inline(always)]
    fn scan(&self, run: Range<u32>, area: &Bounds, visit: &mut impl FnMut(u32)) {
        let (mut start, end) = (run.start as usize, run.end as usize);
        loop {
            let four = |edge: usize| f32x4::from(&self.edges[edge][start..start + LANES]);
            let across = four(0).simd_le(area.max.x) & four(2).simd_ge(area.min.x);
            let mut met = (across & four(1).simd_le(area.max.y) & four(3).simd_ge(area.min.y)).to_bitmask();
            met &= (1 << (end - start).min(LANES)) - 1;
            while met != 0 {
                visit(self.items[start + met.trailing_zeros() as usize]);
                met &= met - 1;
            }
            start += LANES;
            if start >= end {
                return;
            }
        }
    }

    /// Scans `columns` cells of one row, which lie side by side unless they wrap around.
    #[inline(always)]
    fn scan_row(&self, first: IVec2, columns: i32, area: &Bounds, visit: &mut impl FnMut(u32)) {
        let (slot, column) = (self.slot(first), first.x & self.wrap.x);
        let before_wrap = columns.min(self.wrap.x + 1 - column);
        self.scan(self.starts[slot]..self.starts[slot + before_wrap as usize], area, visit);
        if before_wrap < columns {
            let row = slot - column as usize;
            self.scan(self.starts[row]..self.starts[row + (columns - before_wrap) as usize], area, visit);
        }
    }

    #[inline]
    fn query(&self, area: &Bounds, visit: &mut impl FnMut(u32)) {
        if !self.extent.meets(area) {
            return;
        }
        // A box is filed by its least corner, so one that meets `area` may be filed as much as `largest` before it.
        let first = self.cell((area.min - self.largest * 1.01).max(self.extent.min));
        let last = self.cell(area.max.min(self.extent.max));
        // Once around the table is every slot, and to go further would visit a box twice.
        let span = (last - first).min(self.wrap);
        for row in first.y..=first.y + span.y {
            self.scan_row(IVec2::new(first.x, row), span.x + 1, area, visit);
        }
    }

    /// Half of an entry's neighbourhood: the rest of its cell, the next cell, and three cells of the next row.
    /// Of two adjacent cells, exactly one has the other in that half, so each pair comes up once. The table has at
    /// least four columns and rows, so wrapping cannot bring the other half into it.
    #[inline]
    fn neighbours_ahead(&self, position: usize, area: &Bounds, visit: &mut impl FnMut(u32)) {
        let cell = self.cell(area.min);
        let wraps = cell.x & self.wrap.x == self.wrap.x;
        self.scan(position as u32 + 1..self.starts[self.slot(cell) + 2 - usize::from(wraps)], area, visit);
        if wraps {
            self.scan_row(cell + IVec2::X, 1, area, visit);
        }
        self.scan_row(cell + IVec2::new(-1, 1), 3, area, visit);
    }
}
