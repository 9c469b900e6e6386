//! Fingers: sticks that appear under them, buttons on the screen, and the drag that a mouse can make too.

use glam::{Vec2, vec2};
use reprise_render::Letterbox;
use reprise_scene::{Align, Brush, DrawList, Face, Lettering, Spot};
use reprise_script::{Action, Control};
use winit::event::TouchPhase;

use crate::devices::{Devices, Source};

/// Shares of the window's shorter side.
const STICK_REACH: f32 = 0.12;
const BUTTON_RADIUS: f32 = 0.085;
/// A share of the shorter side of the game's view.
const DRAG_REACH: f32 = 0.25;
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
    /// Whether the screen has been touched since a key was last pressed.
    pub are_in_use: bool,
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
pub(crate) fn pause_button(window: Vec2) -> (Vec2, f32) {
    let radius = window.min_element() * BUTTON_RADIUS * 0.5;
    (vec2(window.x - radius * 1.5, radius * 3.5), radius)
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
            self.holds.set(
                grip.source,
                Some(grip.reach.map_or(Vec2::ZERO, |reach| ((pos - grip.start) / reach).clamp_length_max(1.0))),
            );
        }
    }

    fn lift(&mut self, finger: u64) {
        self.fingers
            .grips
            .extract_if(.., |grip| grip.finger == finger)
            .for_each(|grip| self.holds.set(grip.source, None));
    }

    pub fn touch(
        &mut self,
        finger: u64,
        phase: TouchPhase,
        pos: Vec2,
        actions: &[Action],
        (place, window): (Letterbox, Vec2),
    ) {
        self.fingers.are_in_use = true;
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

    /// Draws the sticks in use and the buttons, if the screen is being touched. The list's view covers the window.
    pub fn draw_touch_controls(&self, list: &mut DrawList, actions: &[Action], window: Vec2) {
        if !self.fingers.are_in_use {
            return;
        }
        let (scale, brush) = (
            list.view.x / window.x,
            Brush { alpha: 0.25, parallax: 0.0, layer: crate::notices::LAYER, ..Brush::default() },
        );
        let at = |pixel: Vec2| Spot::new(pixel * scale, 0.0, Vec2::ZERO);
        let disc = |list: &mut DrawList, centre: Vec2, radius: f32, stroke: f32| {
            list.rect(&Brush { stroke, ..brush }, at(centre), Vec2::splat(radius * 2.0 * scale), f32::MAX);
        };
        let is_shown = |source: Source| {
            ["touch_left", "touch_right"].into_iter().any(|name| {
                source == Source::Control(name) && actions.iter().any(|it| it.controls.contains(&Control(name)))
            })
        };
        for (grip, reach) in
            self.fingers.grips.iter().filter(|grip| is_shown(grip.source)).filter_map(|grip| Some((grip, grip.reach?)))
        {
            disc(list, grip.start, reach, 3.0);
            disc(list, grip.start + (grip.now - grip.start).clamp_length_max(reach), reach * 0.45, 0.0);
        }
        let named = buttons(actions, window)
            .map(|(action, centre)| (actions[action].name.as_str(), (centre, window.min_element() * BUTTON_RADIUS)));
        for (name, (centre, radius)) in named.chain([("II", pause_button(window))]) {
            disc(list, centre, radius, 0.0);
            let lettering = Lettering { face: Face::Bold, size: 18.0, width: None, align: Align::Center };
            list.text(&Brush { alpha: 0.8, ..brush }, at(centre), name, &lettering, Vec2::splat(0.5));
        }
    }
}
