//! What keys, the mouse, fingers and pads do to the window.

use gilrs::{Axis, Button, EventType, Gilrs};
use glam::{Vec2, vec2};
use reprise_script::{Control, Device};
use winit::dpi::PhysicalPosition;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use crate::app::App;
use crate::keys;

/// A stick that is pushed this far is in use, and can be bound.
const FIRM_PUSH: f32 = 0.6;

impl App {
    /// Notes what is in use. The menus hear of it too, in case they are waiting for a control to bind.
    fn announce(&mut self, control: Control) {
        self.is_stale |= std::mem::replace(&mut self.devices.in_use, control.device()) != control.device();
        self.tell_menu("control", control.0.into());
    }

    fn button(&mut self, control: Option<Control>, is_down: bool) {
        control.inspect(|control| self.devices.button(*control, is_down));
        control.filter(|_| is_down).inspect(|control| self.announce(*control));
    }

    pub fn poll_pads(&mut self, pads: &mut Gilrs) {
        while let Some(event) = pads.next_event() {
            match event.event {
                EventType::ButtonPressed(Button::Start, _) => self.back(),
                EventType::ButtonPressed(button, _) => self.button(keys::pad(button), true),
                EventType::ButtonReleased(button, _) => self.button(keys::pad(button), false),
                EventType::AxisChanged(axis, ..) => {
                    let (name, [x, y]) = match axis {
                        Axis::LeftStickX | Axis::LeftStickY => ("left_stick", [Axis::LeftStickX, Axis::LeftStickY]),
                        Axis::RightStickX | Axis::RightStickY => {
                            ("right_stick", [Axis::RightStickX, Axis::RightStickY])
                        }
                        _ => continue,
                    };
                    let tilt = vec2(pads.gamepad(event.id).value(x), -pads.gamepad(event.id).value(y));
                    self.devices.stick(name, tilt);
                    (tilt.length() > FIRM_PUSH).then(|| self.announce(Control(name)));
                }
                EventType::Disconnected => self.pause(),
                _ => continue,
            }
            self.wake();
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        let (is_down, is_new) = (event.state.is_pressed(), event.state.is_pressed() && !event.repeat);
        // Android's Back has no place on a keyboard.
        if event.logical_key == Key::Named(NamedKey::BrowserBack) && is_new {
            return self.back();
        }
        let PhysicalKey::Code(code) = event.physical_key else { return };
        let is_typed = |text: &&str| is_down && (code == KeyCode::Backspace || !text.contains(char::is_control));
        event.text.as_deref().filter(is_typed).inspect(|text| self.tell_menu("text", (*text).into()));
        match code {
            KeyCode::Escape if is_new => self.back(),
            KeyCode::F11 if is_new => {
                self.prefer("full_screen", &(!self.preferences.full_screen).into())
                    .unwrap_or_else(|it| self.notices.warn(&it));
                self.is_menu_open.then(|| self.show_menu(None));
            }
            _ if is_down && self.tool_key(code) => {}
            _ if event.repeat => {}
            _ => self.button(keys::key(code), is_down),
        }
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Vec2) {
        let ((actions, place), window) = (self.listener(), self.pixels.as_vec2());
        if phase == TouchPhase::Started {
            self.announce(Control("touch"));
            if !self.is_menu_open && self.devices.is_on_pause_button(pos, window) {
                return self.pause();
            }
        } else if phase == TouchPhase::Cancelled {
            self.tell_menu("cancel", true.into());
        }
        self.devices.touch(finger, phase, pos, &actions, (place, window));
    }

    fn click(&mut self, button: MouseButton, is_down: bool) {
        let (pos, is_left) = (self.devices.pointer, button == MouseButton::Left);
        if is_left && is_down && self.tool_click() {
            return;
        } else if is_left && self.devices.is_mouse_a_finger {
            return self.touch(0, if is_down { TouchPhase::Started } else { TouchPhase::Ended }, pos);
        } else if is_left
            && is_down
            && !self.is_menu_open
            && self.devices.is_on_pause_button(pos, self.pixels.as_vec2())
        {
            return self.pause();
        }
        let place = self.listener().1;
        self.button(keys::mouse(button), is_down);
        is_left.then(|| self.devices.drag_with_mouse(is_down, place));
    }

    pub fn input(&mut self, event: WindowEvent) {
        let corner = self.corner.as_vec2();
        let point = |position: PhysicalPosition<f64>| vec2(position.x as f32, position.y as f32) - corner;
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::CursorMoved { position, .. } => {
                self.devices.move_mouse(point(position));
                self.devices.is_mouse_a_finger.then(|| self.touch(0, TouchPhase::Moved, point(position)));
                if self.devices.in_use == Device::Pad {
                    self.devices.in_use = Device::Keys;
                }
            }
            WindowEvent::MouseInput { button, state, .. } => self.click(button, state.is_pressed()),
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                self.tell_menu("scroll", (-60.0 * f64::from(lines)).into())
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
                self.tell_menu("scroll", (-by.y).into())
            }
            WindowEvent::Touch(touch) => self.touch(touch.id, touch.phase, point(touch.location)),
            WindowEvent::DroppedFile(path) => self.take_file(&path),
            _ => {}
        }
    }
}
