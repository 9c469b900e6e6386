//! The console: what the game prints, and a line of Lua with a history and completion.

use std::collections::VecDeque;

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Id, Key, KeyboardShortcut, Label, Modifiers, Rect, RichText, ScrollArea, TextEdit, Ui, Window, vec2,
};
use reprise_runtime::Game;

const MAX_LOG_LINES: usize = 500;
const MAX_LINE_LETTERS: usize = 2000;
const MAX_CANDIDATES: usize = 40;
const HINT: &str = "Lua · Tab completes · ↑ recalls";

#[derive(Clone, Copy)]
enum Speaker {
    Developer,
    Game,
    Error,
}

#[derive(Default)]
pub(super) struct Console {
    is_open: bool,
    wants_focus: bool,
    log: VecDeque<(Speaker, String)>,
    line: String,
    /// The lines that have been entered, the oldest first.
    history: Vec<String>,
    /// While one of them is on show: its place, and what had been typed before.
    recalled: Option<(usize, String)>,
    /// The names among which the last Tab could not choose.
    candidates: Vec<String>,
}

/// What all the names start with. They are ASCII, and in order.
fn common_start(names: &[String]) -> &str {
    let Some((first, last)) = names.first().zip(names.last()) else { return "" };
    &first[..first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count()]
}

impl Console {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Whether its line is about to take the keys.
    pub fn wants_focus(&self) -> bool {
        self.wants_focus
    }

    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
        self.wants_focus = self.is_open;
    }

    pub fn print(&mut self, text: String) {
        self.log(Speaker::Game, text);
    }

    fn log(&mut self, speaker: Speaker, mut text: String) {
        if let Some((end, _)) = text.char_indices().nth(MAX_LINE_LETTERS) {
            text.replace_range(end.., "…");
        }
        if self.log.len() == MAX_LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back((speaker, text));
    }

    /// Runs a line of Lua in the game. If it fails, the game is as it was.
    pub fn evaluate(&mut self, game: &mut Game, line: &str) {
        self.log(Speaker::Developer, format!("> {line}"));
        match game.intervene(|vm| vm.evaluate(line)) {
            Ok(result) if result.is_empty() => {}
            Ok(result) => self.print(result),
            Err(problem) => {
                self.log(Speaker::Error, format!("error: {}", problem.message));
                self.is_open = true;
            }
        }
    }

    /// Returns the line that has been entered, if one has.
    pub fn show(&mut self, ui: &Ui, room: Rect, game: &mut Game) -> Option<String> {
        let mut is_open = self.is_open;
        let window = Window::new("Console").open(&mut is_open).pivot(Align2::LEFT_BOTTOM).constrain_to(room);
        let size = vec2(560.0, 220.0).min(room.size() * 0.7);
        let shown = window.default_pos(room.left_bottom() + vec2(8.0, -8.0)).default_size(size).show(ui, |ui| {
            let entered = egui::Panel::bottom("line").frame(egui::Frame::NONE).show(ui, |ui| self.show_line(ui, game));
            ScrollArea::vertical().stick_to_bottom(true).auto_shrink(false).show(ui, |ui| self.show_log(ui));
            entered.inner
        });
        self.is_open = is_open;
        // A window that is shut or rolled up has no line.
        let entered = shown.and_then(|shown| shown.inner);
        self.wants_focus &= entered.is_some();
        entered.flatten()
    }

    fn show_log(&self, ui: &mut Ui) {
        for (speaker, text) in &self.log {
            let color = match speaker {
                Speaker::Developer => ui.visuals().weak_text_color(),
                Speaker::Game => ui.visuals().strong_text_color(),
                Speaker::Error => ui.visuals().error_fg_color,
            };
            ui.add(Label::new(RichText::new(text).monospace().color(color)).wrap());
        }
    }

    fn show_line(&mut self, ui: &mut Ui, game: &mut Game) -> Option<String> {
        let id = Id::unique("console line");
        if self.wants_focus && !ui.is_sizing_pass() {
            ui.memory_mut(|memory| memory.request_focus(id));
            self.wants_focus = false;
        }
        let entered = if ui.memory(|memory| memory.has_focus(id)) { self.take_keys(ui, id, game) } else { None };
        if !self.candidates.is_empty() {
            let more = if self.candidates.len() > MAX_CANDIDATES { "  …" } else { "" };
            let names = self.candidates[..self.candidates.len().min(MAX_CANDIDATES)].join("  ");
            ui.add(Label::new(RichText::new(names + more).monospace()).wrap());
        }
        // It takes several lines, so that what is pasted keeps its comments apart from its code.
        let edit = TextEdit::multiline(&mut self.line).id(id).code_editor().desired_rows(1).hint_text(HINT);
        let edit = edit.desired_width(f32::INFINITY).return_key(KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter));
        if ui.add(edit).changed() {
            self.candidates.clear();
            self.recalled = None;
        }
        entered
    }

    /// Acts on Enter, Tab and the arrows before the line's editor sees them.
    fn take_keys(&mut self, ui: &mut Ui, id: Id, game: &mut Game) -> Option<String> {
        let is_plain = |event: &egui::Event, wanted| matches!(event, egui::Event::Key { key, pressed: true, modifiers, .. } if *key == wanted && !modifiers.shift);
        let take =
            |key| ui.input_mut(|it| it.events.iter().any(|e| is_plain(e, key)) && it.consume_key(Modifiers::NONE, key));
        let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
        let arrows_recall = self.recalled.is_some() || !self.line.contains('\n');
        let mut entered = None;
        let cursor = if take(Key::Enter) {
            entered = self.enter();
            0
        } else if take(Key::Tab) {
            self.complete(state.cursor.char_range().map_or(usize::MAX, |range| range.primary.index.into()), game)
        } else if arrows_recall && take(Key::ArrowUp) {
            self.recall_earlier();
            self.line.chars().count()
        } else if arrows_recall && take(Key::ArrowDown) {
            self.recall_later();
            self.line.chars().count()
        } else {
            return None;
        };
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(cursor))));
        state.store(ui, id);
        entered
    }

    fn enter(&mut self) -> Option<String> {
        let line = std::mem::take(&mut self.line).trim().to_string();
        (self.recalled, self.candidates) = (None, Vec::new());
        if line.is_empty() {
            return None;
        }
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        Some(line)
    }

    fn recall_earlier(&mut self) {
        let (place, typed) = self.recalled.take().unwrap_or((self.history.len(), self.line.clone()));
        let place = place.saturating_sub(1);
        if let Some(line) = self.history.get(place) {
            (self.line, self.recalled) = (line.clone(), Some((place, typed)));
        }
    }

    fn recall_later(&mut self) {
        let Some((place, typed)) = self.recalled.take() else { return };
        match self.history.get(place + 1) {
            Some(line) => (self.line, self.recalled) = (line.clone(), Some((place + 1, typed))),
            None => self.line = typed,
        }
    }

    /// Completes the name before the cursor as far as is certain. Cursors count letters. Returns the new one.
    fn complete(&mut self, cursor: usize, game: &mut Game) -> usize {
        let mut end = self.line.char_indices().nth(cursor).map_or(self.line.len(), |(byte, _)| byte);
        let (start, names) = game.vm().map(|vm| vm.completions(&self.line[..end])).unwrap_or_default();
        if !names.is_empty() {
            self.line.replace_range(start..end, common_start(&names));
            end = start + common_start(&names).len();
        }
        self.candidates = if names.len() > 1 { names } else { Vec::new() };
        self.line[..end].chars().count()
    }
}
