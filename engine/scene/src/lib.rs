//! What is seen and heard, without a device: the draw list, the camera, particles, decoded pictures and
//! models, and text layout.

#![forbid(unsafe_code)]

mod brush;
mod camera;
mod color;
mod gltf;
mod list;
mod look;
mod model;
mod particles;
mod rig;
mod scenery;
mod stage;
mod text;
mod tiles;

pub use self::gltf::ModelFile;
pub use brush::{Brush, Spot};
pub use camera::{Camera, Follow, Framing, Lens, Viewpoint};
pub use color::Color;
pub use list::{DrawList, Instance, Paint, Style};
pub use look::{Look, Looks, Sheet};
pub use model::{Model, Surface, Vertex};
pub use particles::Burst;
pub use reprise_pictures::{Asset, Bitmap, Picture};
pub use scenery::{Atmosphere, Batch, Figure, Light, Scenery, Stance, Volume};
pub use stage::{Cue, Music, Stage, Viewer};
pub use text::{Align, FALLBACK, Face, Fonts, Glyph, GlyphKey, Lettering, SANS};
pub use tiles::{TileArt, TileImage};
