//! Text: shaping, wrapping and glyph pictures, from the bundled fonts and those that packages bring.

use std::rc::Rc;
use std::sync::Arc;

use cosmic_text::{Attrs, Buffer, CacheKey, Family, FontSystem, Metrics, Shaping, SwashCache, SwashContent, fontdb};
use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::{Asset, Bitmap};

/// The default font, as a TrueType file.
pub static SANS: &[u8] = include_bytes!("../fonts/DejaVuSans.ttf");
static BOLD: &[u8] = include_bytes!("../fonts/DejaVuSans-Bold.ttf");
static ITALIC: &[u8] = include_bytes!("../fonts/DejaVuSerif-Italic.ttf");
/// Chinese and Japanese. It is large, so it is read only for a glyph that the others lack.
pub static FALLBACK: &[u8] = include_bytes!("../fonts/DroidSansFallbackFull.ttf");
/// Text is shaped at this size and scaled, so that text which grows or shrinks is shaped once.
const SHAPING_SIZE: f32 = 64.0;
const LINE_HEIGHT: f32 = 1.25;
const MAX_CACHED_LAYOUTS: usize = 4096;

/// A typeface.
#[derive(Clone)]
pub enum Face {
    /// The default.
    Sans,
    /// Its bold.
    Bold,
    /// A serif italic.
    Italic,
    /// A TrueType or OpenType file.
    File(Asset),
}

/// Where lines of different lengths sit in their box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Align {
    /// At its left.
    Left,
    /// In its middle.
    Center,
    /// At its right.
    Right,
}

impl Align {
    /// From 0 at the left to 1 at the right.
    pub fn share(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

/// How to set a text.
#[derive(Clone)]
pub struct Lettering {
    /// The typeface.
    pub face: Face,
    /// The height of an em.
    pub size: f32,
    /// Lines wrap at this width.
    pub width: Option<f32>,
    /// Where lines sit.
    pub align: Align,
}

/// Tells a glyph from every other.
pub type GlyphKey = CacheKey;

/// One glyph of one font.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    /// Which one.
    pub key: GlyphKey,
    /// The height of an em, in the game's units.
    pub size: f32,
}

/// A text that has been set.
pub struct Layout {
    /// Each glyph with the place of its origin, from the top left of the box.
    pub glyphs: Vec<(Glyph, Vec2)>,
    /// The box around the lines.
    pub size: Vec2,
}

/// The fonts. They are read on first use.
#[derive(Default)]
pub struct Fonts {
    system: Option<(FontSystem, SwashCache)>,
    /// By the hash of a package's font file; `None` if it holds no font.
    loaded: FxHashMap<u64, Option<fontdb::ID>>,
    has_fallback: bool,
    layouts: FxHashMap<(String, u64, Option<u32>, Align), Rc<Layout>>,
}

impl Fonts {
    fn system(&mut self) -> &mut (FontSystem, SwashCache) {
        self.system.get_or_insert_with(|| {
            let mut fonts = fontdb::Database::new();
            for bytes in [SANS, BOLD, ITALIC] {
                fonts.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
            }
            (FontSystem::new_with_locale_and_db("en".into(), fonts), SwashCache::new())
        })
    }

    /// Reads a package's font. Returns whether it is one.
    pub fn load(&mut self, file: &Asset) -> bool {
        if !self.loaded.contains_key(&file.hash) {
            let source = fontdb::Source::Binary(Arc::new(file.as_ref().to_vec()));
            let face = self.system().0.db_mut().load_font_source(source).first().copied();
            self.loaded.insert(file.hash, face);
        }
        self.loaded[&file.hash].is_some()
    }

