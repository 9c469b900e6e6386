//! Models and their textures on the GPU: uploaded on first use, and dropped once unused for a while.

use glam::{UVec2, Vec4};
use reprise_jobs::share;
use reprise_scene::{Batch, Bitmap, Picture, Surface};
use rustc_hash::FxHashMap;
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BindingResource, BufferUsages};

use crate::Gpu;
use crate::atlas::PICTURE_NANOSECONDS;

/// What has not been drawn for this many ticks goes.
const IDLE: u64 = 1800;
/// The longer side of a vector picture that is a texture.
const VECTOR_SIDE: f32 = 512.0;

/// A model with one texture or another.
pub(crate) struct Uploaded {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// One for each of the model's parts.
    pub surfaces: Vec<wgpu::BindGroup>,
}

pub(crate) struct Models {
    pub layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    white: wgpu::TextureView,
    /// By the hashes of the model and the texture, with when each was last used.
    uploaded: FxHashMap<(u64, Option<u64>), (Uploaded, u64)>,
    textures: FxHashMap<u64, wgpu::TextureView>,
    now: u64,
}

fn filled(gpu: &Gpu, label: &str, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&BufferInitDescriptor { label: Some(label), contents, usage })
}

/// Half the size, each pixel the mean of four.
fn halved(bitmap: &Bitmap) -> Bitmap {
    let (size, pixels) = (UVec2::from(bitmap.dimensions()), bitmap.as_chunks::<4>().0);
    let mut half = Bitmap::new((size.x / 2).max(1), (size.y / 2).max(1));
    let (width, half_width) = (size.x as usize, half.width() as usize);
    let (right, down) = (usize::from(size.x > 1), usize::from(size.y > 1) * width);
    for (y, row) in half.as_chunks_mut::<4>().0.chunks_mut(half_width).enumerate() {
        for (first, mean) in (2 * y * width..).step_by(2).zip(row) {
            let [a, b, c, d] =
                [pixels[first], pixels[first + right], pixels[first + down], pixels[first + down + right]];
            let part =
                |i: usize| ((u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]) + 2) / 4) as u8;
            *mean = [part(0), part(1), part(2), part(3)];
        }
    }
    half
}

fn upload(gpu: &Gpu, picture: &Picture) -> wgpu::TextureView {
    let (side, limit) = (picture.size.max_element(), gpu.device.limits().max_texture_dimension_2d as f32);
    let wanted = if picture.is_pixels() { side } else { side.max(VECTOR_SIDE) }.min(limit);
    mipmapped(gpu, picture.rasterise((picture.size * wanted / side).round().as_uvec2().max(UVec2::ONE)))
}

/// A surface's pictures in a batch: its colour's and its emission's.
fn pictures<'a>(batch: &'a Batch, surface: &'a Surface) -> [Option<&'a Picture>; 2] {
    [batch.texture.as_deref().or(surface.textures[0].as_deref()), surface.textures[1].as_deref()]
}

/// A texture with all its smaller sizes, and with straight alpha, as the shader lights it.
fn mipmapped(gpu: &Gpu, mut bitmap: Bitmap) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: bitmap.width(), height: bitmap.height(), depth_or_array_layers: 1 };
    let (levels, mut bytes) = (size.max_mips(wgpu::TextureDimension::D2), Vec::with_capacity(bitmap.len() * 3 / 2));
    for _ in 0..levels {
        bytes.extend_from_slice(&bitmap);
        bitmap = halved(&bitmap);
    }
    for [color @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
        *color = color.map(|part| (u32::from(part) * 255 / u32::from(*alpha).max(1)).min(255) as u8);
    }
    let described = wgpu::TextureDescriptor {
        mip_level_count: levels,
        ..crate::gpu::describe(
            "model texture",
            UVec2::new(size.width, size.height),
            wgpu::TextureFormat::Rgba8UnormSrgb,
            wgpu::TextureUsages::TEXTURE_BINDING,
        )
    };
    let texture = gpu.device.create_texture_with_data(&gpu.queue, &described, TextureDataOrder::LayerMajor, &bytes);
    texture.create_view(&Default::default())
}

fn packed(it: &Surface) -> [Vec4; 4] {
    let traits = Vec4::new(it.roughness, it.metal, it.is_blended.into(), it.is_two_sided.into());
    [it.color, it.emission.extend(it.cutoff), traits, Vec4::splat(it.is_unlit.into())]
}

fn key(batch: &Batch) -> (u64, Option<u64>) {
    (batch.model.hash, batch.texture.as_ref().map(|texture| texture.hash))
}

impl Models {
    pub fn new(gpu: &Gpu, layout: wgpu::BindGroupLayout) -> Self {
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("model texture"),
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let white = mipmapped(gpu, Bitmap::from_pixel(1, 1, [255; 4].into()));
        Self { layout, sampler, white, uploaded: FxHashMap::default(), textures: FxHashMap::default(), now: 0 }
    }

    pub fn begin_tick(&mut self) {
        self.now += 1;
        if self.now.is_multiple_of(IDLE) {
            self.uploaded.retain(|_, (_, used)| self.now - *used < IDLE);
            // Those still in use live on in their bind groups.
            self.textures.clear();
        }
    }

    /// Makes sure that [`Self::get`] has what these batches need.
    pub fn provide<'a>(&mut self, gpu: &Gpu, batches: impl Iterator<Item = &'a Batch> + Clone) {
        let new = batches.clone().filter(|batch| !self.uploaded.contains_key(&key(batch)));
        let wanted = new.flat_map(|batch| batch.model.parts.iter().flat_map(|(surface, _)| pictures(batch, surface)));
        let lacking = wanted.flatten().filter(|it| !self.textures.contains_key(&it.hash)).map(|it| (it.hash, it));
        let jobs: Vec<_> = FxHashMap::from_iter(lacking).into_values().collect();
        let nanoseconds = jobs.len() * PICTURE_NANOSECONDS;
        self.textures.extend(share(jobs, nanoseconds, |picture| (picture.hash, upload(gpu, picture))));
        for batch in batches {
            let bind = |surface: &Surface| {
                let views = pictures(batch, surface).map(|it| it.map_or(&self.white, |it| &self.textures[&it.hash]));
                let [color, emission] = views.map(BindingResource::TextureView);
                let uniform = filled(gpu, "surface", bytemuck::bytes_of(&packed(surface)), BufferUsages::UNIFORM);
                let sampler = BindingResource::Sampler(&self.sampler);
                gpu.bind("surface", &self.layout, [uniform.as_entire_binding(), color, emission, sampler])
            };
            let upload = || Uploaded {
                surfaces: batch.model.parts.iter().map(|(surface, _)| bind(surface)).collect(),
                vertices: filled(
                    gpu,
                    "model vertices",
                    bytemuck::cast_slice(&batch.model.vertices),
                    BufferUsages::VERTEX,
                ),
                indices: filled(gpu, "model indices", bytemuck::cast_slice(&batch.model.indices), BufferUsages::INDEX),
            };
            self.uploaded.entry(key(batch)).or_insert_with(|| (upload(), 0)).1 = self.now;
        }
    }

    pub fn get(&self, batch: &Batch) -> &Uploaded {
        &self.uploaded[&key(batch)].0
    }
}
