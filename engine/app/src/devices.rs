//! Turns what keys, mouse, pads and fingers do into the actions of each tick.

use glam::Vec2;
use reprise_render::Letterbox;
use reprise_vm::{Action, Control, Device, Input};
use rustc_hash::FxHashMap;

use crate::touch::Fingers;

/// A pad's stick counts as at rest within this share of its travel.
const DEAD_ZONE: f32 = 0.2;
/// After a stall, no more presses of one control than this are played out.
const MAX_UNSEEN: u8 = 8;

/// A control, or an action's own button on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Control(&'static str),
    /// By the action's place in the game's list.
    Button(usize),
}

#[derive(Clone, Copy, Default)]
struct Hold {
    direction: Vec2,
    is_down: bool,
    /// The presses that no tick has seen. Each gets a tick, even if it is over by then.
    unseen: u8,
    /// It came up after a tick saw it down, so the next must see that, even if it is down again by then.
    owes_release: bool,
}

/// The state of every control between two ticks.
#[derive(Default)]
pub(crate) struct Holds(FxHashMap<Source, Hold>);

impl Holds {
    /// Pushes a control in a direction, which is zero for a button, or with `None` lets it go.
    pub fn set(&mut self, source: Source, direction: Option<Vec2>) {
        let hold = self.0.entry(source).or_default();
        hold.owes_release |= hold.is_down && direction.is_none() && hold.unseen == 0;
        hold.unseen = (hold.unseen + u8::from(direction.is_some() && !hold.is_down)).min(MAX_UNSEEN);
        (hold.is_down, hold.direction) = (direction.is_some(), direction.unwrap_or(hold.direction));
    }

    fn get(&self, source: Source) -> Option<Vec2> {
        self.0
            .get(&source)
            .filter(|hold| (hold.is_down || hold.unseen > 0) && !hold.owes_release)
            .map(|hold| hold.direction)
    }

    fn control(&self, control: Control) -> Option<Vec2> {
        control.cross().map_or_else(|| self.get(Source::Control(control.0)), |buttons| self.cross(buttons))
    }

    fn cross(&self, buttons: [Control; 4]) -> Option<Vec2> {
        let [up, left, down, right] = buttons.map(|button| f32::from(self.get(Source::Control(button.0)).is_some()));
        Vec2::new(right - left, down - up).try_normalize()
    }

    /// Notes that a tick has seen each control's next press or release.
    fn end_tick(&mut self) {
        for hold in self.0.values_mut() {
            if hold.owes_release {
                hold.owes_release = false;
            } else if hold.unseen > 0 {
                hold.unseen -= 1;
                hold.owes_release = hold.unseen > 0 || !hold.is_down;
            }
        }
        self.0.retain(|_, hold| hold.is_down || hold.owes_release || hold.unseen > 0);
    }

    /// Whether there is a press or a release that no tick has seen.
    pub fn has_news(&self) -> bool {
        self.0.values().any(|hold| hold.unseen > 0 || hold.owes_release)
    }

    pub fn is_any_down(&self) -> bool {
        self.0.values().any(|hold| hold.is_down)
    }
}

#[derive(Default)]
pub(crate) struct Devices {
    pub holds: Holds,
    pub fingers: Fingers,
    /// In pixels, from the corner of the part of the window that nothing covers.
    pub pointer: Vec2,
    /// What was last used.
    pub in_use: Device,
    pub is_mouse_a_finger: bool,
}

impl Devices {
    pub fn button(&mut self, control: Control, is_down: bool) {
        self.holds.set(Source::Control(control.0), is_down.then_some(Vec2::ZERO));
    }

    /// A pad's stick, with y down.
    pub fn stick(&mut self, name: &'static str, tilt: Vec2) {
        let strength = ((tilt.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).min(1.0);
        self.holds
            .set(Source::Control(name), tilt.try_normalize().filter(|_| strength > 0.0).map(|way| way * strength));
    }

    /// Lets go of everything, as when a menu takes over or the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.holds.0.clear();
        self.fingers.lift_all();
    }

