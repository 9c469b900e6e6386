//! What each event does.

use glam::Vec2;
use reprise_vm::{Control, Device};

use crate::app::App;
use crate::event::{Event, TouchPhase};
use crate::session::Session;

/// A stick that is pushed this far is in use, and can be bound.
const FIRM_PUSH: f32 = 0.6;
const LEFT_BUTTON: Control = Control("mouse_left");

impl App {
    /// Takes in something that has happened.
    pub fn handle(&mut self, event: Event) {
        self.wake();
        let corner = self.corner.as_vec2();
        match event {
            Event::Button(control, is_down) if control == LEFT_BUTTON => self.click(is_down),
            Event::Button(control, is_down) => self.button(control, is_down),
            Event::Stick(control, tilt) => {
                self.devices.stick(control.0, tilt);
                if tilt.length() > FIRM_PUSH {
                    self.announce(control);
                }
            }
            Event::Pointer(pos) => self.move_mouse(pos - corner),
            Event::Scroll(pixels) => self.tell_menu("scroll", pixels.into()),
            Event::Touch(finger, phase, pos) => self.touch(finger, phase, pos - corner),
            Event::Text(text) => self.tell_menu("text", text.into()),
            Event::FunctionKey(number) => self.function_key(number),
            Event::FullScreenKey => self.toggle_full_screen(),
            Event::Back => self.back(),
            Event::Interrupted => self.pause(),
            Event::FocusLost => {
                self.devices.release_all();
                // A developer leaves the window all the time, to edit.
                if self.session.as_ref().is_some_and(Session::is_normal_play) {
                    self.pause();
                }
            }
            Event::File(path) => self.take_file(&path),
            Event::Resized { corner, size } => (self.corner, self.pixels) = (corner, size),
            Event::Visible(true) => self.unhide(),
            Event::Visible(false) => self.hide(),
            Event::Redraw => self.is_stale = true,
            Event::Quit => self.is_quitting = true,
        }
    }

    /// Notes what is in use. The menus hear of it too, in case they are waiting for a control to bind.
    fn announce(&mut self, control: Control) {
        self.is_stale |= self.devices.in_use != control.device();
        self.devices.in_use = control.device();
        self.tell_menu("control", control.0.into());
    }

    fn button(&mut self, control: Control, is_down: bool) {
        self.devices.button(control, is_down);
        if is_down {
            self.announce(control);
        }
    }

    fn function_key(&mut self, number: u8) {
        if let (Some(overlay), Some(session), false) = (&mut self.overlay, &mut self.session, self.is_menu_open) {
            overlay.press(number, session.game());
            self.obey_overlay();
        }
    }

    fn toggle_full_screen(&mut self) {
        if let Err(problem) = self.prefer("full_screen", &(!self.preferences.full_screen).into()) {
            self.notices.warn(&problem);
        }
        if self.is_menu_open {
            self.show_menu(None);
        }
    }

    fn move_mouse(&mut self, pos: Vec2) {
        self.devices.move_mouse(pos);
        if self.devices.is_mouse_a_finger {
            self.touch(0, TouchPhase::Moved, pos);
        }
        if self.devices.in_use == Device::Pad {
            self.devices.in_use = Device::Keys;
        }
    }

    fn is_on_pause_button(&self, pos: Vec2) -> bool {
        !self.is_menu_open && self.devices.is_on_pause_button(pos, self.game_pixels().as_vec2())
    }

    fn touch(&mut self, finger: u64, phase: TouchPhase, pos: Vec2) {
        let ((actions, place), window) = (self.listener(), self.game_pixels().as_vec2());
        if phase == TouchPhase::Started {
            self.announce(Control("touch"));
            if self.is_on_pause_button(pos) {
                return self.pause();
            }
        } else if phase == TouchPhase::Cancelled {
            self.tell_menu("cancel", true.into());
        }
        self.devices.touch(finger, phase, pos, &actions, (place, window));
    }

    fn click(&mut self, is_down: bool) {
        let (pos, (_, place)) = (self.devices.pointer, self.listener());
        if let (Some(overlay), Some(session)) = (&mut self.overlay, &mut self.session)
            && is_down
            && !self.is_menu_open
            && overlay.is_picking(session.game())
        {
            overlay.pick(session.game(), pos, place);
            self.obey_overlay();
        } else if self.devices.is_mouse_a_finger {
            self.touch(0, if is_down { TouchPhase::Started } else { TouchPhase::Ended }, pos);
        } else if is_down && self.is_on_pause_button(pos) {
            self.pause();
        } else {
            self.button(LEFT_BUTTON, is_down);
            self.devices.drag_with_mouse(is_down, place);
        }
    }
}
