//! Fingers: sticks that appear under them, buttons on the screen, and the drag that a mouse can make too.

use glam::{Vec2, vec2};
use reprise_render::Letterbox;
use reprise_scene::{Align, Brush, Color, DrawList, Face, Lettering, Spot};
use reprise_vm::{Action, Control, Device, THUMB};

use crate::devices::{Devices, Holds, Source};
use crate::event::TouchPhase;

/// Shares of the window's shorter side.
const STICK_REACH: f32 = 0.12;
const BUTTON_RADIUS: f32 = 0.085;
/// A share of the shorter side of the game's view.
const DRAG_REACH: f32 = 0.25;
/// How far a thumb must push its stick along an axis for that to count as a button.
const THUMB_PUSH: f32 = 0.4;
const MOUSE: u64 = u64::MAX;

/// One control that a finger holds.
struct Grip {
    finger: u64,
    source: Source,
    start: Vec2,
    now: Vec2,
    /// The pixels to full tilt; `None` for a button.
    reach: Option<f32>,
}

#[derive(Default)]
pub(crate) struct Fingers {
    grips: Vec<Grip>,
}

impl Fingers {
    pub fn lift_all(&mut self) {
        self.grips.clear();
    }
}

/// Each action that has a button on the screen, by its place in the list, with the button's centre.
pub(crate) fn buttons(actions: &[Action], window: Vec2) -> impl Iterator<Item = (usize, Vec2)> {
    let (wanting, step) = (
        actions.iter().enumerate().filter(|(_, it)| it.controls.contains(&Control("touch_button"))),
        window.min_element() * BUTTON_RADIUS * 2.3,
    );
    wanting.enumerate().map(move |(count, (index, _))| {
        (index, window - vec2(0.8 + (count % 2) as f32, 0.8 + (count / 2) as f32 + (1 - count % 2) as f32 * 0.4) * step)
    })
}

/// The centre and the radius of the button that opens the pause menu.
fn pause_button(window: Vec2) -> (Vec2, f32) {
    let radius = window.min_element() * BUTTON_RADIUS * 0.5;
    (vec2(window.x - radius * 1.5, radius * 3.5), radius)
}

fn push(holds: &mut Holds, source: Source, tilt: Option<Vec2>) {
    holds.set(source, tilt);
    let ways = THUMB.into_iter().zip([Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X]);
    for (name, way) in ways.filter(|_| source == Source::Control("touch_left")) {
        holds.set(Source::Control(name), tilt.filter(|tilt| tilt.dot(way) > THUMB_PUSH).map(|_| Vec2::ZERO));
    }
}

impl Devices {
    fn grip(&mut self, finger: u64, source: Source, reach: Option<f32>) {
        if self.fingers.grips.iter().all(|grip| grip.source != source) {
            self.fingers.grips.push(Grip { finger, source, start: self.pointer, now: self.pointer, reach });
            self.holds.set(source, Some(Vec2::ZERO));
        }
    }

    fn slide(&mut self, finger: u64, pos: Vec2) {
        for grip in self.fingers.grips.iter_mut().filter(|grip| grip.finger == finger) {
            grip.now = pos;
            let tilt = grip.reach.map_or(Vec2::ZERO, |reach| ((pos - grip.start) / reach).clamp_length_max(1.0));
            push(&mut self.holds, grip.source, Some(tilt));
        }
    }

    fn lift(&mut self, finger: u64) {
        for grip in self.fingers.grips.extract_if(.., |grip| grip.finger == finger) {
            push(&mut self.holds, grip.source, None);
        }
    }

    pub fn touch(
        &mut self,
        finger: u64,
        phase: TouchPhase,
        pos: Vec2,
        actions: &[Action],
        (place, window): (Letterbox, Vec2),
    ) {
        match phase {
            TouchPhase::Started => {
                let under = buttons(actions, window)
                    .find(|(_, centre)| centre.distance(pos) <= window.min_element() * BUTTON_RADIUS * 1.15);
                if let Some((action, _)) = under {
                    return self.grip(finger, Source::Button(action), None);
                }
                self.pointer = pos;
                let half = if pos.x < window.x / 2.0 { "touch_left" } else { "touch_right" };
                self.grip(finger, Source::Control(half), Some(window.min_element() * STICK_REACH));
                self.grip(finger, Source::Control("drag"), Some(place.size.min_element() * DRAG_REACH));
                self.grip(finger, Source::Control("touch"), None);
            }
            TouchPhase::Moved => {
                if self
                    .fingers
                    .grips
                    .iter()
                    .any(|grip| grip.finger == finger && grip.source == Source::Control("touch"))
                {
                    self.pointer = pos;
                }
                self.slide(finger, pos);
            }
            TouchPhase::Ended | TouchPhase::Cancelled => self.lift(finger),
        }
    }

