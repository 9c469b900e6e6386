//! Where a game's view lies in a window of another shape.

use glam::{UVec2, Vec2};

/// The largest rectangle of the view's shape that fits, in the middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    /// Its top left corner, in pixels.
    pub corner: Vec2,
    /// Its size, in whole pixels.
    pub size: Vec2,
    /// Pixels for each unit of the view.
    pub scale: f32,
}

impl Letterbox {
    /// Fits a view into that many pixels.
    pub fn new(view: Vec2, pixels: UVec2) -> Self {
        let room = pixels.as_vec2().max(Vec2::ONE);
        let scale = (room / view).min_element();
        let size = (view * scale).round().clamp(Vec2::ONE, room);
        Self { corner: ((room - size) / 2.0).floor(), size, scale }
    }

    /// The point of the view at a pixel.
    pub fn to_view(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.corner) / self.scale
    }
}
