//! The event loop: when there is a surface, and when to draw on it.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gilrs::Gilrs;
use glam::{UVec2, vec2};
use reprise_app::{App, Event, Platform, WindowStyle};
use reprise_packages::Problem;
use reprise_runtime::TICK;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use crate::meter::Meter;
use crate::pads;
use crate::surface::Surface;
use crate::translate::translate;
use crate::warm_up::GpuWarmUp;

/// With nothing moving, pads and files are still looked at this often.
const IDLE: Duration = Duration::from_millis(40);
/// While a save is under way, this often.
const EAGER: Duration = Duration::from_millis(2);
/// The least time between two tries for a lost device, or two questions whether the window is minimised.
const SELDOM: Duration = Duration::from_millis(500);

pub(crate) struct Loop {
    pub app: App,
    /// `None` while suspended, and after the device is lost.
    pub surface: Option<Surface>,
    pub window: Option<Arc<Window>>,
    platform: Rc<dyn Platform>,
    /// The device for the first surface.
    warm_up: Option<GpuWarmUp>,
    /// Looked for once the first frame is up.
    pads: OnceCell<Option<Gilrs>>,
    is_suspended: bool,
    is_covered: bool,
    is_minimised: bool,
    /// `None` until the system says.
    has_focus: Option<bool>,
    /// What the app was last told: whether it is in sight, and the corner and the size of its part of the window.
    is_visible: bool,
    room: [UVec2; 2],
    /// What the window was last set to.
    style: Option<WindowStyle>,
    frame_period: Duration,
    next_frame: Instant,
    last_check: Instant,
    meter: Option<Meter>,
    failure: Option<Problem>,
}

impl Loop {
    /// With `frames`, it draws that many as fast as it can, and prints their times.
    pub fn new(app: App, platform: Rc<dyn Platform>, warm_up: Option<GpuWarmUp>, frames: Option<u32>) -> Self {
        Self {
            app,
            surface: None,
            window: None,
            platform,
            warm_up,
            pads: OnceCell::new(),
            is_suspended: true,
            is_covered: false,
            is_minimised: false,
            has_focus: None,
            is_visible: true,
            room: [UVec2::ZERO; 2],
            style: None,
            frame_period: TICK,
            next_frame: Instant::now(),
            last_check: Instant::now(),
            meter: frames.map(Meter::new),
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
        if let Some(problem) = self.failure {
            return Err(problem);
        }
        ended.map_err(Problem::new)?;
        Ok(self.app.fault().is_some())
    }

    fn make_window(&mut self, events: &ActiveEventLoop) -> Result<Window, Problem> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let screen = monitor.as_ref().map(|it| it.size().to_logical::<f32>(it.scale_factor()));
        let room = screen.filter(|size| size.height > 0.0).map(|size| vec2(size.width, size.height * 0.92));
        let size = self.app.first_window_size(room);
        if let Some(rate) = monitor.and_then(|it| it.refresh_rate_millihertz()).filter(|rate| *rate >= 30_000) {
            self.frame_period = Duration::from_secs(1000) / rate;
        }
        let attributes = Window::default_attributes()
            .with_title(self.app.window_style().title)
            .with_inner_size(LogicalSize::new(size.x, size.y));
        events.create_window(attributes).map_err(|error| Problem::new(format!("cannot open a window: {error}")))
    }

    fn make_surface(&mut self, events: &ActiveEventLoop) -> Result<(), Problem> {
        let window = match &self.window {
            Some(window) => window.clone(),
            None => Arc::new(self.make_window(events)?),
        };
        self.window = Some(window.clone());
        let ahead = self.warm_up.take().and_then(GpuWarmUp::wait);
        self.surface = Some(Surface::new(window, ahead, self.meter.is_none()).map_err(Problem::new)?);
        self.measure();
        self.app.handle(Event::Redraw);
        Ok(())
    }

    /// Finds the part of the window that nothing covers.
    fn measure(&mut self) {
        let Some(surface) = &mut self.surface else { return };
        let (whole, [left, top, right, bottom]) = (surface.window.inner_size(), self.platform.insets());
        surface.size = UVec2::new(whole.width, whole.height);
        let (corner, size) =
            (UVec2::new(left, top), surface.size.saturating_sub(UVec2::new(left + right, top + bottom)));
        if [corner, size] != self.room && size.min_element() > 0 {
            self.room = [corner, size];
            self.app.handle(Event::Resized { corner, size });
        }
    }

    /// Tells the app if it has come into sight or gone out of it.
    fn update_visibility(&mut self) {
        // A phone that is locked takes the focus, and may leave the surface.
        let is_away = self.platform.is_phone() && self.has_focus == Some(false);
        let is_visible = !(self.is_suspended || self.is_covered || self.is_minimised || is_away);
        if is_visible != self.is_visible {
            self.is_visible = is_visible;
            self.app.handle(Event::Visible(is_visible));
        }
    }

