//! A draw list as a PNG, with no window.

use std::path::Path;

use glam::UVec2;
use reprise_scene::DrawList;

use crate::painter::buffer;
use crate::{Gpu, Painter, RenderError, begin_pass};

/// Writes the end of the list's tick, a pixel for each unit of the view, or fewer if the view is larger than 4096.
pub fn screenshot(list: &DrawList, path: &Path) -> Result<(), RenderError> {
    let gpu =
        Gpu::with_instance(wgpu::InstanceDescriptor::new_without_display_handle, |instance| Gpu::open(instance, None))?;
    let limit = gpu.device.limits().max_texture_dimension_2d.min(4096) as f32;
    let pixels = (list.view * (limit / list.view.max_element()).min(1.0)).round().as_uvec2().max(UVec2::ONE);
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let target = gpu.texture(pixels, format, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC);
    let (mut painter, mut encoder) =
        (Painter::new(&gpu, format), gpu.device.create_command_encoder(&Default::default()));
    painter.prepare(&gpu, list, pixels);
    painter.paint(&gpu, &mut begin_pass(&mut encoder, &target, list.background), list, 1.0, UVec2::ZERO);
    let stride = (pixels.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let copy = buffer(&gpu, u64::from(stride * pixels.y), wgpu::BufferUsages::MAP_READ);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &copy, layout },
        target.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    copy.map_async(wgpu::MapMode::Read, .., |_| {});
    let failed = |cause: &dyn ToString| RenderError::Screenshot(format!("{}: {}", path.display(), cause.to_string()));
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
    let mapped = copy.get_mapped_range(..).map_err(|error| failed(&error))?;
    let rows: Vec<u8> = mapped.chunks(stride as usize).flat_map(|row| &row[..pixels.x as usize * 4]).copied().collect();
    image::save_buffer_with_format(path, &rows, pixels.x, pixels.y, image::ColorType::Rgba8, image::ImageFormat::Png)
        .map_err(|error| failed(&error))
}
