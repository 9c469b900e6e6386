//! Opens the graphics device ahead of the window. That takes about as long as to load a game and open the window,
//! and needs neither, so another thread does it.

use std::any::Any;
use std::thread::JoinHandle;

use reprise_render::Gpu;

type Connection = Box<dyn Any + Send>;

/// A device that is being opened, with its 2D pipelines.
pub(crate) struct GpuWarmUp(Option<JoinHandle<(Option<Gpu>, Connection)>>);

impl GpuWarmUp {
    pub fn start() -> Self {
        Self(Some(std::thread::spawn(|| {
            let instance = Gpu::instance_ahead();
            let connection = hold_x_server();
            (Gpu::open_ahead(instance), connection)
        })))
    }

    /// Call this once there is a window.
    pub fn wait(mut self) -> Option<Gpu> {
        let (gpu, _) = self.0.take()?.join().ok()?;
        gpu
    }
}

/// A driver that is still at work when the process ends can crash it.
impl Drop for GpuWarmUp {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            thread.join().ok();
        }
    }
}

/// Mesa connects to the X server and leaves again. A server with no other client then resets itself, and would turn
/// the window away.
fn hold_x_server() -> Connection {
    #[cfg(target_os = "linux")]
    if std::env::var_os("WAYLAND_DISPLAY").is_none() {
        return Box::new(x11rb::connect(None).ok());
    }
    Box::new(())
}
