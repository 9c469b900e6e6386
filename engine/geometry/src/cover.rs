//! A coarse picture of where a set of shapes lies. One look-up clears a small mover that is near none of them.
//!
//! Every error is toward "near". Each shape is grown by the mover's reach, so the mover is only a point. Points and
//! boxes are rounded to cells alike, so a point in a box lands in one of its cells. Wrapping only adds marks to a cell.

use bytemuck::cast;
use glam::{IVec2, Vec2};
use reprise_jobs::prefetch;
use wide::{f32x4, f64x2, i16x8, i32x8, u8x16};

use crate::{Bounds, Mover};

const SIDE: usize = 256;
/// Adding this to an `f32` rounds it to a whole number, which its low bits then hold.
/// It is 1.5 × 2^23, around which an `f32` has steps of exactly 1, for a negative addend too.
const ROUNDER: f32 = 12_582_912.0;
/// That works for cell numbers well past this one.
const MAX_CELLS: f32 = 1_048_576.0;
/// A box of up to this many cells is marked whole. In a larger one, the shape itself is traced.
const SMALL: i64 = 400;
/// The mark of a cell that several shapes are near, or one whose number does not fit.
const SHARED: u8 = u8::MAX;

/// A turned box with round corners that holds all that a shape covers in its motion.
#[derive(Clone, Copy)]
struct Slab {
    centre: Vec2,
    /// Turns the world's axes into its own.
    back: Vec2,
    half: Vec2,
    radius: f32,
}

impl Slab {
    /// `bounds` stand in for a mover that is unknown or not flat. The slab grows by `reach` along each axis.
    fn new(bounds: Bounds, mover: Option<Mover>, reach: f32) -> Self {
        let room = (bounds.padded(reach).padded(0.0).size() - bounds.size()).length() / 2.0;
        let Some(mover) = mover.filter(|mover| mover.depth.is_none()) else {
            return Self {
                centre: bounds.min.midpoint(bounds.max),
                back: Vec2::X,
                half: bounds.size() / 2.0,
                radius: room,
            };
        };
        let core = mover.shape.corners().iter().fold(Bounds::EMPTY, |all, it| all.join(Bounds::between(*it, *it)));
        let (facing, swing) = (mover.facing.as_vec2(), mover.turn.abs() as f32 * mover.shape.reach());
        Self {
            centre: mover.at(0.5).truncate().as_vec2() + facing.rotate(core.min.midpoint(core.max)),
            back: facing * Vec2::new(1.0, -1.0),
            half: core.size() / 2.0,
            radius: mover.shape.radius() + mover.delta.length() as f32 / 2.0 + swing + room,
        }
    }

    /// Negative inside.
    #[inline]
    fn distance(&self, point: Vec2) -> f32 {
        let beyond = self.back.rotate(point - self.centre).abs() - self.half;
        beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }
}

/// Marks every place from which a shape of the set is within some reach. It wraps around at its edges,
/// so a far-flung world gets cells as fine as a compact one.
pub struct Cover {
    /// 0, [`SHARED`], or the number of the one shape that is near, counted from 1.
    cells: Box<[u8; SIDE * SIDE]>,
    cells_per_unit: f32,
    slabs: Vec<Slab>,
    /// How many more cells may be marked.
    budget: i64,
}

