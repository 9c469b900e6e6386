//! A line of text that is being typed.

use winit::event::KeyEvent;
use winit::keyboard::{Key, NamedKey};

pub(super) struct Line {
    /// The field that it belongs to.
    pub owner: String,
    pub text: String,
    /// In bytes.
    pub caret: usize,
    /// Whether the next letter replaces all of it.
    pub is_selected: bool,
    pub is_entered: bool,
}

impl Line {
    pub fn new(owner: &str, text: &str) -> Self {
        Self { owner: owner.into(), text: text.into(), caret: text.len(), is_selected: true, is_entered: false }
    }

    pub fn press(&mut self, event: &KeyEvent) {
        let before = self.text.floor_char_boundary(self.caret.saturating_sub(1));
        let after = self.text.ceil_char_boundary(self.caret + 1);
        let typed = event.text.as_deref().filter(|text| !text.contains(char::is_control));
        let (replaced, with) = match (&event.logical_key, typed) {
            (_, Some(text)) => (self.caret..self.caret, text),
            (Key::Named(NamedKey::Backspace), _) => (before..self.caret, ""),
            (Key::Named(NamedKey::Delete), _) => (self.caret..after, ""),
            (Key::Named(key), _) => {
                self.is_entered |= *key == NamedKey::Enter;
                self.caret = match key {
                    NamedKey::ArrowLeft => before,
                    NamedKey::ArrowRight => after,
                    NamedKey::Home => 0,
                    NamedKey::End => self.text.len(),
                    _ => return,
                };
                self.is_selected = false;
                return;
            }
            _ => return,
        };
        let replaced = if std::mem::take(&mut self.is_selected) { 0..self.text.len() } else { replaced };
        self.caret = replaced.start + with.len();
        self.text.replace_range(replaced, with);
    }
}
