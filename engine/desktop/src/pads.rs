//! Game pads.

use gilrs::{Axis, Button, EventType, Gamepad, Gilrs};
use glam::vec2;
use reprise_app::Event;
use reprise_vm::Control;

use crate::keys;

fn stick(pad: Gamepad, axis: Axis) -> Option<Event> {
    let (name, x, y) = match axis {
        Axis::LeftStickX | Axis::LeftStickY => ("left_stick", Axis::LeftStickX, Axis::LeftStickY),
        Axis::RightStickX | Axis::RightStickY => ("right_stick", Axis::RightStickX, Axis::RightStickY),
        _ => return None,
    };
    Some(Event::Stick(Control(name), vec2(pad.value(x), -pad.value(y))))
}

/// What the pads have done since they were last asked.
pub(crate) fn poll(pads: &mut Gilrs) -> Vec<Event> {
    let mut events = Vec::new();
    while let Some(happened) = pads.next_event() {
        events.extend(match happened.event {
            EventType::ButtonPressed(Button::Start, _) => Some(Event::Back),
            EventType::ButtonPressed(button, _) => keys::pad(button).map(|control| Event::Button(control, true)),
            EventType::ButtonReleased(button, _) => keys::pad(button).map(|control| Event::Button(control, false)),
            EventType::AxisChanged(axis, ..) => stick(pads.gamepad(happened.id), axis),
            EventType::Disconnected => Some(Event::Interrupted),
            _ => None,
        });
    }
    events
}