    pub fn move_mouse(&mut self, pos: Vec2) {
        self.pointer = pos;
        self.slide(MOUSE, pos);
    }

    pub fn drag_with_mouse(&mut self, is_down: bool, place: Letterbox) {
        if is_down {
            self.grip(MOUSE, Source::Control("drag"), Some(place.size.min_element() * DRAG_REACH))
        } else {
            self.lift(MOUSE)
        }
    }

    /// Whether a press at the pointer is one of the pause button. A mouse must be holding nothing else,
    /// so that a shot at that corner does not pause.
    pub fn is_on_pause_button(&self, pos: Vec2, window: Vec2) -> bool {
        let (centre, radius) = pause_button(window);
        pos.distance(centre) <= radius * 1.3 && (self.in_use == Device::Touch || !self.holds.is_any_down())
    }

    /// Draws the sticks and the buttons if the screen is being touched, and the pause button under a mouse.
    /// The list's view covers the window.
    pub fn draw_touch_controls(&self, list: &mut DrawList, actions: &[Action], window: Vec2) {
        let (scale, unit) = (list.view.x / window.x, window.min_element());
        let brush = Brush { parallax: 0.0, layer: crate::notices::LAYER, ..Brush::default() };
        let at = |pixel: Vec2| Spot::new(pixel * scale, 0.0, Vec2::ZERO);
        let disc = |list: &mut DrawList, (centre, radius): (Vec2, f32), label: &str, is_held: bool| {
            let (size, color) = (Vec2::splat(radius * 2.0 * scale), if is_held { Color::WHITE } else { Color::BLACK });
            list.rect(&Brush { color, alpha: 0.25, ..brush }, at(centre), size, f32::MAX);
            list.rect(&Brush { alpha: 0.4, stroke: 2.0, ..brush }, at(centre), size, f32::MAX);
            let lettering = Lettering { face: Face::Bold, size: 17.0, width: Some(size.x), align: Align::Center };
            list.text(&Brush { alpha: 0.8, ..brush }, at(centre), label, &lettering, Vec2::splat(0.5));
        };
        if self.in_use == Device::Touch
            || (self.in_use == Device::Keys && self.is_on_pause_button(self.pointer, window))
        {
            disc(list, pause_button(window), "II", false);
        }
        if self.in_use != Device::Touch {
            return;
        }
        let grip_on = |source: Source| self.fingers.grips.iter().find(|grip| grip.source == source);
        let reach = unit * STICK_REACH;
        let columns = buttons(actions, window).count().min(2) as f32 * unit * BUTTON_RADIUS * 2.3;
        for (name, x) in [("touch_left", reach * 1.6), ("touch_right", window.x - columns - reach * 1.6)] {
            let drives = |it: &Control| it.0 == name || (name == "touch_left" && THUMB.contains(&it.0));
            let users: Vec<_> =
                actions.iter().filter(|it| it.controls.iter().any(drives)).map(Action::button_label).collect();
            match grip_on(Source::Control(name)) {
                _ if users.is_empty() => {}
                Some(grip) => {
                    disc(list, (grip.start, reach), "", false);
                    disc(list, (grip.start + (grip.now - grip.start).clamp_length_max(reach), reach * 0.45), "", true);
                }
                None => {
                    let label = if users.len() > 2 { "Move".into() } else { users.join("\n") };
                    disc(list, (vec2(x, window.y - reach * 1.6), reach), &label, false);
                }
            }
        }
        for (action, centre) in buttons(actions, window) {
            let is_held = grip_on(Source::Button(action)).is_some();
            disc(list, (centre, unit * BUTTON_RADIUS), &actions[action].button_label(), is_held);
        }
    }
}
