//! What is seen and heard, without a device: the draw list, the camera, particles, decoded pictures and text layout.

mod brush;
mod camera;
mod color;
mod list;
mod look;
mod particles;
mod picture;
mod stage;
mod text;
mod tiles;

pub use brush::{Brush, Spot};
pub use camera::{Camera, Follow, Viewpoint};
pub use color::Color;
pub use list::{DrawList, Instance, Paint, Style};
pub use look::{Look, Looks, Sheet};
pub use particles::Burst;
pub use picture::{Asset, Bitmap, Picture};
pub use stage::{Cue, Music, Stage};
pub use text::{Align, Face, Fonts, Glyph, GlyphKey, Lettering};
pub use tiles::{TileArt, TileImage};
