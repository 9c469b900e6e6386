//! What the overlay's panels remember of the mouse and the keyboard from one frame to the next.

use glam::{Vec2, vec2};
use reprise_geometry::Bounds;
use rustc_hash::FxHashMap;
use winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

use super::line::Line;

/// Lengths are in points.
#[derive(Default)]
pub(crate) struct Gui {
    /// Pixels to the point.
    pub(super) scale: f32,
    pub(super) pointer: Vec2,
    /// Where the left button has gone down on a panel since the last frame, until a widget takes that.
    pub(super) press: Option<Vec2>,
    pub(super) is_down: bool,
    /// What is being dragged, and where the pointer last had it.
    pub(super) grabbed: Option<(&'static str, Vec2)>,
    /// In rows, upward.
    pub(super) wheel: f32,
    pub(super) line: Option<Line>,
    /// Where each panel was in the last frame.
    pub(super) panels: FxHashMap<&'static str, Bounds>,
    /// How far each panel has been dragged, and scrolled.
    pub(super) shifts: FxHashMap<&'static str, (Vec2, f32)>,
}

pub(super) fn holds(area: &Bounds, point: Vec2) -> bool {
    area.meets(&Bounds::between(point, point))
}

impl Gui {
    /// Returns whether the game must not see the event. A release always reaches the game too.
    pub fn takes(&mut self, event: &WindowEvent) -> bool {
        let is_over = self.panels.values().any(|panel| holds(panel, self.pointer));
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = vec2(position.x as f32, position.y as f32) / self.scale;
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.is_down = state.is_pressed();
                if self.is_down {
                    self.press = is_over.then_some(self.pointer);
                    self.line.take_if(|_| !is_over);
                    return is_over;
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => self.wheel += 3.0 * lines,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => self.wheel += by.y as f32 / 20.0,
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                use NamedKey::{Escape, F1, F2, F3, F4, F5, F6, F7, F8, F9, F11};
                match (&mut self.line, &event.logical_key) {
                    (None, _) | (_, Key::Named(F1 | F2 | F3 | F4 | F5 | F6 | F7 | F8 | F9 | F11)) => return false,
                    (_, Key::Named(Escape)) => self.line = None,
                    (Some(line), _) => line.press(event),
                }
                return true;
            }
            _ => {}
        }
        false
    }
}
