//! The event loop: what the system and the pads report, and when to draw.

use std::time::{Duration, Instant};

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::{UVec2, Vec2, vec2};
use reprise_packages::Problem;
use reprise_runtime::{Library, TICK};
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Fullscreen, Window, WindowId};

use crate::app::App;
use crate::display::Display;
use crate::touch::pause_button;
use crate::{Opening, keys};

/// With nothing moving, pads and files are still looked at this often.
const IDLE: Duration = Duration::from_millis(20);
/// While a save is under way, this often.
const EAGER: Duration = Duration::from_millis(2);

struct Loop {
    app: App,
    display: Option<Display>,
    pads: Option<Gilrs>,
    has_focus: bool,
    is_hidden: bool,
    /// What the window was last set to: its title, and whether it fills the screen.
    dressed: (String, bool),
    /// The time between the display's frames, and when the next is due.
    pace: (Duration, Instant),
    failure: Option<Problem>,
}

pub(crate) fn run(library: Library, opening: Opening) -> Result<bool, Problem> {
    let events = EventLoop::new().map_err(|_| {
        Problem::new("there is no display to open a window on")
            .help("`reprise run GAME` plays without a window".to_string())
    })?;
    let (app, pads) = (App::new(library, opening)?, Gilrs::new().ok());
    let (dressed, pace) = (Default::default(), (TICK, Instant::now()));
    let mut it = Loop { app, display: None, pads, has_focus: false, is_hidden: false, dressed, pace, failure: None };
    let ended = events.run_app(&mut it);
    it.app.keep();
    it.failure.map_or(ended.map_err(Problem::new), Err).map(|()| it.app.fault().is_some())
}

fn point(position: PhysicalPosition<f64>) -> Vec2 {
    vec2(position.x as f32, position.y as f32)
}

impl Loop {
    fn title(&mut self) -> String {
        let running = self.app.session.as_mut().map(|session| session.game().program().clone());
        let program = running.or_else(|| self.app.program_in_use());
        program.map_or("Reprise".into(), |program| program.game().manifest.title.replace(char::is_control, " "))
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<Display, Problem> {
        let offered = self.app.offered.as_ref().and_then(|launch| {
            Some(
                reprise_script::Vm::load(&launch.program, &Default::default(), Default::default())
                    .ok()?
                    .settings()
                    .view,
            )
        });
        let (view, monitor) = (
            self.app.game_view().or(offered).unwrap_or(vec2(1280.0, 720.0)),
            events.primary_monitor().or_else(|| events.available_monitors().next()),
        );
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
        let window =
            events.create_window(attributes).map_err(|error| Problem::new(format!("cannot open a window: {error}")))?;
        self.app.pixels = UVec2::new(window.inner_size().width, window.inner_size().height);
        Display::new(window).map_err(Problem::new)
    }

    fn poll_pads(&mut self) {
        while let Some((pads, event)) =
            self.pads.as_mut().and_then(|pads| pads.next_event().map(|event| (&*pads, event)))
        {
            let (pad, devices) = (pads.gamepad(event.id), &mut self.app.devices);
            match event.event {
                EventType::ButtonPressed(Button::Start, _) => self.app.back(),
                EventType::ButtonPressed(button, _) => devices.button(keys::pad(button), true),
                EventType::ButtonReleased(button, _) => devices.button(keys::pad(button), false),
                EventType::AxisChanged(..) => {
                    devices.stick("left_stick", vec2(pad.value(Axis::LeftStickX), -pad.value(Axis::LeftStickY)));
                    devices.stick("right_stick", vec2(pad.value(Axis::RightStickX), -pad.value(Axis::RightStickY)));
                }
                EventType::Disconnected => self.app.pause(),
                _ => continue,
            }
            self.app.wake();
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        let (PhysicalKey::Code(code), app, is_down) = (event.physical_key, &mut self.app, event.state.is_pressed())
        else {
            return;
        };
        if let Some(text) = event
            .text
            .as_ref()
            .filter(|text| is_down && (code == KeyCode::Backspace || !text.contains(char::is_control)))
        {
            app.tell_menu("text", text.as_str().into());
        }
        app.devices.fingers.are_in_use = false;
        match code {
            KeyCode::Escape if is_down && !event.repeat => app.back(),
            KeyCode::F11 if is_down && !event.repeat => app.preferences.full_screen ^= true,
            _ if is_down && app.tool_key(code) => {}
            _ if event.repeat => {}
            _ => app.devices.button(keys::key(code), is_down),
        }
    }

    fn input(&mut self, event: WindowEvent) {
        let app = &mut self.app;
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::CursorMoved { position, .. } => app.devices.move_mouse(point(position)),
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. }
                if state.is_pressed() && app.tool_click() => {}
            WindowEvent::MouseInput { button, state, .. } => {
                let place = app.listener().1;
                app.devices.button(keys::mouse(button), state.is_pressed());
                (button == MouseButton::Left).then(|| app.devices.drag_with_mouse(state.is_pressed(), place));
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                app.tell_menu("scroll", (-60.0 * f64::from(lines)).into())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                app.tell_menu("scroll", (-by.y).into())
            }
            WindowEvent::Touch(touch) => {
                let ((actions, place), window) = (app.listener(), app.pixels.as_vec2());
                let ((centre, radius), pos) = (pause_button(window), point(touch.location));
                if touch.phase == TouchPhase::Started && !app.is_menu_open && pos.distance(centre) <= radius * 1.3 {
                    return app.back();
                }
                app.devices.touch(touch.id, touch.phase, pos, &actions, (place, window));
            }
            WindowEvent::DroppedFile(path) => {
                app.take_dropped(&path).unwrap_or_else(|problem| app.notices.warn(&problem))
            }
            _ => {}
        }
    }
}

