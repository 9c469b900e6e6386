//! What the window says over a game: passing notes, and the error that has stopped it.

use std::time::Duration;

use glam::{Vec2, vec2, vec4};
use reprise_packages::Problem;
use reprise_scene::{Align, Brush, Color, DrawList, Face, Lettering, Spot};

/// Above the shell's menus.
pub(crate) const LAYER: f32 = 1e6;
const MAX_NOTES: usize = 4;
const NOTE: f32 = 16.0;
const MARGIN: f32 = 14.0;

#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Plain,
    Warning,
    Error,
}

#[derive(Default)]
pub(crate) struct Notices {
    /// Each with when it goes, which is counted from the first frame that it is in.
    notes: Vec<(String, Tone, Option<Duration>)>,
}

impl Tone {
    fn color(self) -> Color {
        Color([vec4(0.4, 0.85, 0.7, 1.0), vec4(1.0, 0.78, 0.3, 1.0), vec4(1.0, 0.36, 0.4, 1.0)][self as usize])
    }
}

fn width_limit(list: &DrawList) -> f32 {
    (list.view.x - 5.0 * MARGIN).min(1000.0)
}

/// Draws a card of paragraphs, each with its size, from `top` down. Returns its height.
fn card(list: &mut DrawList, top: f32, tone: Tone, paragraphs: &[(&str, f32)]) -> f32 {
    let (brush, limit) = (Brush { parallax: 0.0, layer: LAYER + 1.0, ..Brush::default() }, width_limit(list));
    let (at, mut size) = (|pos: Vec2| Spot::new(pos, 0.0, Vec2::ZERO), Vec2::ZERO);
    for (index, &(text, em)) in paragraphs.iter().filter(|(text, _)| !text.is_empty()).enumerate() {
        let is_heading = index == 0 && paragraphs.len() > 1;
        let lettering = Lettering {
            face: if is_heading { Face::Bold } else { Face::Sans },
            size: em,
            width: Some(limit),
            align: Align::Left,
        };
        let (brush, text) = (
            Brush { color: if is_heading { tone.color() } else { Color::WHITE }, ..brush },
            text.chars().take(1500).collect::<String>(),
        );
        let taken =
            list.text(&brush, at(vec2(MARGIN * 2.2, top + MARGIN * 0.7 + size.y)), &text, &lettering, Vec2::ZERO);
        size = vec2(size.x.max(taken.x), size.y + taken.y + 4.0);
    }
    let (size, corner) = (size + vec2(MARGIN * 2.4, MARGIN * 1.4 - 4.0), vec2(MARGIN, top));
    list.rect(
        &Brush { color: Color(vec4(0.06, 0.06, 0.11, 0.93)), layer: LAYER, ..brush },
        at(corner + size / 2.0),
        size,
        8.0,
    );
    list.rect(
        &Brush { color: tone.color(), ..brush },
        at(corner + vec2(4.0, size.y / 2.0)),
        vec2(3.0, size.y - 12.0),
        2.0,
    );
    size.y
}

/// A bar along the bottom, for how much of a replay has played.
pub(crate) fn draw_progress(list: &mut DrawList, share: f32) {
    for (share, color) in [(1.0, Color::BLACK.faded(0.5)), (share, Tone::Warning.color())] {
        let (size, brush) =
            (vec2(list.view.x * share, 6.0), Brush { color, parallax: 0.0, layer: LAYER, ..Brush::default() });
        list.rect(&brush, Spot::new(vec2(size.x / 2.0, list.view.y - 3.0), 0.0, Vec2::ZERO), size, 0.0);
    }
}

impl Notices {
    pub fn add(&mut self, tone: Tone, text: impl ToString) {
        let text: String = text.to_string().chars().take(1500).collect();
        self.notes.retain(|(other, ..)| *other != text);
        self.notes.push((text, tone, None));
        self.notes.drain(..self.notes.len().saturating_sub(MAX_NOTES));
    }

    /// Shows a problem, and writes it to standard error.
    pub fn warn(&mut self, problem: &Problem) {
        eprintln!("warning: {problem}");
        self.add(Tone::Warning, problem);
    }

    /// Drops the notes whose time is up. Returns whether there were any.
    pub fn expire(&mut self, now: Duration) -> bool {
        let count = self.notes.len();
        for (text, _, until) in self.notes.iter_mut().filter(|(.., until)| until.is_none()) {
            *until = Some(now + Duration::from_millis(1500 + 60 * text.len().min(200) as u64));
        }
        self.notes.retain(|(.., until)| *until > Some(now));
        self.notes.len() < count
    }

    /// `fault` comes with a line on what happens next. Over a menu, notes stand low, clear of its title.
    pub fn draw(&self, list: &mut DrawList, fault: Option<(&Problem, &str)>, is_over_menu: bool) {
        let height = |list: &DrawList, text: &str| {
            let lettering =
                Lettering { face: Face::Sans, size: NOTE, width: Some(width_limit(list)), align: Align::Left };
            list.fonts.borrow_mut().layout(text, &lettering).size.y + MARGIN * 1.9
        };
        let low = || list.view.y - self.notes.iter().map(|(text, ..)| height(list, text)).sum::<f32>() - MARGIN / 2.0;
        let mut top = if is_over_menu { low().max(MARGIN) } else { MARGIN };
        if let Some((problem, next)) = fault {
            let (place, calls) = (problem.place(), problem.traceback.join("\n"));
            let paragraphs = [
                (&*place, 22.0),
                (&*problem.message, 22.0),
                (problem.help.as_deref().unwrap_or_default(), 18.0),
                (&*calls, 15.0),
                (next, 16.0),
            ];
            top += card(list, top, Tone::Error, &paragraphs) + MARGIN / 2.0;
        }
        for (text, tone, _) in &self.notes {
            top += card(list, top, *tone, &[(text, NOTE)]) + MARGIN / 2.0;
        }
    }
}