    /// The input of the next tick.
    pub fn sample(&mut self, actions: &[Action], place: Letterbox) -> Input {
        let mut input = Input::default();
        input.pointer = place.to_view(self.pointer);
        for (index, action) in actions.iter().enumerate() {
            let pushes = action
                .controls
                .iter()
                .filter_map(|control| self.holds.control(*control))
                .chain(action.cross.and_then(|keys| self.holds.cross(keys)))
                .chain(self.holds.get(Source::Button(index)));
            if let Some(sum) = pushes.reduce(|sum, push| sum + push) {
                input.hold(&action.name, sum.clamp_length_max(1.0));
            }
        }
        self.holds.end_tick();
        input
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, vec2};

    use super::*;
    use crate::event::TouchPhase;

    const WINDOW: UVec2 = UVec2::new(1000, 400);

    fn actions() -> Vec<Action> {
        let action = |name: &str, controls: &[&'static str]| Action {
            name: name.into(),
            controls: controls.iter().copied().map(Control).collect(),
            cross: None,
        };
        vec![
            action("jump", &["space", "touch_button"]),
            action("move", &["wasd", "left_stick", "touch_left"]),
            action("aim", &["touch_right"]),
        ]
    }

    fn sample(devices: &mut Devices) -> Input {
        devices.sample(&actions(), Letterbox::new(vec2(400.0, 200.0), WINDOW))
    }

    #[test]
    fn a_press_or_a_release_shorter_than_a_tick_is_seen() {
        let mut devices = Devices::default();
        let mut held_after = |changes: &[bool]| {
            for is_down in changes {
                devices.button(Control("space"), *is_down);
            }
            sample(&mut devices).action("jump").is_some()
        };
        assert_eq!(
            [&[true, false][..], &[], &[true], &[false, true], &[], &[]].map(&mut held_after),
            [true, false, true, false, true, true]
        );
    }

    #[test]
    fn taps_that_come_faster_than_ticks_each_count() {
        let mut devices = Devices::default();
        let mut held_after = |taps: usize| {
            for is_down in [true, false].repeat(taps) {
                devices.button(Control("space"), is_down);
            }
            sample(&mut devices).action("jump").is_some()
        };
        assert_eq!([2, 0, 0, 1, 0, 0, 0].map(&mut held_after), [true, false, true, false, true, false, false]);
    }

    #[test]
    fn keys_and_sticks_give_a_direction_no_longer_than_one() {
        let mut devices = Devices::default();
        devices.stick("left_stick", vec2(0.1, 0.1));
        assert_eq!(sample(&mut devices).action("move"), None);
        devices.stick("left_stick", vec2(0.0, 0.6));
        assert!(sample(&mut devices).action("move").unwrap().abs_diff_eq(vec2(0.0, 0.5), 1e-6));
        for key in ["d", "s"] {
            devices.button(Control(key), true);
        }
        assert!((sample(&mut devices).action("move").unwrap().length() - 1.0).abs() < 1e-6);
    }

    #[test]
    fn two_thumbs_and_a_button_work_at_once() {
        let (mut devices, place) = (Devices::default(), Letterbox::new(vec2(400.0, 200.0), WINDOW));
        let button = crate::touch::buttons(&actions(), WINDOW.as_vec2()).next().unwrap().1;
        let touches = [
            (1, TouchPhase::Started, vec2(200.0, 200.0)),
            (2, TouchPhase::Started, vec2(600.0, 100.0)),
            (3, TouchPhase::Started, button),
        ];
        let moves = [(1, TouchPhase::Moved, vec2(900.0, 200.0)), (2, TouchPhase::Moved, vec2(600.0, -300.0))];
        for (finger, phase, pos) in touches.into_iter().chain(moves) {
            devices.touch(finger, phase, pos, &actions(), (place, WINDOW.as_vec2()));
        }
        let input = sample(&mut devices);
        assert_eq!(
            ["move", "aim", "jump"].map(|name| input.action(name)),
            [Some(Vec2::X), Some(Vec2::NEG_Y), Some(Vec2::ZERO)]
        );
        devices.touch(1, TouchPhase::Cancelled, Vec2::ZERO, &actions(), (place, WINDOW.as_vec2()));
        assert_eq!(["move", "aim"].map(|name| sample(&mut devices).action(name)), [None, Some(Vec2::NEG_Y)]);
    }

    #[test]
    fn the_pointer_is_in_the_view_inside_the_letterbox() {
        assert_eq!(
            sample(&mut Devices { pointer: vec2(500.0, 100.0), ..Devices::default() }).pointer,
            vec2(200.0, 50.0)
        );
    }
}
