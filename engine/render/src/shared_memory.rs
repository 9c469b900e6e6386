//! Shows a software rasteriser's frames through X11's shared memory. Mesa would send each down the socket,
//! which takes half of a 60 Hz frame.

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::UVec2;
use wgpu::DisplayAndWindowHandle;

use crate::Gpu;
use crate::readback::Readback;

pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;

type Window = Arc<dyn DisplayAndWindowHandle>;

pub(crate) struct SharedMemory {
    surface: softbuffer::Surface<Window, Window>,
    target: Option<Readback>,
}

impl SharedMemory {
    /// `None` unless the device is Vulkan in software and the window is X11's, or if `$WGPU_BACKEND` has made the choice.
    pub fn new(gpu: &Gpu, window: Window) -> Option<Self> {
        let about = gpu.adapter.get_info();
        let is_wanted = about.device_type == wgpu::DeviceType::Cpu && about.backend == wgpu::Backend::Vulkan;
        if !is_wanted || wgpu::Backends::from_env().is_some() {
            return None;
        }
        let context = softbuffer::Context::new(window.clone()).ok()?;
        Some(Self { surface: softbuffer::Surface::new(&context, window).ok()?, target: None })
    }

    pub fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Option<wgpu::Texture> {
        self.surface.resize(NonZeroU32::new(size.x)?, NonZeroU32::new(size.y)?).ok()?;
        self.target.take_if(|it| UVec2::new(it.texture.width(), it.texture.height()) != size);
        Some(self.target.get_or_insert_with(|| Readback::new(gpu, size, FORMAT)).texture.clone())
    }

    pub fn present(&mut self, gpu: &Gpu) -> Option<()> {
        let mut buffer = self.surface.buffer_mut().ok()?;
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut buffer);
        let copy = |row: &[u8]| {
            if let Some(out) = rest.split_off_mut(..row.len()) {
                out.copy_from_slice(row);
            }
        };
        self.target.as_ref()?.read(gpu, copy).ok()?;
        buffer.present().ok()
    }
}