    /// Sets a text.
    pub fn layout(&mut self, text: &str, lettering: &Lettering) -> Layout {
        let scale = lettering.size / SHAPING_SIZE;
        let face = match &lettering.face {
            Face::Sans => 0,
            Face::Bold => 1,
            Face::Italic => 2,
            Face::File(file) => file.hash,
        };
        let key = (text.to_string(), face, lettering.width.map(|width| (width / scale) as u32), lettering.align);
        if self.layouts.len() > MAX_CACHED_LAYOUTS {
            self.layouts.clear();
        }
        let shaped = match self.layouts.get(&key) {
            Some(shaped) => shaped.clone(),
            None => {
                let shaped = Rc::new(self.shape(text, lettering, key.2));
                self.layouts.insert(key, shaped.clone());
                shaped
            }
        };
        let glyphs =
            shaped.glyphs.iter().map(|&(glyph, place)| (Glyph { size: lettering.size, ..glyph }, place * scale));
        Layout { glyphs: glyphs.collect(), size: shaped.size * scale }
    }

    fn shape(&mut self, text: &str, lettering: &Lettering, width: Option<u32>) -> Layout {
        let own =
            if let Face::File(file) = &lettering.face { self.loaded.get(&file.hash).copied().flatten() } else { None };
        let system = &mut self.system().0;
        let own = own.and_then(|id| system.db().face(id)).cloned();
        let sans = Attrs::new().family(Family::Name("DejaVu Sans"));
        let attrs = match (&lettering.face, &own) {
            (_, Some(face)) => sans.family(Family::Name(&face.families[0].0)).weight(face.weight).style(face.style),
            (Face::Bold, _) => sans.weight(fontdb::Weight::BOLD),
            (Face::Italic, _) => sans.family(Family::Name("DejaVu Serif")).style(fontdb::Style::Italic),
            _ => sans,
        };
        let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, LINE_HEIGHT));
        buffer.set_size(width.map(|width| width as f32), None);
        buffer.set_text(text, &attrs, Shaping::Advanced, None);
        buffer.shape_until_scroll(system, false);
        let is_lacking = buffer.layout_runs().flat_map(|run| run.glyphs).any(|glyph| glyph.glyph_id == 0);
        if is_lacking && !self.has_fallback {
            self.has_fallback = true;
            self.system().0.db_mut().load_font_source(fontdb::Source::Binary(Arc::new(FALLBACK)));
            return self.shape(text, lettering, width);
        }
        let size = buffer
            .layout_runs()
            .fold(Vec2::ZERO, |size, run| size.max(Vec2::new(run.line_w, run.line_top + run.line_height)));
        let mut glyphs = Vec::new();
        for run in buffer.layout_runs() {
            let left = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let start = Vec2::new((size.x - run.line_w) * lettering.align.share() - left, run.line_y);
            for glyph in run
                .glyphs
                .iter()
                .filter(|glyph| !run.text.get(glyph.start..glyph.end).is_some_and(|part| part.trim().is_empty()))
            {
                let (key, ..) = CacheKey::new(
                    glyph.font_id,
                    glyph.glyph_id,
                    0.0,
                    (0.0, 0.0),
                    glyph.font_weight,
                    glyph.cache_key_flags,
                );
                let nudge = Vec2::new(glyph.x_offset, -glyph.y_offset) * SHAPING_SIZE;
                glyphs.push((Glyph { key, size: SHAPING_SIZE }, start + Vec2::new(glyph.x, glyph.y) + nudge));
            }
        }
        Layout { glyphs, size }
    }

    /// A glyph in white with an em of that many pixels, and where its top left corner is from its origin.
    pub fn rasterise(&mut self, glyph: GlyphKey, pixels: f32) -> Option<(Bitmap, IVec2)> {
        let (system, swash) = self.system();
        let key = CacheKey { font_size_bits: pixels.to_bits(), ..glyph };
        // A glyph that breaks the rasteriser has no ink.
        let image = reprise_guard::catch(|| swash.get_image_uncached(system, key)).ok()??;
        let rgba = match image.content {
            SwashContent::Mask => image.data.iter().flat_map(|coverage| [*coverage; 4]).collect(),
            SwashContent::Color | SwashContent::SubpixelMask => image.data,
        };
        let bitmap = Bitmap::from_raw(image.placement.width, image.placement.height, rgba)
            .filter(|bitmap| !bitmap.is_empty())?;
        Some((bitmap, IVec2::new(image.placement.left, -image.placement.top)))
    }
}
