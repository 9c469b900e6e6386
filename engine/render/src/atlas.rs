//! Pictures and glyphs on the GPU, each at the sizes at which it is seen. All but backdrops share pages.

use std::cmp::Reverse;

use glam::{IVec2, UVec2, Vec2};
use guillotiere::{AtlasAllocator, size2};
use reprise_jobs::share;
use reprise_scene::{Bitmap, Fonts, GlyphKey, Picture};
use rustc_hash::FxHashMap;

use crate::Gpu;

/// A shared page's width and greatest height, which every device can hold. No side of one is a power of two, since a
/// software rasteriser would compile its shaders once more for that case.
const PAGE: u32 = 2040;
const FIRST_HEIGHT: u32 = 3;
/// A picture with more pixels than this gets a page to itself.
const MAX_SHARED: u32 = PAGE * PAGE / 6;
/// Past this many pixels, the atlas starts afresh.
const BUDGET: u64 = 96 << 20;

/// A rough cost of rasterising and uploading one picture.
pub(crate) const PICTURE_NANOSECONDS: usize = 2_000_000;

/// Where some pixels are.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub page: u32,
    pub corner: UVec2,
    pub size: UVec2,
}

/// A picture that is to be shown.
pub(crate) struct Wanted<'a> {
    pub picture: &'a Picture,
    pub pixels: UVec2,
    /// Such a one gets a page to itself, since to fill its pixels takes longer than to change pages.
    pub is_backdrop: bool,
}

struct Page {
    /// A shared page's is only as tall as what it holds.
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
    room: Option<AtlasAllocator>,
}

pub(crate) struct Atlas {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pages: Vec<Page>,
    pictures: FxHashMap<(u64, UVec2), Region>,
    /// By glyph and quarter pixels to the em, with the offset of its corner. `None` has no ink.
    glyphs: FxHashMap<(GlyphKey, u32), Option<(Region, IVec2)>>,
}

/// Finds the corner of a free rectangle, making `room` taller if it must and can.
fn allocate(room: &mut AtlasAllocator, size: IVec2) -> Option<IVec2> {
    let wanted = size2(size.x, size.y);
    let (mut found, height) = (room.allocate(wanted), room.size().height);
    if found.is_none() && height + size.y <= PAGE as i32 {
        room.grow(size2(PAGE as i32, ((height + size.y.max(height / 8).max(64)) | 1).min(PAGE as i32)));
        found = room.allocate(wanted);
    }
    found.map(|it| it.rectangle.min.to_array().into())
}

impl Page {
    fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    /// In a shared page, the pixels get their edge repeated all round, so that a neighbour never bleeds in.
    fn write(&self, gpu: &Gpu, region: Region, bitmap: &Bitmap) {
        if self.room.is_none() {
            return gpu.upload(&self.texture, region.corner, region.size, bitmap);
        }
        let rows = bitmap.chunks(bitmap.width() as usize * 4);
        let mut framed = Vec::with_capacity((region.size + 2).element_product() as usize * 4);
        for row in rows.clone().take(1).chain(rows.clone()).chain(rows.last()) {
            for part in [&row[..4], row, &row[row.len() - 4..]] {
                framed.extend_from_slice(part);
            }
        }
        gpu.upload(&self.texture, region.corner - 1, region.size + 2, &framed);
    }
}

impl Atlas {
    pub fn new(gpu: &Gpu, layout: wgpu::BindGroupLayout) -> Self {
        let smooth = wgpu::SamplerDescriptor {
            label: Some("atlas"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let (pages, pictures, glyphs) = Default::default();
        Self { layout, sampler: gpu.device.create_sampler(&smooth), pages, pictures, glyphs }
    }

    /// Makes sure that there is a page, and room for what a frame may add.
    pub fn begin_frame(&mut self, gpu: &Gpu) {
        if self.pages.iter().map(|page| page.size().as_u64vec2().element_product()).sum::<u64>() > BUDGET {
            (self.pages, self.pictures, self.glyphs) = Default::default();
        }
        if self.pages.is_empty() {
            self.add_shared_page(gpu);
        }
    }

    fn page(&self, gpu: &Gpu, size: UVec2, room: Option<AtlasAllocator>) -> Page {
        let copies = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
        let texture = gpu.texture(
            "atlas page",
            size,
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::TEXTURE_BINDING | copies,
        );
        let view = texture.create_view(&Default::default());
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&self.sampler)];
        Page { texture, group: gpu.bind("atlas page", &self.layout, resources), room }
    }