impl ApplicationHandler for Loop {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.display.is_none() {
            self.display = self.open(events).map_err(|problem| self.failure = Some(problem)).ok();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(display), app) = (&mut self.display, &mut self.app) else { return };
        if event == WindowEvent::RedrawRequested {
            app.advance();
            return display.draw(app);
        }
        app.wake();
        let is_taken =
            display.gui.as_mut().filter(|_| !app.is_menu_open).is_some_and(|gui| gui.takes(&display.window, &event));
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => app.is_quitting = true,
            WindowEvent::Resized(size) => app.pixels = UVec2::new(size.width, size.height),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::Focused(has_focus) => {
                let had_focus = std::mem::replace(&mut self.has_focus, has_focus);
                if had_focus && !has_focus {
                    app.devices.release_all();
                    // A developer leaves the window all the time, to edit.
                    app.session
                        .as_ref()
                        .and_then(|session| session.launch())
                        .is_some_and(|it| it.is_in_earnest())
                        .then(|| app.pause());
                }
            }
            event if !is_taken => self.input(event),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.poll_pads();
        let wanted = (self.title(), self.app.preferences.full_screen);
        let Some(display) = self.display.as_ref().filter(|_| !self.app.is_quitting) else { return events.exit() };
        if self.dressed != wanted {
            display.window.set_title(&wanted.0);
            display.window.set_fullscreen(wanted.1.then_some(Fullscreen::Borderless(None)));
            self.dressed = wanted;
        }
        let (now, is_saving) = (
            Instant::now(),
            self.app.session.as_ref().and_then(|it| it.files.as_ref()).is_some_and(|files| files.is_busy()),
        );
        let is_drawing = self.app.is_animating() && !self.is_hidden;
        if is_drawing && now >= self.pace.1 {
            // A little early, so that where presenting waits for the display, that sets the pace.
            self.pace.1 = now + self.pace.0.mul_f32(0.9);
            display.window.request_redraw();
        } else if is_saving || !is_drawing {
            self.app.advance();
        }
        let next = if is_drawing { self.pace.1 } else { now + IDLE };
        events.set_control_flow(ControlFlow::WaitUntil(if is_saving { next.min(now + EAGER) } else { next }));
    }
}
