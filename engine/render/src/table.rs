//! A table of numbers that a shader reads from a texture, since WebGL 2 has no storage buffers.

use glam::{UVec2, Vec4};

use crate::Gpu;

/// A frame's uniforms and its table, bound together.
pub(crate) struct Table {
    label: &'static str,
    pub uniforms: wgpu::Buffer,
    layout: wgpu::BindGroupLayout,
    bound: Option<(wgpu::Texture, wgpu::BindGroup)>,
}

impl Table {
    pub fn new(gpu: &Gpu, label: &'static str, layout: wgpu::BindGroupLayout, uniform_bytes: usize) -> Self {
        let uniforms = crate::painter::buffer(gpu, label, uniform_bytes as u64, wgpu::BufferUsages::UNIFORM);
        Self { label, uniforms, layout, bound: None }
    }

    /// Replaces its contents with entries of `TEXELS` texels, that many to a row.
    pub fn upload<const TEXELS: usize>(&mut self, gpu: &Gpu, mut entries: Vec<[Vec4; TEXELS]>, per_row: usize) {
        let size = UVec2::new((per_row * TEXELS) as u32, entries.len().div_ceil(per_row).max(1) as u32);
        entries.resize(size.y as usize * per_row, [Vec4::ZERO; TEXELS]);
        self.bound.take_if(|(texture, _)| texture.height() < size.y);
        let (texture, _) = self.bound.get_or_insert_with(|| {
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture = gpu.texture(
                self.label,
                size.with_y(size.y.next_power_of_two()),
                wgpu::TextureFormat::Rgba32Float,
                usage,
            );
            let view = texture.create_view(&Default::default());
            let resources = [self.uniforms.as_entire_binding(), wgpu::BindingResource::TextureView(&view)];
            (texture, gpu.bind(self.label, &self.layout, resources))
        });
        gpu.upload(texture, UVec2::ZERO, size, bytemuck::cast_slice(entries.as_flattened()));
    }

    /// `None` until the first upload.
    pub fn group(&self) -> Option<&wgpu::BindGroup> {
        self.bound.as_ref().map(|(_, group)| group)
    }
}
