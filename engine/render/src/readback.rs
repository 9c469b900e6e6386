//! A target whose pixels come back to the processor.

use glam::UVec2;

use crate::Gpu;
use crate::painter::buffer;

/// Pixels come back this many rows at a time, which spares a whole second copy of them.
const BAND: u32 = 128;

pub(crate) struct Readback {
    pub texture: wgpu::Texture,
    copy: wgpu::Buffer,
    stride: u32,
}

impl Readback {
    /// `format` has four bytes to a pixel.
    pub fn new(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Self {
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        Self {
            texture: gpu.texture(
                "readback",
                size,
                format,
                wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            ),
            copy: buffer(gpu, "readback", u64::from(stride) * u64::from(BAND), wgpu::BufferUsages::MAP_READ),
            stride,
        }
    }

    /// Waits for all that has been submitted, and shows `visit` each row from the top.
    pub fn read(&self, gpu: &Gpu, mut visit: impl FnMut(&[u8])) -> Result<(), String> {
        let whole = self.texture.size();
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(self.stride), rows_per_image: None };
        for y in (0..whole.height).step_by(BAND as usize) {
            let (origin, height) = (wgpu::Origin3d { x: 0, y, z: 0 }, BAND.min(whole.height - y));
            let mut encoder = gpu.encoder("readback");
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &self.copy, layout },
                wgpu::Extent3d { height, ..whole },
            );
            gpu.queue.submit([encoder.finish()]);
            self.copy.map_async(wgpu::MapMode::Read, .., |_| {});
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
            let mapped = self.copy.get_mapped_range(..).map_err(|error| error.to_string())?;
            for row in mapped.chunks(self.stride as usize).take(height as usize) {
                visit(&row[..whole.width as usize * 4]);
            }
            drop(mapped);
            self.copy.unmap();
        }
        Ok(())
    }
}
