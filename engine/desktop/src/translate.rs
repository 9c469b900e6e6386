//! winit's input as the app's events.

use glam::{Vec2, vec2};
use reprise_app::{Event, TouchPhase};
use winit::dpi::PhysicalPosition;
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use crate::keys;

/// The pixels that one notch of a wheel scrolls.
const LINE: f64 = 60.0;

fn point(position: PhysicalPosition<f64>) -> Vec2 {
    vec2(position.x as f32, position.y as f32)
}

fn phase(phase: winit::event::TouchPhase) -> TouchPhase {
    match phase {
        winit::event::TouchPhase::Started => TouchPhase::Started,
        winit::event::TouchPhase::Moved => TouchPhase::Moved,
        winit::event::TouchPhase::Ended => TouchPhase::Ended,
        winit::event::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}

fn key_events(key: &KeyEvent) -> Vec<Event> {
    let (is_down, is_new) = (key.state.is_pressed(), key.state.is_pressed() && !key.repeat);
    // Android's Back has no place on a keyboard.
    if key.logical_key == Key::Named(NamedKey::BrowserBack) && is_new {
        return vec![Event::Back];
    }
    let PhysicalKey::Code(code) = key.physical_key else { return Vec::new() };
    let is_typed = |text: &&str| is_down && (code == KeyCode::Backspace || !text.contains(char::is_control));
    let text = key.text.as_deref().filter(is_typed).map(|text| Event::Text(text.into()));
    let press = match (code, keys::function_number(code)) {
        (KeyCode::Escape, _) if is_new => Some(Event::Back),
        (KeyCode::F11, _) => is_new.then_some(Event::FullScreenKey),
        (_, Some(number)) => is_down.then_some(Event::FunctionKey(number)),
        _ if key.repeat => None,
        _ => keys::key(code).map(|control| Event::Button(control, is_down)),
    };
    text.into_iter().chain(press).collect()
}

/// None, unless it is of keys, the mouse, a finger or a file.
pub(crate) fn translate(event: WindowEvent) -> Vec<Event> {
    Vec::from_iter(match event {
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => return key_events(&event),
        WindowEvent::CursorMoved { position, .. } => Some(Event::Pointer(point(position))),
        WindowEvent::MouseInput { button, state, .. } => {
            keys::mouse(button).map(|control| Event::Button(control, state.is_pressed()))
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
            Some(Event::Scroll(-LINE * f64::from(lines)))
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => Some(Event::Scroll(-by.y)),
        WindowEvent::Touch(touch) => Some(Event::Touch(touch.id, phase(touch.phase), point(touch.location))),
        WindowEvent::DroppedFile(path) => Some(Event::File(path)),
        _ => None,
    })
}
