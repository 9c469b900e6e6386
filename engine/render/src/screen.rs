//! A window's surface.

use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture as Current;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use crate::gpu::no_device;
use crate::scenery::Detail;
#[cfg(target_os = "linux")]
use crate::shared_memory::{FORMAT, SharedMemory};
use crate::{Gpu, Painter, RenderError};

/// A device and the surface that it draws to.
pub struct Screen {
    /// The device.
    pub gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    /// The frame being drawn.
    frame: Option<wgpu::SurfaceTexture>,
    /// Takes the place of the surface.
    #[cfg(target_os = "linux")]
    shared_memory: Option<SharedMemory>,
}

impl Screen {
    /// Opens a device for a window, unless the one that was opened `ahead` will do. Unless it `keeps_pace`, frames do not wait for
    /// the display.
    pub fn new<W>(window: Arc<W>, ahead: Option<Gpu>, keeps_pace: bool) -> Result<Self, RenderError>
    where
        W: HasWindowHandle + HasDisplayHandle + std::fmt::Debug + Send + Sync + 'static,
    {
        let ahead = ahead.and_then(|gpu| {
            let surface = gpu.instance.create_surface(window.clone()).ok()?;
            gpu.adapter.is_surface_supported(&surface).then_some((gpu, surface))
        });
        let open = |instance: wgpu::Instance| {
            let surface = instance.create_surface(window.clone()).map_err(no_device)?;
            Ok((Gpu::open(instance, Some(&surface))?, surface))
        };
        let described = || wgpu::InstanceDescriptor::new_with_display_handle(Box::new(window.clone()));
        let (gpu, surface) = ahead.map_or_else(|| Gpu::with_instance(described, open), Ok)?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 0, 0).ok_or_else(|| no_device("none can draw to the window"))?;
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        match plain.into_iter().find(|format| offered.contains(format)) {
            Some(format) => config.format = format,
            None => config.view_formats.push(config.format.remove_srgb_suffix()),
        }
        config.present_mode = if keeps_pace { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        #[cfg(target_os = "linux")]
        let shared_memory = SharedMemory::new(&gpu, window.clone());
        #[cfg(target_os = "linux")]
        if shared_memory.is_some() {
            config.format = FORMAT;
        }
        Ok(Self {
            #[cfg(target_os = "linux")]
            shared_memory,
            gpu,
            surface,
            config,
            window,
            frame: None,
        })
    }

    /// A painter for its frames.
    pub fn painter(&self) -> Painter {
        let is_software = self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let detail = if is_software { Detail::LIGHT } else { Detail::FULL };
        Painter::new(&self.gpu, self.format(), detail)
    }

    /// The format in which its frames are drawn.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    /// The texture for the next frame of a window of that size, or `None` if this frame must be skipped.
    pub fn acquire(&mut self, pixels: UVec2) -> Option<wgpu::Texture> {
        let pixels = Some(pixels.min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d)))
            .filter(|size| size.min_element() > 0)?;
        #[cfg(target_os = "linux")]
        if let Some(shared_memory) = &mut self.shared_memory {
            return shared_memory.acquire(&self.gpu, pixels);
        }
        if pixels != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = pixels.into();
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let current = self.surface.get_current_texture();
        if matches!(current, Current::Lost) {
            self.surface = self.gpu.instance.create_surface(self.window.clone()).ok()?;
        }
        if matches!(current, Current::Lost | Current::Outdated | Current::Suboptimal(_)) {
            self.config.width = 0;
        }
        let (Current::Success(frame) | Current::Suboptimal(frame)) = current else { return None };
        Some(self.frame.insert(frame).texture.clone())
    }

    /// Shows what has been submitted for the frame.
    pub fn present(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(shared_memory) = &mut self.shared_memory
            && shared_memory.present(&self.gpu).is_none()
        {
            log::warn!("a frame could not be shown through shared memory");
        }
        if let Some(frame) = self.frame.take() {
            self.gpu.queue.present(frame);
        }
    }
}
