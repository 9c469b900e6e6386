//! SVG and PNG files, decoded once and turned into pixels at whatever size the window needs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use glam::{UVec2, Vec2};
use image::imageops;
use resvg::{tiny_skia, usvg};

use crate::drawing::Drawing;
use crate::{Bitmap, MAX_SIDE, pixels};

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

enum Source {
    Drawing(Drawing),
    /// An SVG that is more than a drawing. resvg can panic on one whose numbers are vast.
    Tree(Box<usvg::Tree>),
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
        Self::of_file(&asset.name, asset.hash, asset.as_ref())
    }

    /// As [`Self::decode`], for a thread that can have no [`Asset`].
    pub fn of_file(name: &str, hash: u64, bytes: &[u8]) -> Result<Self, String> {
        if Self::names_pixels(name) { Self::from_pixels(hash, bytes) } else { Self::from_svg(hash, bytes) }
    }

    /// Whether a file of that name is a PNG.
    pub fn names_pixels(name: &str) -> bool {
        name.to_lowercase().ends_with(".png")
    }

    pub(crate) fn from_svg(hash: u64, bytes: &[u8]) -> Result<Self, String> {
        let tree = parse(bytes)?;
        let size = Vec2::new(tree.size().width(), tree.size().height());
        if size.max_element() > MAX_SIDE as f32 {
            return Err(format!("the picture is {} × {}; the limit is {MAX_SIDE} a side", size.x, size.y));
        }
        Ok(Self { hash, size, source: Drawing::of(&tree).map_or_else(|| Source::Tree(tree.into()), Source::Drawing) })
    }

    /// Decodes a PNG or a JPEG.
    pub fn from_pixels(hash: u64, bytes: &[u8]) -> Result<Self, String> {
        let pixels = pixels::decode(bytes)?;
        Ok(Self { hash, size: UVec2::from(pixels.dimensions()).as_vec2(), source: Source::Pixels(pixels) })
    }

    /// A loud chequerboard that stands in for a picture that cannot be read.
    pub fn placeholder(hash: u64) -> Self {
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
        let (blank, scale) = (|| Bitmap::new(pixels.x, pixels.y), pixels.as_vec2() / self.size);
        match &self.source {
            Source::Pixels(own) if UVec2::from(own.dimensions()) == pixels => own.clone(),
            Source::Pixels(own) => imageops::resize(own, pixels.x, pixels.y, imageops::FilterType::Triangle),
            Source::Drawing(drawing) => drawing.rasterise(scale, blank()),
            Source::Tree(tree) => catch_unwind(AssertUnwindSafe(|| rasterise_tree(tree, scale, blank())))
                .unwrap_or_else(|_| Self::placeholder(self.hash).rasterise(pixels)),
        }
    }
}

pub(crate) fn rasterise_tree(tree: &usvg::Tree, scale: Vec2, mut bitmap: Bitmap) -> Bitmap {
    let (width, height) = bitmap.dimensions();
    if let Some(mut target) = tiny_skia::PixmapMut::from_bytes(&mut bitmap, width, height) {
        resvg::render(tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut target);
    }
    bitmap
}

pub(crate) fn parse(bytes: &[u8]) -> Result<usvg::Tree, String> {
    let mut resolvers = usvg::Resolvers::default();
    // The default would read any file of the machine that the picture names.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers)
        .map_err(|error| format!("it is not an SVG: {error}"))
}
