//! The event loop: when there is a surface, and when to draw on it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gilrs::Gilrs;
use glam::{UVec2, vec2};
use reprise_packages::Problem;
use reprise_render::LikelyGpu;
use reprise_runtime::TICK;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use crate::Orientation;
use crate::app::App;
use crate::display::Display;
use crate::meter::Meter;

/// With nothing moving, pads and files are still looked at this often.
const IDLE: Duration = Duration::from_millis(40);
/// While a save is under way, this often.
const EAGER: Duration = Duration::from_millis(2);
/// The least time between two tries for a lost device, or two questions whether the window is minimised.
const SELDOM: Duration = Duration::from_millis(500);

pub(crate) struct Loop {
    pub app: App,
    pub window: Option<Arc<Window>>,
    /// `None` while suspended, and after the device is lost.
    pub display: Option<Display>,
    /// The device for the first display.
    likely: Option<LikelyGpu>,
    /// Looked for once the first frame is up.
    pads: OnceCell<Option<Gilrs>>,
    is_suspended: bool,
    is_covered: bool,
    is_minimised: bool,
    /// `None` until the system says.
    has_focus: Option<bool>,
    /// What the window was last set to: its title, whether it fills the screen, and which way up it is.
    dressed: Option<(String, bool, Orientation)>,
    /// The time between the display's frames, and when the next is due.
    pace: (Duration, Instant),
    last_check: Instant,
    meter: Option<Meter>,
    failure: Option<Problem>,
}

impl Loop {
    pub fn new(app: App, likely: Option<LikelyGpu>) -> Self {
        Self {
            meter: app.session.as_ref().and_then(|session| session.launch()?.frames).map(Meter::new),
            app,
            window: None,
            display: None,
            likely,
            pads: OnceCell::new(),
            is_suspended: true,
            is_covered: false,
            is_minimised: false,
            has_focus: None,
            dressed: None,
            pace: (TICK, Instant::now()),
            last_check: Instant::now(),
            failure: None,
        }
    }

    /// Returns once the window is closed. The result says whether a script failed and stayed so.
    pub fn run(mut self, events: EventLoop<()>) -> Result<bool, Problem> {
        let ended = events.run_app(&mut self);
        // A loop that has failed never came to `exiting`.
        if ended.is_err() {
            self.app.keep();
        }
        self.failure.map_or(ended.map_err(Problem::new), Err).map(|()| self.app.fault().is_some())
    }

    fn title(&mut self) -> String {
        let running = self.app.session.as_mut().map(|session| session.game().program().clone());
        let program = running.or_else(|| self.app.program_in_use());
        program.map_or("Reprise".into(), |program| program.game().manifest.title.replace(char::is_control, " "))
    }

    fn make_window(&mut self, events: &ActiveEventLoop) -> Result<Window, Problem> {
        let offered = self.app.offered.as_ref().and_then(|launch| {
            Some(
                reprise_script::Vm::load(&launch.program, &Default::default(), Default::default())
                    .ok()?
                    .settings()
                    .view,
            )
        });
        let view = self.app.game_view().or(offered).unwrap_or(vec2(1280.0, 720.0));
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let room =
            monitor.as_ref().map(|it| it.size().to_logical::<f32>(it.scale_factor())).filter(|size| size.height > 0.0);
        // A tiny view is enlarged by whole steps, and a large one shrunk to fit.
        let wanted = view * (720.0 / view.max_element()).ceil();
        let size =
            wanted * room.map_or(1.0, |room| (vec2(room.width, room.height * 0.92) / wanted).min_element().min(1.0));
        self.pace.0 = monitor
            .and_then(|it| it.refresh_rate_millihertz())
            .filter(|rate| *rate >= 30_000)
            .map_or(TICK, |rate| Duration::from_secs(1000) / rate);
        let attributes = Window::default_attributes()
            .with_title(self.title())
            .with_inner_size(LogicalSize::new(size.x.max(64.0), size.y.max(64.0)));
        events.create_window(attributes).map_err(|error| Problem::new(format!("cannot open a window: {error}")))
    }

    fn make_display(&mut self, events: &ActiveEventLoop) -> Result<(), Problem> {
        let window = self.window.take().map_or_else(|| self.make_window(events).map(Arc::new), Ok)?;
        let likely = self.likely.take();
        self.display =
            Some(Display::new(self.window.insert(window).clone(), likely, self.meter.is_none()).map_err(Problem::new)?);
        self.measure();
        self.app.is_stale = true;
        self.app.wake();
        Ok(())
    }

    /// Finds the part of the window that nothing covers.
    fn measure(&mut self) {
        let Some(display) = &mut self.display else { return };
        let (size, [left, top, right, bottom]) = (display.window.inner_size(), self.app.platform.insets());
        display.size = UVec2::new(size.width, size.height);
        let room = (UVec2::new(left, top), display.size.saturating_sub(UVec2::new(left + right, top + bottom)));
        if room != (self.app.corner, self.app.pixels) && room.1.min_element() > 0 {
            (self.app.corner, self.app.pixels) = room;
            self.app.wake();
        }
    }

