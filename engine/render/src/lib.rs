//! A draw list in, pixels out: to a window or a PNG.

#![forbid(unsafe_code)]

mod atlas;
mod gpu;
mod letterbox;
mod models;
mod painter;
mod pipelines;
mod readback;
mod scenery;
mod screen;
mod screenshot;
#[cfg(target_os = "linux")]
mod shared_memory;
mod sprites;
mod table;

pub use gpu::{Gpu, RenderError};
pub use letterbox::Letterbox;
pub use painter::{Painter, begin_pass};
pub use screen::Screen;
pub use screenshot::screenshot;