    fn update_style(&mut self) {
        let wanted = self.app.window_style();
        if let Some(window) = self.window.as_ref().filter(|_| self.style.as_ref() != Some(&wanted)) {
            window.set_title(&wanted.title);
            window.set_fullscreen(wanted.full_screen.then_some(Fullscreen::Borderless(None)));
            self.platform.orient(wanted.orientation);
            self.style = Some(wanted);
        }
    }

    /// Asks after what the system sends no event for: whether the window is minimised, and whether a device is back.
    fn check_window(&mut self, events: &ActiveEventLoop) {
        self.last_check = Instant::now();
        let unfocused = self.window.as_ref().filter(|_| self.has_focus != Some(true));
        self.is_minimised = unfocused.and_then(|window| window.is_minimized()) == Some(true);
        self.update_visibility();
        if self.surface.is_none() {
            self.app.handle(Event::Interrupted);
            if let Err(problem) = self.make_surface(events) {
                eprintln!("warning: {problem}");
            }
        }
    }

    fn frame(&mut self) {
        let (Some(surface), start) = (&mut self.surface, Instant::now()) else { return };
        let Some(meter) = &mut self.meter else {
            self.app.advance();
            surface.show(&mut self.app);
            self.pads.get_or_init(|| Gilrs::new().ok());
            return;
        };
        self.app.step_game();
        let ticked = start.elapsed();
        if let Some(frame) = surface.show(&mut self.app) {
            surface.display.finish();
            if meter.count(ticked + frame.time, frame.calls) {
                self.app.handle(Event::Quit);
            }
        }
    }

    /// Asks for a frame, or advances the app without one. Returns when to wake next.
    fn schedule(&mut self) -> Instant {
        let (now, is_saving) = (Instant::now(), self.app.is_awaiting_save());
        let drawing = self.surface.as_ref().filter(|_| self.app.is_animating() || self.meter.is_some());
        match drawing {
            Some(surface) if now >= self.next_frame || self.meter.is_some() => {
                // A little early, so that where presenting waits for the display, that sets the pace.
                self.next_frame = now + self.frame_period.mul_f32(0.9);
                surface.window.request_redraw();
            }
            Some(_) if !is_saving => {}
            _ => self.app.advance(),
        }
        let next = if drawing.is_some() { self.next_frame } else { now + IDLE };
        if is_saving { next.min(now + EAGER) } else { next }
    }
}

impl ApplicationHandler for Loop {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let is_first = self.window.is_none();
        if self.is_suspended {
            self.is_suspended = false;
            // Later failures are waited out, since the game is under way by then.
            if let Err(problem) = self.make_surface(events)
                && is_first
            {
                self.failure = Some(problem);
                self.app.handle(Event::Quit);
            }
        }
        self.update_visibility();
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        // The system destroys the native window as soon as this returns.
        (self.is_suspended, self.surface) = (true, None);
        self.update_visibility();
    }

    /// On macOS, Cmd+Q ends the process after this, and `run_app` never returns.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.keep();
        // On Wayland the clipboard must not outlast the event loop's connection.
        self.surface = None;
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested {
            return self.frame();
        }
        self.app.wake();
        if self.surface.as_mut().is_some_and(|surface| surface.offer_to_overlay(&event, &self.app)) {
            return;
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.app.handle(Event::Quit),
            WindowEvent::Resized(_) => self.measure(),
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            WindowEvent::Focused(has_focus) => {
                self.is_minimised &= !has_focus;
                if self.has_focus == Some(true) && !has_focus {
                    self.app.handle(Event::FocusLost);
                }
                self.has_focus = Some(has_focus);
            }
            input => {
                for event in translate(input) {
                    self.app.handle(event);
                }
            }
        }
        self.update_visibility();
    }

    /// On Android this comes before the first `resumed` too.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.app.is_quitting() || self.platform.is_ending() {
            return events.exit();
        }
        if let Some(Some(pads)) = self.pads.get_mut() {
            for event in pads::poll(pads) {
                self.app.handle(event);
            }
        }
        if let Some(path) = self.platform.take_picked() {
            self.app.handle(Event::File(path.clone()));
            std::fs::remove_file(path).ok();
        }
        if self.surface.as_ref().is_some_and(|surface| surface.display.screen.gpu.is_lost()) {
            log::warn!("the graphics device is lost");
            self.surface = None;
        }
        if !self.is_suspended && self.last_check.elapsed() > SELDOM {
            self.check_window(events);
        }
        // winit tells of no change of the insets, nor of a new size while Android has the activity paused.
        if self.platform.is_phone() {
            self.measure();
        }
        self.update_style();
        events.set_control_flow(ControlFlow::WaitUntil(self.schedule()));
    }
}
