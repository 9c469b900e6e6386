//! Shapes, lines, sprites and text, turned into styles and instances.

use std::rc::Rc;

use glam::{Vec2, Vec4};
use reprise_geometry::{Bounds, Shape};
use reprise_sim::{Drawable, Pose};

use crate::{Color, DrawList, Instance, Lettering, Paint, Picture, Sheet, Style};

/// What every drawing call takes.
#[derive(Clone, Copy, Debug)]
pub struct Brush {
    /// The colour, or a picture's tint.
    pub color: Color,
    /// The colour at the bottom, for a gradient.
    pub color2: Option<Color>,
    /// Multiplies the alpha of both.
    pub alpha: f32,
    /// Adds light instead of covering.
    pub additive: bool,
    /// Higher layers cover lower ones.
    pub layer: f32,
    /// How much of the camera's movement applies.
    pub parallax: f32,
    /// The width of an outline, or 0 to fill.
    pub stroke: f32,
    /// How far inward the edge fades.
    pub soft: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            color2: None,
            alpha: 1.0,
            additive: false,
            layer: 0.0,
            parallax: 1.0,
            stroke: 0.0,
            soft: 0.0,
        }
    }
}

/// Where something is drawn, at the start of the tick and at its end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    /// Its origin.
    pub places: [Vec2; 2],
    /// Its turn.
    pub angles: [f32; 2],
}

impl Spot {
    /// At `pos`, having come by `travel` in this tick.
    pub fn new(pos: Vec2, angle: f32, travel: Vec2) -> Self {
        Self { places: [pos - travel, pos], angles: [angle; 2] }
    }

    /// Where an entity is.
    #[inline]
    pub fn of(seen: &Drawable) -> Self {
        Self::between([seen.before, seen.pose])
    }

    #[inline]
    pub(crate) fn between([from, to]: [Pose; 2]) -> Self {
        Self { places: [from.pos.truncate(), to.pos.truncate()], angles: [from.angle, to.angle] }
    }

    /// The spot at `offset` and `turn` in this one's frame.
    pub(crate) fn inside(self, offset: Vec2, turn: f32) -> Self {
        let turned = |angle: f32| if angle == 0.0 { offset } else { Vec2::from_angle(angle).rotate(offset) };
        Self {
            places: [0, 1].map(|end| self.places[end] + turned(self.angles[end])),
            angles: self.angles.map(|a| a + turn),
        }
    }

    #[inline]
    pub(crate) fn instance(self, style: u32) -> Instance {
        Instance { from: self.places[0].into(), to: self.places[1].into(), angles: self.angles, style }
    }
}

impl Brush {
    fn colors(&self) -> [Vec4; 2] {
        [self.color, self.color2.unwrap_or(self.color)]
            .map(|color| color.faded(self.alpha).premultiplied(self.additive))
    }

    pub(crate) fn style(&self, paint: Paint, half_size: Vec2) -> Style {
        Style {
            paint,
            rect: Bounds { min: -half_size, max: half_size },
            colors: self.colors(),
            parallax: self.parallax,
        }
    }

    /// The style of one frame of a sheet, counted from 0.
    pub(crate) fn frame_style(&self, picture: &Rc<Picture>, sheet: &Sheet, frame: u32) -> Style {
        self.style(Paint::Picture(picture.clone(), sheet.source(frame)), sheet.extent(picture) / 2.0)
    }
}

impl DrawList {
    fn put(&mut self, brush: &Brush, spot: Spot, style: Style) {
        let style = self.add_style(style);
        self.push(brush.layer, spot.instance(style));
    }

    /// One frame of a picture, centred on the spot.
    pub fn sprite(&mut self, brush: &Brush, spot: Spot, picture: &Rc<Picture>, sheet: &Sheet, frame: u32) {
        self.put(brush, spot, brush.frame_style(picture, sheet, frame));
    }

    /// A rectangle centred on the spot. With a radius of half its size it is a circle.
    pub fn rect(&mut self, brush: &Brush, spot: Spot, size: Vec2, radius: f32) {
        let half = size.abs() / 2.0;
        let paint =
            Paint::Rounded { radius: radius.max(0.0).min(half.min_element()), stroke: brush.stroke, soft: brush.soft };
        self.put(brush, spot, brush.style(paint, half));
    }

    /// A line with round ends, between two points in the spot's frame.
    pub fn line(&mut self, brush: &Brush, spot: Spot, [from, to]: [Vec2; 2], width: f32) {
        let middle = spot.inside(from.midpoint(to), (to - from).to_angle());
        self.rect(brush, middle, Vec2::new(from.distance(to), 0.0) + width, width / 2.0);
    }

    /// A convex polygon with its corners in the spot's frame.
    pub fn polygon(&mut self, brush: &Brush, spot: Spot, corners: &[Vec2]) {
        let centre = corners.iter().sum::<Vec2>() / corners.len() as f32;
        let rect = corners.iter().fold(Bounds::EMPTY, |all, corner| all.join(Bounds::between(*corner, *corner)));
        for (index, &corner) in corners.iter().enumerate() {
            let next = corners[(index + 1) % corners.len()];
            if brush.stroke > 0.0 {
                self.line(&Brush { stroke: 0.0, ..*brush }, spot, [corner, next], brush.stroke);
            } else {
                self.put(brush, spot, Style { rect, ..brush.style(Paint::Slice([centre, corner, next]), Vec2::ZERO) });
            }
        }
    }

    /// A collision shape. A point shows as a small dot.
    pub fn shape(&mut self, brush: &Brush, spot: Spot, shape: &Shape) {
        match *shape.corners() {
            [_] => {
                let width = if shape.radius() > 0.0 { shape.radius() * 2.0 } else { 4.0 };
                self.rect(brush, spot, Vec2::splat(width), f32::MAX);
            }
            [from, to] => self.line(brush, spot, [from, to], (shape.radius() * 2.0).max(brush.stroke)),
            ref corners => match shape.half_size() {
                Some(half) => self.rect(brush, spot, half.truncate() * 2.0, 0.0),
                None => self.polygon(brush, spot, corners),
            },
        }
    }

    /// Text, with the point `anchor` of its box (in fractions of the box) on the spot. Returns the box's size.
    pub fn text(&mut self, brush: &Brush, spot: Spot, text: &str, lettering: &Lettering, anchor: Vec2) -> Vec2 {
        let layout = self.fonts.borrow_mut().layout(text, lettering);
        for &(glyph, place) in &layout.glyphs {
            let glyph_spot = spot.inside(place - layout.size * anchor, 0.0);
            self.put(brush, glyph_spot, brush.style(Paint::Glyph(glyph), Vec2::ZERO));
        }
        layout.size
    }
}
