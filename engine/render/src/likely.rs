//! The device that a window will most likely use. To open it takes about as long as to load a game and open the
//! window, and needs neither, so another thread does that.

use std::any::Any;
use std::thread::JoinHandle;

use crate::{Gpu, Painter};

/// A device that is being opened, with its 2D pipelines.
pub struct LikelyGpu(Option<JoinHandle<(Option<Gpu>, Hold)>>);

type Hold = Box<dyn Any + Send>;

impl LikelyGpu {
    /// Begins to open it.
    pub fn open() -> Self {
        Self(Some(std::thread::spawn(|| {
            let backends = wgpu::Backends::PRIMARY & wgpu::Backends::from_env().unwrap_or_default();
            let described = wgpu::InstanceDescriptor::new_without_display_handle().with_env();
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..described });
            let hold = hold_x_server();
            (Gpu::open(instance, None).ok().inspect(|gpu| Painter::warm_up(gpu, wgpu::TextureFormat::Bgra8Unorm)), hold)
        })))
    }

    /// Call this once there is a window.
    pub(crate) fn wait(mut self) -> Option<Gpu> {
        self.0.take()?.join().ok()?.0
    }
}

/// A driver that is still at work when the process ends can crash it.
impl Drop for LikelyGpu {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}

/// Mesa connects to the X server and leaves again. A server with no other client then resets itself, and would turn
/// the window away.
fn hold_x_server() -> Hold {
    #[cfg(target_os = "linux")]
    if std::env::var_os("WAYLAND_DISPLAY").is_none() {
        return Box::new(x11rb::connect(None).ok());
    }
    Box::new(())
}
