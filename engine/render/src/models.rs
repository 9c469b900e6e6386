//! Models and their textures on the GPU: uploaded on first use, and dropped once unused for a while.

use std::collections::hash_map::Entry;

use glam::{UVec2, Vec4};
use image::imageops;
use reprise_scene::{Batch, Bitmap, Picture, Surface};
use rustc_hash::FxHashMap;
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BindingResource, BufferUsages};

use crate::Gpu;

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

fn filled(gpu: &Gpu, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
}

/// A texture with all its smaller sizes, and with straight alpha, as the shader lights it.
fn mipmapped(gpu: &Gpu, mut bitmap: Bitmap) -> wgpu::TextureView {
    let size = wgpu::Extent3d { width: bitmap.width(), height: bitmap.height(), depth_or_array_layers: 1 };
    let (levels, mut bytes) = (size.max_mips(wgpu::TextureDimension::D2), Vec::new());
    for _ in 0..levels {
        let straight = |part: u8, alpha: u8| (u32::from(part) * 255 / u32::from(alpha.max(1))).min(255) as u8;
        bytes.extend(
            bitmap.pixels().flat_map(|&image::Rgba([r, g, b, a])| [straight(r, a), straight(g, a), straight(b, a), a]),
        );
        bitmap = imageops::thumbnail(&bitmap, (bitmap.width() / 2).max(1), (bitmap.height() / 2).max(1));
    }
    let described = wgpu::TextureDescriptor {
        mip_level_count: levels,
        ..crate::gpu::describe(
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

    fn texture(&mut self, gpu: &Gpu, picture: Option<&Picture>) -> wgpu::TextureView {
        let Some(picture) = picture else { return self.white.clone() };
        let upload = || {
            let (side, limit) = (picture.size.max_element(), gpu.device.limits().max_texture_dimension_2d as f32);
            let wanted = if picture.is_pixels() { side } else { side.max(VECTOR_SIDE) }.min(limit);
            mipmapped(gpu, picture.rasterise((picture.size * wanted / side).round().as_uvec2().max(UVec2::ONE)))
        };
        self.textures.entry(picture.hash).or_insert_with(upload).clone()
    }

    /// Makes sure that [`Self::get`] has what a batch needs.
    pub fn provide(&mut self, gpu: &Gpu, batch: &Batch) {
        if let Entry::Occupied(mut known) = self.uploaded.entry(key(batch)) {
            known.get_mut().1 = self.now;
            return;
        }
        let mut bind = |surface: &Surface| {
            let color = self.texture(gpu, batch.texture.as_deref().or(surface.textures[0].as_deref()));
            let emission = self.texture(gpu, surface.textures[1].as_deref());
            let uniform = filled(gpu, bytemuck::bytes_of(&packed(surface)), BufferUsages::UNIFORM);
            let [color, emission] = [&color, &emission].map(BindingResource::TextureView);
            gpu.bind(
                &self.layout,
                [uniform.as_entire_binding(), color, emission, BindingResource::Sampler(&self.sampler)],
            )
        };
        let uploaded = Uploaded {
            surfaces: batch.model.parts.iter().map(|(surface, _)| bind(surface)).collect(),
            vertices: filled(gpu, bytemuck::cast_slice(&batch.model.vertices), BufferUsages::VERTEX),
            indices: filled(gpu, bytemuck::cast_slice(&batch.model.indices), BufferUsages::INDEX),
        };
        self.uploaded.insert(key(batch), (uploaded, self.now));
    }

    pub fn get(&self, batch: &Batch) -> &Uploaded {
        &self.uploaded[&key(batch)].0
    }
}