    /// Brings the app into line with whether it can be seen.
    fn settle_sight(&mut self) {
        // A phone that is locked takes the focus, and may leave the surface.
        let is_away = self.app.platform.is_phone() && self.has_focus == Some(false);
        let is_hidden = self.is_suspended || self.is_covered || self.is_minimised || is_away;
        if is_hidden != self.app.is_hidden {
            if is_hidden { self.app.hide() } else { self.app.unhide() }
        }
    }

    fn dress(&mut self) {
        let turned = |view: glam::Vec2| if view.y > view.x { Orientation::Portrait } else { Orientation::Landscape };
        let orientation = self.app.game_view().filter(|view| view.x != view.y).map_or(Orientation::Any, turned);
        let wanted = (self.title(), self.app.preferences.full_screen && !self.app.platform.is_phone(), orientation);
        if let Some(window) = self.window.as_ref().filter(|_| self.dressed.as_ref() != Some(&wanted)) {
            window.set_title(&wanted.0);
            window.set_fullscreen(wanted.1.then_some(Fullscreen::Borderless(None)));
            self.app.platform.orient(orientation);
            self.dressed = Some(wanted);
        }
    }

    fn frame(&mut self) {
        let (Some(display), start) = (&mut self.display, Instant::now()) else { return };
        let Some(meter) = &mut self.meter else {
            self.app.advance();
            display.draw(&mut self.app);
            self.pads.get_or_init(|| Gilrs::new().ok());
            return;
        };
        self.app.step_game();
        let ticked = start.elapsed();
        if let Some((drawn, calls)) = display.draw(&mut self.app) {
            display.finish();
            self.app.is_quitting |= meter.count(ticked + drawn, calls);
        }
    }
}

impl ApplicationHandler for Loop {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let is_first = self.window.is_none();
        if std::mem::take(&mut self.is_suspended) {
            // Later failures are waited out, since the game is under way by then.
            self.failure = self.make_display(events).err().filter(|_| is_first);
            self.app.is_quitting |= self.failure.is_some();
        }
        self.settle_sight();
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        // The system destroys the native window as soon as this returns.
        (self.is_suspended, self.display) = (true, None);
        self.settle_sight();
    }

    /// On macOS, Cmd+Q ends the process after this, and `run_app` never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.keep();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            return self.frame();
        }
        self.app.wake();
        let tools = self.app.tools.as_mut().filter(|_| !self.app.is_menu_open);
        let is_taken = tools.is_some_and(|tools| tools.gui.takes(&event));
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.is_quitting = true,
            WindowEvent::Resized(_) => self.measure(),
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            WindowEvent::Focused(has_focus) => {
                self.is_minimised &= !has_focus;
                if self.has_focus.replace(has_focus) == Some(true) && !has_focus {
                    self.app.devices.release_all();
                    // A developer leaves the window all the time, to edit.
                    self.app.session.as_ref().is_some_and(|it| it.is_in_earnest()).then(|| self.app.pause());
                }
            }
            event if !is_taken => self.app.input(event),
            _ => {}
        }
        self.settle_sight();
    }

    /// On Android this comes before the first `resumed` too.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.app.is_quitting || self.app.platform.is_ending() {
            return events.exit();
        }
        self.pads.get_mut().into_iter().flatten().for_each(|pads| self.app.poll_pads(pads));
        if let Some(path) = self.app.platform.take_picked() {
            self.app.take_file(&path);
            std::fs::remove_file(path).ok();
        }
        self.display.take_if(|display| display.screen.gpu.is_lost());
        if !self.is_suspended && self.last_check.elapsed() > SELDOM {
            self.last_check = Instant::now();
            let unfocused = self.window.as_ref().filter(|_| self.has_focus != Some(true));
            self.is_minimised = unfocused.and_then(|window| window.is_minimized()) == Some(true);
            self.settle_sight();
            if self.display.is_none() {
                self.app.pause();
                self.make_display(events).unwrap_or_else(|problem| eprintln!("warning: {problem}"));
            }
        }
        // winit tells of no change of the insets, nor of a new size while Android has the activity paused.
        self.app.platform.is_phone().then(|| self.measure());
        self.dress();
        let is_saving = self.app.session.as_ref().and_then(|it| it.files.as_ref()).is_some_and(|files| files.is_busy());
        let now = Instant::now();
        let drawing = self.display.as_ref().filter(|_| self.app.is_animating() || self.meter.is_some());
        match drawing {
            Some(display) if now >= self.pace.1 || self.meter.is_some() => {
                // A little early, so that where presenting waits for the display, that sets the pace.
                self.pace.1 = now + self.pace.0.mul_f32(0.9);
                display.window.request_redraw();
            }
            Some(_) if !is_saving => {}
            _ => self.app.advance(),
        }
        let next = if drawing.is_some() { self.pace.1 } else { now + IDLE };
        events.set_control_flow(ControlFlow::WaitUntil(if is_saving { next.min(now + EAGER) } else { next }));
    }
}
