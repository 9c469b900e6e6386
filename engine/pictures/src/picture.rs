//! SVG and PNG files, decoded once and turned into pixels at whatever size the window needs.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2};
use image::imageops;
use reprise_guard::guarded;
use resvg::{tiny_skia, usvg};

use crate::cost::Cost;
use crate::drawing::Drawing;
use crate::markup::parse;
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
    /// An SVG that is more than a drawing.
    Tree(Arc<usvg::Tree>),
    Pixels(Bitmap),
}

/// A decoded picture.
pub struct Picture {
    /// The hash of its file.
    pub hash: u64,
    /// Its own size, in the game's units.
    pub size: Vec2,
    source: Source,
    cost: Cost,
    /// Why it has failed to rasterise. It is not tried again.
    fault: OnceLock<String>,
    is_fault_told: AtomicBool,
}

impl Picture {
    fn new(hash: u64, size: Vec2, source: Source, cost: Cost) -> Self {
        Self { hash, size, source, cost, fault: OnceLock::new(), is_fault_told: false.into() }
    }

    fn of_pixels(hash: u64, pixels: Bitmap) -> Self {
        Self::new(hash, UVec2::from(pixels.dimensions()).as_vec2(), Source::Pixels(pixels), Cost::default())
    }

    /// Decodes a PNG if the name says so, and otherwise an SVG.
    pub fn decode(asset: &Asset) -> Result<Self, String> {
        Self::of_file(&asset.name, asset.hash, asset.as_ref())
    }

    /// As [`Self::decode`], for a thread that can have no [`Asset`].
    pub fn of_file(name: &str, hash: u64, bytes: &[u8]) -> Result<Self, String> {
        if Self::names_pixels(name) { Self::from_pixels(hash, bytes) } else { guarded(|| Self::from_svg(hash, bytes)) }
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
        let cost = Cost::of(&tree)?;
        let (source, cost) = match Drawing::of(&tree) {
            Some(drawing) => (Source::Drawing(drawing), cost.with_vello()),
            None => (Source::Tree(tree.into()), cost),
        };
        Ok(Self::new(hash, size, source, cost))
    }

    /// Decodes a PNG or a JPEG.
    pub fn from_pixels(hash: u64, bytes: &[u8]) -> Result<Self, String> {
        guarded(|| Ok(Self::of_pixels(hash, pixels::decode(bytes)?)))
    }

    /// A loud chequerboard that stands in for a picture that cannot be read.
    pub fn placeholder(hash: u64) -> Self {
        let pixels = Bitmap::from_fn(32, 32, |x, y| {
            if (x / 8 + y / 8) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] }.into()
        });
        Self::of_pixels(hash, pixels)
    }

    /// Whether it has no more detail than its own size shows.
    pub fn is_pixels(&self) -> bool {
        matches!(self.source, Source::Pixels(_))
    }

    /// An estimate of the seconds that it takes to rasterise as that many pixels, beyond what it takes at any size.
    pub fn seconds_for(&self, pixels: UVec2) -> f64 {
        self.cost.seconds_for_scale((pixels.as_vec2() / self.size).max_element().into())
    }

    /// The picture as that many pixels. One that would take too long at that size is drawn smaller and enlarged.
    /// One that breaks the rasteriser is the placeholder, and has a fault.
    pub fn rasterise(&self, pixels: UVec2) -> Bitmap {
        if self.fault.get().is_some() {
            return Self::placeholder(self.hash).rasterise(pixels);
        }
        let mut affordable = pixels;
        while affordable != UVec2::ONE && !self.cost.allows((affordable.as_vec2() / self.size).max_element().into()) {
            affordable = (affordable * 2 / 3).max(UVec2::ONE);
        }
        let (blank, scale) = (|| Bitmap::new(affordable.x, affordable.y), affordable.as_vec2() / self.size);
        let drawn = match &self.source {
            Source::Pixels(own) => return resized(Cow::Borrowed(own), pixels),
            Source::Drawing(drawing) => reprise_guard::catch(|| drawing.rasterise(scale, blank())),
            Source::Tree(tree) => {
                let (tree, bitmap) = (tree.clone(), blank());
                // After a shape with huge coordinates, tiny-skia's blitter panics again as it is dropped.
                reprise_guard::catch_without_unwinding(move || rasterise_tree(&tree, scale, bitmap))
            }
        };
        match drawn {
            Ok(drawn) => resized(Cow::Owned(drawn), pixels),
            Err(stop) => {
                self.fault.get_or_init(|| stop.to_string());
                Self::placeholder(self.hash).rasterise(pixels)
            }
        }
    }

    /// Why it has failed to rasterise, if it has and that has not been told.
    pub fn take_fault(&self) -> Option<String> {
        let fault = self.fault.get()?;
        let was_told = self.is_fault_told.swap(true, Ordering::Relaxed);
        if was_told { None } else { Some(fault.clone()) }
    }
}

fn resized(bitmap: Cow<Bitmap>, pixels: UVec2) -> Bitmap {
    if UVec2::from(bitmap.dimensions()) == pixels {
        bitmap.into_owned()
    } else {
        imageops::resize(&*bitmap, pixels.x, pixels.y, imageops::FilterType::Triangle)
    }
}

pub(crate) fn rasterise_tree(tree: &usvg::Tree, scale: Vec2, mut bitmap: Bitmap) -> Bitmap {
    let (width, height) = bitmap.dimensions();
    if let Some(mut target) = tiny_skia::PixmapMut::from_bytes(&mut bitmap, width, height) {
        resvg::render(tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut target);
    }
    bitmap
}
