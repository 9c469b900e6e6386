//! SVG, PNG and JPEG files in, pixels of any size out.

#![forbid(unsafe_code)]

mod cost;
mod drawing;
mod markup;
mod picture;
mod pixels;
#[cfg(test)]
mod tests;

pub use picture::{Asset, Picture};

/// Premultiplied RGBA pixels.
pub type Bitmap = image::RgbaImage;

/// No picture is wider or taller than this.
const MAX_SIDE: u32 = 8192;
