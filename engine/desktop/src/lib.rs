//! The host for desktops and Android. It turns winit's and the pads' events into the app's, and gives it a window,
//! a clock and a sound device.

mod clock;
mod keys;
mod meter;
mod pads;
mod speaker;
mod surface;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod translate;
mod warm_up;
mod window;

use std::rc::Rc;

use reprise_app::{App, Host, Opening, Platform};
use reprise_packages::Problem;
use reprise_runtime::Library;
use winit::event_loop::EventLoop;

use crate::clock::SystemClock;
use crate::speaker::SoundDevice;
use crate::warm_up::GpuWarmUp;
use crate::window::Loop;

/// Linux, Windows or macOS, with a way to ask whether a signal has told the program to end.
struct Desktop<F>(F);

impl<F: Fn() -> bool> Platform for Desktop<F> {
    fn is_ending(&self) -> bool {
        self.0()
    }
}

fn make_loop(
    platform: Rc<dyn Platform>,
    library: Library,
    opening: Opening,
    warm_up: Option<GpuWarmUp>,
) -> Result<Loop, Problem> {
    let frames = if let Opening::Game(launch) = &opening { launch.frames } else { None };
    let host =
        Host { clock: Rc::new(SystemClock::new()), speaker: Box::<SoundDevice>::default(), platform: platform.clone() };
    Ok(Loop::new(App::new(host, library, opening)?, platform, warm_up, frames))
}

/// Opens the window and returns once it is closed, or `is_interrupted`. The result says whether a script failed and
/// stayed so.
pub fn open(library: Library, opening: Opening, is_interrupted: impl Fn() -> bool + 'static) -> Result<bool, Problem> {
    reprise_vm::make_ready();
    let warm_up = GpuWarmUp::start();
    // The game comes first, since the event loop's libraries could not load while the graphics driver's do.
    let running = make_loop(Rc::new(Desktop(is_interrupted)), library, opening, Some(warm_up))?;
    let no_display = |_| {
        Problem::new("there is no display to open a window on")
            .help("`reprise run GAME` plays without a window".to_string())
    };
    running.run(EventLoop::new().map_err(no_display)?)
}

/// As [`open`], on any platform's event loop.
pub fn run(
    events: EventLoop<()>,
    platform: Rc<dyn Platform>,
    library: Library,
    opening: Opening,
) -> Result<bool, Problem> {
    make_loop(platform, library, opening, None)?.run(events)
}
