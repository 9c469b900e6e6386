//! The graphics device.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::Painter;
use crate::sprites::Sprites;

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// There is no device that wgpu can use.
    #[error("no graphics device can be used ({0}); install a Vulkan or OpenGL ES driver, such as mesa-vulkan-drivers")]
    NoDevice(String),
    /// A picture could not be read back or written.
    #[error("cannot write the screenshot: {0}")]
    Screenshot(String),
}

/// A device and its queue.
pub struct Gpu {
    pub(crate) instance: wgpu::Instance,
    pub(crate) adapter: wgpu::Adapter,
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    is_lost: Arc<AtomicBool>,
    sprites: Mutex<Option<(wgpu::TextureFormat, Sprites)>>,
}

pub(crate) fn no_device(cause: impl ToString) -> RenderError {
    RenderError::NoDevice(cause.to_string())
}

/// A flat texture with one level and one sample.
pub(crate) fn describe(
    label: &'static str,
    size: glam::UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

impl Gpu {
    /// The 2D pipelines for targets of that format.
    pub(crate) fn sprites(&self, format: wgpu::TextureFormat) -> Sprites {
        let mut last = self.sprites.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(made_for, _)| *made_for != format);
        last.get_or_insert_with(|| (format, Sprites::new(self, format))).1.clone()
    }

    /// Opens a device that can draw to `surface`, within the limits of a phone. `$WGPU_BACKEND` picks the back end.
    pub(crate) fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, RenderError> {
        let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(no_device)?;
        log::info!("drawing with {:?}", adapter.get_info());
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let wanted = wgpu::DeviceDescriptor {
            label: Some("Reprise"),
            required_limits,
            // The smallest blocks that there are, so that what is freed goes back to the system.
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(no_device)?;
        // The default is to panic, which would lose the game for the sake of one frame.
        device.on_uncaptured_error(Arc::new(|error| eprintln!("warning: the graphics device: {error}")));
        let is_lost = Arc::<AtomicBool>::default();
        let flag = is_lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Ok(Self { instance, adapter, device, queue, is_lost, sprites: Mutex::default() })
    }

    /// The instance that a window will most likely use, made before there is one.
    pub fn instance_ahead() -> wgpu::Instance {
        let backends = wgpu::Backends::PRIMARY & wgpu::Backends::from_env().unwrap_or_default();
        let described = wgpu::InstanceDescriptor::new_without_display_handle().with_env();
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..described })
    }

    /// Opens its likeliest device, and makes the 2D pipelines.
    pub fn open_ahead(instance: wgpu::Instance) -> Option<Self> {
        let gpu = Self::open(instance, None).ok()?;
        Painter::warm_up(&gpu, wgpu::TextureFormat::Bgra8Unorm);
        Some(gpu)
    }

    /// A command encoder. The label is for graphics debuggers and for wgpu's messages.
    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Whether the driver has taken the device away. All that was made with it must then be made again.
    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    /// Tries the platform's own API first, since even to look for OpenGL costs time and memory.
    pub(crate) fn with_instance<T>(
        describe: impl Fn() -> wgpu::InstanceDescriptor,
        open: impl Fn(wgpu::Instance) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        let attempt =
            |backends| open(wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..describe() }.with_env()));
        attempt(wgpu::Backends::PRIMARY).or_else(|_| attempt(wgpu::Backends::SECONDARY))
    }

    pub(crate) fn texture(
        &self,
        label: &'static str,
        size: glam::UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&describe(label, size, format, usage))
    }

    /// Writes whole rows into a rectangle of a texture.
    pub(crate) fn upload(&self, texture: &wgpu::Texture, corner: glam::UVec2, size: glam::UVec2, bytes: &[u8]) {
        let target = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 },
            ..texture.as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(bytes.len() as u32 / size.y),
            rows_per_image: None,
        };
        self.queue.write_texture(
            target,
            bytes,
            layout,
            wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
        );
    }

    pub(crate) fn bind<const COUNT: usize>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; COUNT],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }
}
