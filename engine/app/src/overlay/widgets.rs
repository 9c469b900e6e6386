//! The overlay's panels and what is in them, laid out and drawn afresh in each frame. Lengths are in points.

use std::ops::Range;

use glam::{Vec2, vec2, vec4};
use reprise_geometry::Bounds;
use reprise_scene::{Align, Brush, Color, DrawList, Face, Lettering, Spot};
use rustc_hash::FxHashMap;

use super::gui::{Gui, holds};
use super::line::Line;
use crate::notices::LAYER;

pub(super) const ROW: f32 = 20.0;
const GAP: f32 = 4.0;
const MARGIN: f32 = 6.0;
const EM: f32 = 13.0;
/// No panel is wide enough for more.
const MAX_LETTERS: usize = 400;

const fn rgb(red: u8, green: u8, blue: u8) -> Color {
    Color(vec4(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0))
}

pub(super) const ACCENT: Color = rgb(70, 130, 200);
pub(super) const TRACK: Color = rgb(70, 70, 76);
pub(super) const TEXT: Color = rgb(225, 225, 230);
pub(super) const FAINT: Color = rgb(160, 160, 170);
const PANEL: Color = rgb(14, 14, 20);

pub(super) struct Ui<'a> {
    pub gui: &'a mut Gui,
    list: &'a mut DrawList,
    /// The window's size.
    pub size: Vec2,
    last_panels: FxHashMap<&'static str, Bounds>,
    /// The panel being filled: its name, its left and right, and where the next widget goes.
    name: &'static str,
    edges: Range<f32>,
    next: Vec2,
    has_line: bool,
}

impl<'a> Ui<'a> {
    pub fn new(gui: &'a mut Gui, list: &'a mut DrawList, pixels: Vec2) -> Self {
        let (size, last_panels) = (pixels / gui.scale, std::mem::take(&mut gui.panels));
        Self { gui, list, size, last_panels, name: "", edges: 0.0..0.0, next: Vec2::ZERO, has_line: false }
    }

    pub fn finish(self) {
        (self.gui.press, self.gui.wheel) = (None, 0.0);
        self.gui.grabbed.take_if(|_| !self.gui.is_down);
        self.gui.line.take_if(|_| !self.has_line);
    }

    /// The list's units to the point.
    fn unit(&self) -> f32 {
        self.list.view.x / self.size.x
    }

    fn brush(&self, color: Color, lift: f32) -> Brush {
        Brush {
            color,
            parallax: 0.0,
            layer: LAYER - 100.0 + 2.0 * self.gui.panels.len() as f32 + lift,
            ..Brush::default()
        }
    }

    fn paint(&mut self, area: Bounds, color: Color, lift: f32) {
        let (brush, unit) = (self.brush(color, lift), self.unit());
        self.list.rect(
            &brush,
            Spot::new(area.min.midpoint(area.max) * unit, 0.0, Vec2::ZERO),
            area.size() * unit,
            3.0 * unit,
        );
    }

    pub fn fill(&mut self, area: Bounds, color: Color) {
        self.paint(area, color, 1.0);
    }

    fn lettering(&self) -> Lettering {
        Lettering { face: Face::Sans, size: EM * self.unit(), width: None, align: Align::Left }
    }

    fn width_of(&self, text: &str) -> f32 {
        self.list.fonts.borrow_mut().layout(text, &self.lettering()).size.x / self.unit()
    }

    /// Writes as much of a text as fits.
    fn write(&mut self, area: Bounds, text: &str, color: Color) {
        let mut text: String =
            text.chars().take(MAX_LETTERS).map(|it| if it.is_control() { ' ' } else { it }).collect();
        while let Some(share) =
            Some((area.size().x + 0.5) / self.width_of(&text)).filter(|it| *it < 1.0 && text.len() > 4)
        {
            text = text
                .chars()
                .take(((text.chars().count() as f32 * share) as usize).saturating_sub(1))
                .chain(['…'])
                .collect();
        }
        let (brush, lettering, place) = (self.brush(color, 1.0), self.lettering(), area.min + Vec2::Y * ROW / 2.0);
        self.list.text(&brush, Spot::new(place * self.unit(), 0.0, Vec2::ZERO), &text, &lettering, vec2(0.0, 0.5));
    }

    /// The next place in the panel, on a new row if need be. An infinite width takes the rest of the row.
    fn room(&mut self, width: f32) -> Bounds {
        if self.next.x > self.edges.start && self.next.x + if width.is_finite() { width } else { ROW } > self.edges.end
        {
            self.next = vec2(self.edges.start, self.next.y + ROW + GAP / 2.0);
        }
        let area = Bounds { min: self.next, max: vec2((self.next.x + width).min(self.edges.end), self.next.y + ROW) };
        self.next.x = area.max.x + GAP;
        area
    }

    fn take_press(&mut self, area: &Bounds) -> Option<Vec2> {
        self.gui.press.take_if(|press| holds(area, *press))
    }

    /// Where the pointer last had the thing of that name, if it has been dragged from within `area`.
    fn drag(&mut self, name: &'static str, area: &Bounds) -> Option<Vec2> {
        self.gui.grabbed = self.take_press(area).map(|press| (name, press)).or(self.gui.grabbed);
        let (_, last) = self.gui.grabbed.as_mut().filter(|(grabbed, _)| *grabbed == name)?;
        Some(std::mem::replace(last, self.gui.pointer))
    }

