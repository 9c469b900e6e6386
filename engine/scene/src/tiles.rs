//! Draws the part of a tile layer that the camera sees.

use std::f32::consts::FRAC_PI_2;

use glam::{BVec2, Vec2};
use reprise_geometry::{Bounds, TICKS_PER_SECOND};
use reprise_sim::Tick;
use rustc_hash::FxHashMap;

use crate::{Asset, Brush, Paint, Spot, Stage};

/// One tile in one orientation.
#[derive(Clone)]
pub struct TileImage {
    /// Each frame's picture, its pixels in that picture, and how many milliseconds it shows.
    pub frames: Vec<(Asset, Bounds, u32)>,
    /// From the bottom left corner of the cell to that of the tile.
    pub offset: Vec2,
    /// Swaps x and y, before any mirroring.
    pub transposed: bool,
    /// Mirrors each axis.
    pub mirrored: BVec2,
}

/// A tile layer's pictures.
pub struct TileArt {
    /// The size of a cell.
    pub cell: Vec2,
    /// How many cells are in a row.
    pub columns: usize,
    /// Row by row, each an index into `tiles`.
    pub cells: std::sync::Arc<[u32]>,
    /// `None` is an empty cell.
    pub tiles: Vec<Option<TileImage>>,
    /// How far any tile reaches outside its cell.
    pub overhang: f32,
}

impl TileImage {
    /// Adds the style of its present frame. Returns that, the centre's place in the cell, and the turn.
    fn prepare(&self, brush: &Brush, cell: Vec2, tick: Tick, stage: &mut Stage) -> Option<(u32, Vec2, f32)> {
        let cycle: u64 = self.frames.iter().map(|frame| u64::from(frame.2)).sum();
        let mut left = u64::from(tick) * 1000 / u64::from(TICKS_PER_SECOND) % cycle.max(1);
        let mut showing = self.frames.first()?;
        for frame in &self.frames {
            let duration = u64::from(frame.2);
            if left < duration {
                showing = frame;
                break;
            }
            left -= duration;
        }
        let (asset, pixels, _) = showing;
        let (picture, size) = (stage.picture(asset), pixels.size());
        let source = Bounds { min: pixels.min / picture.size, max: pixels.max / picture.size };
        let signs = Vec2::select(self.mirrored, Vec2::NEG_ONE, Vec2::ONE);
        // A transpose is a mirror and a quarter turn.
        let (signs, turn, outer) = if self.transposed {
            (Vec2::new(signs.y, -signs.x), FRAC_PI_2, Vec2::new(size.y, size.x))
        } else {
            (signs, 0.0, size)
        };
        let style = stage.list.add_style(brush.style(Paint::Picture(picture, source), size * signs / 2.0));
        Some((style, self.offset + Vec2::new(outer.x / 2.0, cell.y - outer.y / 2.0), turn))
    }
}

impl TileArt {
    pub(crate) fn draw(&self, brush: &Brush, corner: Spot, tick: Tick, stage: &mut Stage) {
        let seen = stage.list.visible(brush.parallax);
        let path = Bounds::between(corner.places[0], corner.places[1]);
        let first = ((seen.min - path.max - self.overhang) / self.cell).as_usizevec2();
        let end = ((seen.max - path.min + self.overhang) / self.cell + 1.0).as_usizevec2();
        let corner = Spot { angles: [0.0; 2], ..corner };
        let mut prepared = FxHashMap::default();
        for (row, cells) in self.cells.chunks(self.columns.max(1)).enumerate().take(end.y).skip(first.y) {
            for (column, &tile) in cells.iter().enumerate().take(end.x).skip(first.x) {
                let Some(image) = &self.tiles[tile as usize] else { continue };
                if let Some((style, centre, turn)) =
                    *prepared.entry(tile).or_insert_with(|| image.prepare(brush, self.cell, tick, stage))
                {
                    let place = Vec2::new(column as f32, row as f32) * self.cell + centre;
                    stage.list.push(brush.layer, corner.inside(place, turn).instance(style));
                }
            }
        }
    }
}
