//! A draw list as a PNG, with no window.

use std::path::Path;

use glam::UVec2;
use reprise_scene::DrawList;

use crate::readback::Readback;
use crate::scenery::Detail;
use crate::{Gpu, Painter, RenderError, begin_pass};

/// Writes the end of the list's tick, a pixel for each unit of the view, or fewer if the view is larger than 4096.
pub fn screenshot(list: &DrawList, path: &Path) -> Result<(), RenderError> {
    let gpu =
        Gpu::with_instance(wgpu::InstanceDescriptor::new_without_display_handle, |instance| Gpu::open(instance, None))?;
    let limit = gpu.device.limits().max_texture_dimension_2d.min(4096) as f32;
    let pixels = (list.view * (limit / list.view.max_element()).min(1.0)).round().as_uvec2().max(UVec2::ONE);
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let target = Readback::new(&gpu, pixels, format);
    let (mut painter, mut encoder) = (Painter::new(&gpu, format, Detail::FULL), gpu.encoder("screenshot"));
    painter.prepare(&gpu, list, pixels);
    painter.paint(&gpu, &mut begin_pass(&mut encoder, &target.texture, list.background), list, 1.0, UVec2::ZERO);
    gpu.queue.submit([encoder.finish()]);
    let failed = |cause: &dyn ToString| RenderError::Screenshot(format!("{}: {}", path.display(), cause.to_string()));
    let mut rows = Vec::new();
    target.read(&gpu, |row| rows.extend_from_slice(row)).map_err(|cause| failed(&cause))?;
    image::save_buffer_with_format(path, &rows, pixels.x, pixels.y, image::ColorType::Rgba8, image::ImageFormat::Png)
        .map_err(|error| failed(&error))
}