    /// A panel with the point `anchor` of its box, in fractions, at the same point of the window.
    pub fn panel(&mut self, name: &'static str, anchor: Vec2, width: f32, fill: impl FnOnce(&mut Self)) {
        let size = vec2(width.min(self.size.x), self.last_panels.get(name).map_or(0.0, |last| last.size().y));
        let (spare, shift) = ((self.size - size).max(Vec2::ZERO), self.gui.shifts.entry(name).or_default().0);
        let corner = (spare * anchor + shift).clamp(Vec2::ZERO, spare).round();
        (self.name, self.edges, self.next) = (name, corner.x + MARGIN..corner.x + size.x - MARGIN, corner + MARGIN);
        fill(self);
        let area = Bounds { min: corner, max: vec2(corner.x + size.x, self.next.y + ROW + MARGIN) };
        self.paint(area, PANEL.faded(0.86), 0.0);
        self.gui.panels.insert(name, area);
    }

    /// The row by which a panel is dragged. Returns whether it is to stay open.
    pub fn title(&mut self, text: &str) -> bool {
        let area = self.room(self.edges.end - self.edges.start - self.width_of("×") - 2.0 * MARGIN - GAP - 1.0);
        self.write(area, text, rgb(255, 200, 87));
        if let Some(last) = self.drag(self.name, &area) {
            self.gui.shifts.entry(self.name).or_default().0 += self.gui.pointer - last;
        }
        !self.button("×", "", false)
    }

    /// With no width, it takes its own.
    pub fn label(&mut self, text: &str, width: Option<f32>, color: Color) {
        let area = self.room(width.unwrap_or_else(|| self.width_of(text)));
        self.write(area, text, color);
    }

    /// Returns whether it was pressed. `key` is the one that does the same.
    pub fn button(&mut self, text: &str, key: &str, is_on: bool) -> bool {
        let (own, more) = (self.width_of(text), if key.is_empty() { 0.0 } else { self.width_of(key) + GAP });
        let area = self.room(own + more + 2.0 * MARGIN);
        self.fill(
            area,
            if is_on { ACCENT } else { TRACK }.faded(if holds(&area, self.gui.pointer) { 1.0 } else { 0.7 }),
        );
        self.write(Bounds { min: area.min + Vec2::X * MARGIN, ..area }, text, TEXT);
        self.write(Bounds { min: area.min + Vec2::X * (MARGIN + own + GAP), ..area }, key, FAINT);
        self.take_press(&area).is_some()
    }

    /// A bar that is filled to a share. Returns its place, and the share that it has been dragged to.
    pub fn slider(&mut self, name: &'static str, width: f32, share: f32) -> (Bounds, Option<f32>) {
        let area = self.room(width);
        let (track, x) = (area.grown(vec2(0.0, -6.0)), area.min.x + area.size().x * share);
        self.fill(track, TRACK);
        self.fill(Bounds { max: track.max.with_x(x), ..track }, ACCENT);
        self.fill(Bounds { min: vec2(x - 2.0, area.min.y + 2.0), max: vec2(x + 2.0, area.max.y - 2.0) }, Color::WHITE);
        (area, self.drag(name, &area).map(|_| ((self.gui.pointer.x - area.min.x) / area.size().x).clamp(0.0, 1.0)))
    }

    /// Which of `count` rows show, `most` at a time. The wheel moves them from the start, or `from_end`.
    pub fn scroll(&mut self, count: usize, most: usize, from_end: bool) -> Range<usize> {
        let is_over = self.last_panels.get(self.name).is_some_and(|area| holds(area, self.gui.pointer));
        let (hidden, turned) = (count.saturating_sub(most), if is_over { self.gui.wheel } else { 0.0 });
        let scrolled = &mut self.gui.shifts.entry(self.name).or_default().1;
        *scrolled = (*scrolled + if from_end { turned } else { -turned }).clamp(0.0, hidden as f32);
        let first = if from_end { hidden - *scrolled as usize } else { *scrolled as usize };
        first..count.min(first + most)
    }

    /// A text that can be typed over, in the rest of the row. Returns what was entered.
    pub fn field(&mut self, owner: &str, text: &str) -> Option<String> {
        let area = self.room(f32::INFINITY);
        if self.take_press(&area).is_some() {
            let again = self.gui.line.take().filter(|line| line.owner == owner);
            self.gui.line = Some(again.map_or_else(|| Line::new(owner, text), |it| Line { is_selected: false, ..it }));
        }
        let (inner, line) = (area.grown(vec2(-GAP, 0.0)), self.gui.line.as_ref().filter(|line| line.owner == owner));
        let (mut shown, color) = (
            text.to_string(),
            line.map_or(Color::BLACK, |it| if it.is_selected && !it.text.is_empty() { ACCENT } else { TRACK }),
        );
        if let Some((mut before, after)) = line.map(|line| line.text.split_at(line.caret)) {
            while self.width_of(before) > inner.size().x - 2.0 * EM && !before.is_empty() {
                before = &before[before.ceil_char_boundary(before.len() / 8 + 1)..];
            }
            (shown, self.has_line) = (format!("{before}▏{after}"), true);
        }
        self.fill(area, color.faded(0.7));
        self.write(inner, &shown, TEXT);
        self.gui.line.take_if(|line| line.owner == owner && line.is_entered).map(|line| line.text)
    }

    /// Gives the keyboard to a field, empty.
    pub fn focus(&mut self, owner: &str) {
        (self.gui.line, self.has_line) = (Some(Line::new(owner, "")), true);
    }
}
