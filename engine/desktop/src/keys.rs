//! The names by which scripts know keys and buttons.

use gilrs::Button;
use reprise_vm::Control;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

pub(crate) fn key(code: KeyCode) -> Option<Control> {
    use KeyCode::{AltLeft, AltRight, ControlLeft, ControlRight, NumpadEnter, ShiftLeft, ShiftRight};
    let spelt = format!("{code:?}");
    let name = match code {
        ShiftLeft | ShiftRight => "shift",
        ControlLeft | ControlRight => "ctrl",
        AltLeft | AltRight => "alt",
        NumpadEnter => "enter",
        // The rest are named as winit names them, such as KeyW, Digit1, ArrowUp and PageDown.
        _ => ["Key", "Digit", "Arrow"].iter().find_map(|prefix| spelt.strip_prefix(prefix)).unwrap_or(&spelt),
    };
    Control::all().find(|control| control.0.replace('_', "").eq_ignore_ascii_case(name))
}

pub(crate) fn mouse(button: MouseButton) -> Option<Control> {
    Some(Control(match button {
        MouseButton::Left => "mouse_left",
        MouseButton::Right => "mouse_right",
        MouseButton::Middle => "mouse_middle",
        _ => return None,
    }))
}

pub(crate) fn pad(button: Button) -> Option<Control> {
    Some(Control(match button {
        Button::South => "pad_a",
        Button::East => "pad_b",
        Button::West => "pad_x",
        Button::North => "pad_y",
        Button::LeftTrigger => "pad_lb",
        Button::RightTrigger => "pad_rb",
        Button::LeftTrigger2 => "pad_lt",
        Button::RightTrigger2 => "pad_rt",
        Button::Select => "pad_back",
        Button::DPadUp => "pad_up",
        Button::DPadDown => "pad_down",
        Button::DPadLeft => "pad_left",
        Button::DPadRight => "pad_right",
        _ => return None,
    }))
}

/// The number of a function key.
pub(crate) fn function_number(code: KeyCode) -> Option<u8> {
    format!("{code:?}").strip_prefix('F')?.parse().ok()
}
