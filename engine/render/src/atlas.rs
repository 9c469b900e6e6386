//! Pictures and glyphs on the GPU, each at the sizes at which it is seen. Small ones share pages.

use etagere::{AtlasAllocator, size2};
use glam::{IVec2, UVec2, Vec2};
use reprise_scene::{Bitmap, Fonts, GlyphKey, Picture};
use rustc_hash::FxHashMap;

use crate::Gpu;

const PAGE: u32 = 2048;
/// A picture with more pixels than this gets a page to itself.
const MAX_SHARED: u32 = PAGE * PAGE / 6;
/// Past this many pixels, the atlas starts afresh.
const BUDGET: u64 = 96 << 20;

/// Where some pixels are.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub page: u32,
    pub corner: UVec2,
    pub size: UVec2,
}

pub(crate) struct Page {
    texture: wgpu::Texture,
    pub group: wgpu::BindGroup,
    room: Option<AtlasAllocator>,
}

pub(crate) struct Atlas {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pub pages: Vec<Page>,
    pictures: FxHashMap<(u64, UVec2), Region>,
    /// By glyph and quarter pixels to the em, with the offset of its corner. `None` has no ink.
    glyphs: FxHashMap<(GlyphKey, u32), Option<(Region, IVec2)>>,
}

/// The pixels with their edge repeated all round, so that a neighbour never bleeds in.
fn framed(bitmap: &Bitmap) -> Vec<u8> {
    let (rows, mut framed) = (bitmap.chunks(bitmap.width() as usize * 4), Vec::new());
    for row in rows.clone().take(1).chain(rows.clone()).chain(rows.last()) {
        [&row[..4], row, &row[row.len() - 4..]].iter().for_each(|part| framed.extend_from_slice(part));
    }
    framed
}

impl Atlas {
    pub fn new(gpu: &Gpu, layout: wgpu::BindGroupLayout) -> Self {
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let (pages, pictures, glyphs) = Default::default();
        Self { layout, sampler: gpu.device.create_sampler(&smooth), pages, pictures, glyphs }
    }

    /// Makes sure that there is a page, and room for what a frame may add.
    pub fn begin_frame(&mut self, gpu: &Gpu) {
        if self.pages.iter().map(|page| u64::from(page.texture.width()) * u64::from(page.texture.height())).sum::<u64>()
            > BUDGET
        {
            (self.pages, self.pictures, self.glyphs) = Default::default();
        }
        if self.pages.is_empty() {
            self.add_page(gpu, UVec2::splat(PAGE / 2), true);
        }
    }

    fn add_page(&mut self, gpu: &Gpu, size: UVec2, is_shared: bool) {
        let texture = gpu.texture(
            size,
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        );
        let view = texture.create_view(&Default::default());
        let group = gpu.bind(
            &self.layout,
            [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&self.sampler)],
        );
        self.pages.push(Page {
            texture,
            group,
            room: is_shared.then(|| AtlasAllocator::new(size2(size.x as i32, size.y as i32))),
        });
    }

    fn store(&mut self, gpu: &Gpu, bitmap: &Bitmap) -> Region {
        let own = UVec2::from(bitmap.dimensions());
        let is_shared = own.max_element() + 2 <= PAGE && own.element_product() <= MAX_SHARED;
        let (rim, framed) = (u32::from(is_shared), is_shared.then(|| framed(bitmap)));
        let (size, pixels) = (own + 2 * rim, framed.as_deref().unwrap_or(bitmap));
        let fit = |(page, it): (u32, &mut Page)| {
            let corner = it.room.as_mut()?.allocate(size2(size.x as i32, size.y as i32))?.rectangle.min;
            Some(Region { page, corner: IVec2::new(corner.x, corner.y).as_uvec2(), size })
        };
        let region = (0..).zip(&mut self.pages).filter(|_| is_shared).find_map(fit).unwrap_or_else(|| {
            let page = self.pages.len() as u32;
            self.add_page(gpu, if is_shared { UVec2::splat(PAGE) } else { size }, is_shared);
            fit((page, &mut self.pages[page as usize])).unwrap_or(Region { page, corner: UVec2::ZERO, size })
        });
        gpu.upload(&self.pages[region.page as usize].texture, region.corner, size, pixels);
        Region { corner: region.corner + rim, size: own, ..region }
    }

    /// The size of a texel, as a share of the region's page.
    pub fn texel(&self, region: Region) -> Vec2 {
        let page = &self.pages[region.page as usize].texture;
        UVec2::new(page.width(), page.height()).as_vec2().recip()
    }

    /// Rasterises whichever of these it does not hold, on every core.
    pub fn provide<'a>(&mut self, gpu: &Gpu, wanted: impl Iterator<Item = (&'a Picture, UVec2)>) {
        let mut lacking: Vec<_> =
            wanted.filter(|(picture, pixels)| !self.pictures.contains_key(&(picture.hash, *pixels))).collect();
        lacking.sort_unstable_by_key(|(picture, pixels)| (pixels.element_product(), pixels.x, picture.hash));
        lacking.dedup_by_key(|(picture, pixels)| (picture.hash, *pixels));
        let threads = lacking.len().min(if lacking.len() > 1 {
            std::thread::available_parallelism().map_or(1, usize::from)
        } else {
            1
        });
        let (queue, (finished, bitmaps)) = (std::sync::Mutex::new(lacking), std::sync::mpsc::channel());
        std::thread::scope(|scope| {
            for finished in vec![finished; threads] {
                let jobs = std::iter::from_fn(|| queue.lock().ok()?.pop());
                scope.spawn(move || {
                    jobs.for_each(|(picture, pixels)| {
                        _ = finished.send(((picture.hash, pixels), picture.rasterise(pixels)))
                    })
                });
            }
            for (key, bitmap) in bitmaps {
                let region = self.store(gpu, &bitmap);
                self.pictures.insert(key, region);
            }
        });
    }

    pub fn picture(&self, picture: &Picture, pixels: UVec2) -> Option<Region> {
        self.pictures.get(&(picture.hash, pixels)).copied()
    }

    pub fn glyph(&mut self, gpu: &Gpu, fonts: &mut Fonts, key: GlyphKey, quarters: u32) -> Option<(Region, IVec2)> {
        if !self.glyphs.contains_key(&(key, quarters)) {
            let image = fonts
                .rasterise(key, quarters as f32 / 4.0)
                .filter(|(bitmap, _)| bitmap.width().max(bitmap.height()) <= PAGE);
            let stored = image.map(|(bitmap, offset)| (self.store(gpu, &bitmap), offset));
            self.glyphs.insert((key, quarters), stored);
        }
        self.glyphs[&(key, quarters)]
    }
}