    fn add_shared_page(&mut self, gpu: &Gpu) {
        let room = AtlasAllocator::new(size2(PAGE as i32, FIRST_HEIGHT as i32));
        self.pages.push(self.page(gpu, UVec2::new(PAGE, FIRST_HEIGHT), Some(room)));
    }

    /// Finds a place, which [`Self::lengthen`] must then make.
    fn place(&mut self, gpu: &Gpu, size: UVec2, is_backdrop: bool) -> Region {
        if is_backdrop || size.max_element() + 2 + FIRST_HEIGHT > PAGE || size.element_product() > MAX_SHARED {
            self.pages.push(self.page(gpu, size, None));
            return Region { page: self.pages.len() as u32 - 1, corner: UVec2::ZERO, size };
        }
        let fit = |(page, it): (u32, &mut Page)| {
            let corner = allocate(it.room.as_mut()?, size.as_ivec2() + 2)?;
            Some(Region { page, corner: corner.as_uvec2() + 1, size })
        };
        loop {
            match (0..).zip(&mut self.pages).find_map(fit) {
                Some(region) => return region,
                None => self.add_shared_page(gpu),
            }
        }
    }

    /// Makes a shared page's texture as tall as its room has grown.
    fn lengthen(&mut self, gpu: &Gpu, page: u32) {
        let (page, height) = (page as usize, self.pages[page as usize].size().y);
        if let Some(room) = self.pages[page].room.take_if(|room| room.size().height as u32 > height) {
            let size = UVec2::new(PAGE, room.size().height as u32);
            let (longer, old) = (self.page(gpu, size, Some(room)), &self.pages[page].texture);
            let mut encoder = gpu.encoder("longer atlas page");
            encoder.copy_texture_to_texture(old.as_image_copy(), longer.texture.as_image_copy(), old.size());
            gpu.queue.submit([encoder.finish()]);
            self.pages[page] = longer;
        }
    }

    pub fn group(&self, page: u32) -> &wgpu::BindGroup {
        &self.pages[page as usize].group
    }

    /// The size of a texel, as a share of a page. It holds until more is stored.
    pub fn texel(&self, page: u32) -> Vec2 {
        self.pages[page as usize].size().as_vec2().recip()
    }

    /// Rasterises whichever of these it does not hold.
    pub fn provide<'a>(&mut self, gpu: &Gpu, wanted: impl Iterator<Item = Wanted<'a>>) {
        let key = |it: &Wanted| (it.picture.hash, it.pixels);
        let mut lacking: Vec<_> = wanted.filter(|it| !self.pictures.contains_key(&key(it))).collect();
        // The tallest first, which packs best.
        lacking.sort_unstable_by_key(|it| Reverse((it.pixels.y, it.pixels.x, it.picture.hash)));
        lacking.dedup_by_key(|it| key(it));
        for it in &lacking {
            let region = self.place(gpu, it.pixels, it.is_backdrop);
            self.pictures.insert(key(it), region);
        }
        for it in &lacking {
            self.lengthen(gpu, self.pictures[&key(it)].page);
        }
        let nanoseconds = lacking.len() * PICTURE_NANOSECONDS;
        share(lacking, nanoseconds, |it| {
            let region = self.pictures[&key(&it)];
            self.pages[region.page as usize].write(gpu, region, &it.picture.rasterise(it.pixels));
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
            let mut stored = None;
            if let Some((bitmap, offset)) = image {
                let region = self.place(gpu, bitmap.dimensions().into(), false);
                self.lengthen(gpu, region.page);
                self.pages[region.page as usize].write(gpu, region, &bitmap);
                stored = Some((region, offset));
            }
            self.glyphs.insert((key, quarters), stored);
        }
        self.glyphs[&(key, quarters)]
    }
}
