//! SVG and PNG files, decoded once and turned into pixels at whatever size the window needs.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};
use resvg::{tiny_skia, usvg};

/// No picture is wider or taller than this.
const MAX_SIDE: u32 = 8192;

/// A file of some package.
#[derive(Clone)]
pub struct Asset {
    /// `package:path`.
    pub name: Rc<str>,
    /// Equal for equal contents.
    pub hash: u64,
    /// Its contents.
    pub bytes: Rc<dyn AsRef<[u8]>>,
}

impl AsRef<[u8]> for Asset {
    fn as_ref(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }
}

/// Premultiplied RGBA pixels.
pub type Bitmap = RgbaImage;

enum Source {
    Vector(Box<usvg::Tree>),
    Pixels(Bitmap),
}

/// A decoded picture.
pub struct Picture {
    /// The hash of its file.
    pub hash: u64,
    /// Its own size, in the game's units.
    pub size: Vec2,
    source: Source,
}

impl Picture {
    /// Decodes a PNG if the name says so, and otherwise an SVG.
    pub fn decode(asset: &Asset) -> Result<Self, String> {
        let is_pixels = asset.name.to_lowercase().ends_with(".png");
        Self::new(asset.hash, if is_pixels { pixels(asset.as_ref())? } else { svg(asset.as_ref())? })
    }

    pub(crate) fn from_svg(hash: u64, bytes: &[u8]) -> Result<Self, String> {
        Self::new(hash, svg(bytes)?)
    }

    /// Decodes a PNG or a JPEG.
    pub(crate) fn from_pixels(hash: u64, bytes: &[u8]) -> Result<Self, String> {
        Self::new(hash, pixels(bytes)?)
    }

    fn new(hash: u64, source: Source) -> Result<Self, String> {
        let size = match &source {
            Source::Vector(tree) => Vec2::new(tree.size().width(), tree.size().height()),
            Source::Pixels(pixels) => UVec2::from(pixels.dimensions()).as_vec2(),
        };
        if size.max_element() > MAX_SIDE as f32 {
            return Err(format!("the picture is {} × {}; the limit is {MAX_SIDE} a side", size.x, size.y));
        }
        Ok(Self { hash, size, source })
    }

    /// A loud chequerboard that stands in for a picture that cannot be read.
    pub(crate) fn placeholder(hash: u64) -> Self {
        let pixels = Bitmap::from_fn(32, 32, |x, y| {
            if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] }.into()
        });
        Self { hash, size: Vec2::splat(32.0), source: Source::Pixels(pixels) }
    }

    /// Whether it has no more detail than its own size shows.
    pub fn is_pixels(&self) -> bool {
        matches!(self.source, Source::Pixels(_))
    }

    /// The picture as that many pixels.
    pub fn rasterise(&self, pixels: UVec2) -> Bitmap {
        match &self.source {
            Source::Pixels(own) if UVec2::from(own.dimensions()) == pixels => own.clone(),
            Source::Pixels(own) => imageops::resize(own, pixels.x, pixels.y, imageops::FilterType::Triangle),
            Source::Vector(tree) => {
                let (mut bitmap, scale) = (Bitmap::new(pixels.x, pixels.y), pixels.as_vec2() / self.size);
                if let Some(mut target) = tiny_skia::PixmapMut::from_bytes(&mut bitmap, pixels.x, pixels.y) {
                    resvg::render(tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut target);
                }
                bitmap
            }
        }
    }
}

fn pixels(bytes: &[u8]) -> Result<Source, String> {
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let mut reader = image::ImageReader::with_format(
        std::io::Cursor::new(bytes),
        image::guess_format(bytes).unwrap_or(image::ImageFormat::Png),
    );
    reader.limits(limits);
    let failed = |error| format!("it is not a PNG or a JPEG of at most {MAX_SIDE} pixels a side: {error}");
    let mut pixels = reader.decode().map_err(failed)?.into_rgba8();
    for image::Rgba([red, green, blue, alpha]) in pixels.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
        }
    }
    Ok(Source::Pixels(pixels))
}

fn svg(bytes: &[u8]) -> Result<Source, String> {
    let mut resolvers = usvg::Resolvers::default();
    // The default would read any file of the machine that the picture names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers);
    tree.map(|tree| Source::Vector(Box::new(tree))).map_err(|error| format!("it is not an SVG: {error}"))
}
