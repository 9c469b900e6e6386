//! The draw list: one tick's picture, as the instances that the GPU is handed and the styles that they share.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec2, Vec4};
use reprise_geometry::Bounds;

use crate::{Color, Fonts, Glyph, Picture, Scenery, Viewpoint};

/// No tick draws more than this many things by script.
const MAX_LOOSE: usize = 4_000_000;

/// One thing drawn, at the start of the tick and at its end. The GPU blends the two.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    /// Its origin at the start.
    pub from: [f32; 2],
    /// Its origin at the end.
    pub to: [f32; 2],
    /// Its angle at the start and at the end.
    pub angles: [f32; 2],
    /// An index into [`DrawList::styles`].
    pub style: u32,
}

/// What fills a style's rectangle.
#[derive(Clone)]
pub enum Paint {
    /// Part of a picture, given in fractions of it.
    Picture(Rc<Picture>, Bounds),
    /// A glyph, which brings its own rectangle.
    Glyph(Glyph),
    /// The rectangle itself.
    Rounded {
        /// The radius of its corners.
        radius: f32,
        /// The width of its outline, or 0 to fill it.
        stroke: f32,
        /// How far inward its edge fades.
        soft: f32,
    },
    /// One slice of a convex polygon: a point inside it, and the two ends of an edge.
    Slice([Vec2; 3]),
}

/// How instances look.
#[derive(Clone)]
pub struct Style {
    /// What fills the rectangle.
    pub paint: Paint,
    /// Around the instance's origin. It is mirrored where `min` exceeds `max`.
    pub rect: Bounds,
    /// Premultiplied, at the top and at the bottom.
    pub colors: [Vec4; 2],
    /// How much of the camera's movement applies: 1 in the world, 0 on the screen.
    pub parallax: f32,
}

/// Instances of one picture in one layer, in no particular order.
#[derive(Default)]
pub(crate) struct Crowd {
    pub layer: f32,
    pub instances: Vec<Instance>,
}

/// Everything to draw for one tick.
pub struct DrawList {
    /// The size of the view, in the game's units.
    pub view: Vec2,
    /// What shows where nothing is drawn.
    pub background: Color,
    /// The camera at the start of the tick and at its end, shake included.
    pub camera: [Viewpoint; 2],
    /// What the instances refer to.
    pub styles: Vec<Style>,
    /// What is 3D. It shows if the camera has a lens.
    pub scenery: Scenery,
    /// Turns glyphs into pixels.
    pub fonts: Rc<RefCell<Fonts>>,
    pub(crate) crowds: Vec<Crowd>,
    /// Those of the last tick, whose memory the next may use.
    pub(crate) spare_crowds: Vec<Crowd>,
    loose: Vec<(f32, Instance)>,
    sorted: Vec<Instance>,
}

impl Default for DrawList {
    fn default() -> Self {
        Self {
            view: Vec2::ONE,
            background: Color::BLACK,
            camera: [Viewpoint::of_view(Vec2::ONE); 2],
            scenery: Scenery::default(),
            styles: Vec::new(),
            fonts: Rc::default(),
            crowds: Vec::new(),
            spare_crowds: Vec::new(),
            loose: Vec::new(),
            sorted: Vec::new(),
        }
    }
}

impl DrawList {
    pub(crate) fn clear(&mut self) {
        self.styles.clear();
        self.scenery.clear();
        self.loose.clear();
        self.sorted.clear();
        self.spare_crowds = std::mem::take(&mut self.crowds);
    }

    /// Whether scripts have drawn more than a tick may.
    pub fn is_full(&self) -> bool {
        self.loose.len() + self.scenery.figures.len() + self.scenery.lights.len() + self.scenery.bones.len() > MAX_LOOSE
    }

    pub(crate) fn add_style(&mut self, style: Style) -> u32 {
        self.styles.push(style);
        self.styles.len() as u32 - 1
    }

    /// Within a layer, later instances cover earlier ones.
    #[inline]
    pub(crate) fn push(&mut self, layer: f32, instance: Instance) {
        self.loose.push((layer, instance));
    }

    /// Puts what has been drawn in order.
    pub fn finish(&mut self) {
        self.sorted.clear();
        self.loose.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.sorted.extend(self.loose.iter().map(|(_, instance)| *instance));
        self.crowds.sort_by(|a, b| a.layer.total_cmp(&b.layer));
        if let Some(lens) = &self.camera[1].lens {
            self.scenery.finish(lens);
        }
    }

    /// How many instances lie behind the 3D world.
    pub fn backdrop(&self) -> usize {
        self.loose.partition_point(|(layer, _)| *layer < 0.0)
    }

    /// Every instance, back to front, in runs. A run marked true has one picture throughout.
    pub fn runs(&self) -> Vec<(&[Instance], bool)> {
        let (mut runs, mut done) = (Vec::new(), 0);
        for crowd in &self.crowds {
            let below = self.loose.partition_point(|(layer, _)| *layer < crowd.layer).clamp(done, self.sorted.len());
            runs.extend([(&self.sorted[done..below], false), (&crowd.instances[..], true)]);
            done = below;
        }
        runs.push((&self.sorted[done..], false));
        runs.retain(|(run, _)| !run.is_empty());
        runs
    }

    /// The part of the world that shows at any time in the tick, for things with that parallax.
    pub fn visible(&self, parallax: f32) -> Bounds {
        let seen = |camera: Viewpoint| {
            let centre = self.view / 2.0 + (camera.pos - self.view / 2.0) * parallax;
            Bounds::between(centre, centre).grown(self.view / 2.0 / camera.zoom_at(parallax))
        };
        seen(self.camera[0]).join(seen(self.camera[1]))
    }
}