impl Cover {
    /// `boxes` hold the shapes, and `mover` gives the one of that number if it is a single shape. `reach` counts
    /// along each axis. `None` if so much would be marked that the picture could not pay for itself.
    pub fn new<'a>(boxes: &[Bounds], reach: f32, mover: impl Fn(usize) -> Option<Mover<'a>>) -> Option<Self> {
        let padded = || boxes.iter().map(|bounds| bounds.padded(reach).padded(0.0));
        let extent = Some(padded().fold(Bounds::EMPTY, Bounds::join)).filter(|extent| extent.size().is_finite())?;
        // Cells of this size mark a few in a hundred, however the shapes are spread.
        let fine = (Bounds::typical_size(boxes) + 2.0 * reach) * ((boxes.len() as f32).sqrt() / 32.0).max(0.25);
        let fine = fine.max(extent.max.max(-extent.min).max_element() / MAX_CELLS);
        [fine, fine.max(extent.size().max_element() / SIDE as f32)].into_iter().find_map(|cell| {
            let cells = Box::new([0; _]);
            let budget = 2 * (SIDE * SIDE) as i64;
            let mut cover = Self { cells, cells_per_unit: cell.recip(), slabs: Vec::new(), budget };
            for (item, Bounds { min, max }) in padded().enumerate() {
                let mark = u8::try_from(item + 1).unwrap_or(SHARED);
                let slab = Slab::new(boxes[item], mover(item), reach);
                if mark != SHARED {
                    cover.slabs.push(slab);
                }
                let ends = [min, max].map(|end| (end * cover.cells_per_unit + ROUNDER - ROUNDER).as_ivec2());
                cover.trace(ends, SMALL, (mark, &slab))?;
            }
            Some(cover)
        })
    }

    /// `None` if the budget has run out.
    fn spend(&mut self, cells: i64) -> Option<()> {
        if self.budget <= cells {
            return None;
        }
        self.budget -= cells;
        Some(())
    }

    /// Marks the cells from one to another that a slab may meet, halving the block until it is `small`.
    fn trace(&mut self, [first, last]: [IVec2; 2], small: i64, shape @ (mark, slab): (u8, &Slab)) -> Option<()> {
        let size = last - first + 1;
        if size.as_i64vec2().element_product() > small {
            let gap = slab.distance((first + last).as_vec2() / 2.0 / self.cells_per_unit);
            let radius = (size + 1).as_vec2().length() / 2.0 / self.cells_per_unit;
            self.spend(4)?;
            // The whole block lies within `radius` of its centre, and a distance changes no faster than the point
            // moves. So the block is all outside the slab or all inside it, unless `gap` is within `radius` of 0.
            if gap > radius {
                return Some(());
            } else if gap > -radius {
                let axis = if size.x > size.y { IVec2::X } else { IVec2::Y };
                let halves = [[first, last - axis * (size - size / 2)], [first + axis * (size / 2), last]];
                for half in halves {
                    self.trace(half, 16, shape)?;
                }
                return Some(());
            }
        }
        let [width, height] = size.to_array().map(|cells| (cells as usize).min(SIDE));
        self.spend((width * height) as i64)?;
        for row in (first.y..).take(height) {
            for column in (first.x..).take(width) {
                let cell = &mut self.cells[row as usize % SIDE * SIDE + column as usize % SIDE];
                *cell = if *cell == 0 || *cell == mark { mark } else { SHARED };
            }
        }
        Some(())
    }

    #[inline(always)]
    fn cells_of<const ACROSS: usize>(&self, points: &[[f32; 4]; 8]) -> [u16; 8] {
        let two = |at: usize| {
            let pair = |point: [f32; 4]| cast::<_, f64>([point[0], point[ACROSS]]);
            cast::<_, f32x4>(f64x2::from([pair(points[at]), pair(points[at + 1])])) * self.cells_per_unit + ROUNDER
        };
        let four = |at: usize| i16x8::from_i32x8_saturate(cast::<_, i32x8>([two(at), two(at + 2)]) & i32x8::splat(255));
        cast(u8x16::narrow_i16x8(four(0), four(4)))
    }

    /// Adds to `near` the place in the list of each point that it cannot clear. Its x and its part `ACROSS` count.
    pub fn sift<const ACROSS: usize>(&self, points: &[[f32; 4]], near: &mut Vec<u32>) {
        // All of a block is looked up first, so that the loop over its points has no branch to mispredict.
        for (block, first) in points.chunks(256).zip((0..).step_by(256)) {
            let (eights, rest) = block.as_chunks::<8>();
            let mut cells = [0u16; 256];
            let mut marks = [0u8; 256];
            for (out, eight) in cells.as_chunks_mut::<8>().0.iter_mut().zip(eights) {
                *out = self.cells_of::<ACROSS>(eight);
            }
            for (at, point) in (eights.len() * 8..).zip(rest) {
                cells[at] = self.cells_of::<ACROSS>(&[*point; 8])[0];
            }
            let fours = marks.as_chunks_mut::<4>().0.iter_mut().zip(cells.as_chunks::<4>().0);
            for (ahead, (marks, cells)) in (256..).step_by(4).zip(fours) {
                prefetch(block.as_ptr().wrapping_add(ahead));
                let mark = |at: usize| self.cells[usize::from(cells[at])];
                *marks = [mark(0), mark(1), mark(2), mark(3)];
            }
            marks[block.len()..].fill(0);
            for (sixty_four, start) in cast::<_, [[u8x16; 4]; 4]>(marks).iter().zip((0..).step_by(64)) {
                let clear =
                    |word: u64, marks: &u8x16| word << 16 | u64::from(marks.simd_eq(u8x16::splat(0)).to_bitmask());
                let mut word = !sixty_four.iter().rfold(0, clear);
                while word != 0 {
                    let at = start + word.trailing_zeros() as usize;
                    let (point, slab) = (block[at], self.slabs.get(usize::from(marks[at]) - 1));
                    if slab.is_none_or(|slab| slab.distance(Vec2::new(point[0], point[ACROSS])) <= 0.0) {
                        near.push(first + at as u32);
                    }
                    word &= word - 1;
                }
            }
        }
    }
}
