//! A model as the GPU wants it, and the models of the built-in shapes.

use std::f32::consts::{PI, TAU};
use std::ops::Range;
use std::rc::Rc;

use glam::{Vec2, Vec3, Vec4};
use reprise_geometry::Shape;

use crate::Picture;
use crate::rig::Rig;

/// How many flat sides stand for a full turn.
const SIDES: u32 = 24;

/// A corner of a triangle. Each follows up to four bones, so a moving node and a skin are the same thing.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    pub(crate) pos: [f32; 3],
    pub(crate) normal: [f32; 3],
    pub(crate) uv: [f32; 2],
    pub(crate) color: [f32; 4],
    pub(crate) bones: [u16; 4],
    pub(crate) weights: [f32; 4],
}

impl Vertex {
    pub(crate) fn new(pos: Vec3, normal: Vec3) -> Self {
        let weights = [1.0, 0.0, 0.0, 0.0];
        Self { pos: pos.into(), normal: normal.into(), uv: [0.0; 2], color: [1.0; 4], bones: [0; 4], weights }
    }
}

/// A material. Its colours are linear.
#[derive(Clone)]
pub struct Surface {
    /// Multiplies the texture.
    pub color: Vec4,
    /// Multiplies the emission's texture.
    pub emission: Vec3,
    /// Of the colour, and of the emission.
    pub textures: [Option<Rc<Picture>>; 2],
    /// From 0 to 1.
    pub roughness: f32,
    /// From 0 to 1.
    pub metal: f32,
    /// Alpha below this shows nothing.
    pub cutoff: f32,
    /// Whether its alpha blends.
    pub is_blended: bool,
    /// Whether it shows from behind.
    pub is_two_sided: bool,
    /// Whether light leaves it as it is.
    pub is_unlit: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            emission: Vec3::ZERO,
            textures: [None, None],
            roughness: 0.8,
            metal: 0.0,
            cutoff: 0.0,
            is_blended: false,
            is_two_sided: false,
            is_unlit: false,
        }
    }
}

/// Triangles, by material.
#[derive(Default)]
pub struct Model {
    /// Equal for equal models.
    pub hash: u64,
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three for each triangle, anticlockwise from the front.
    pub indices: Vec<u32>,
    /// Each material, with its stretch of the indices.
    pub parts: Vec<(Surface, Range<u32>)>,
    pub(crate) rig: Rig,
}

impl Model {
    fn whole(mut self, surface: Surface) -> Self {
        self.parts.push((surface, 0..self.indices.len() as u32));
        self
    }

    /// Adds a flat convex face.
    fn face(&mut self, corners: &[Vec3], normal: Vec3) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.iter().map(|corner| Vertex::new(*corner, normal)));
        self.indices.extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
    }

    /// A square one metre across, facing +z.
    pub(crate) fn card() -> Self {
        let mut model = Self::default();
        model.face(&[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| Vec3::new(x, y, 0.0)), Vec3::Z);
        model.whole(Surface { is_two_sided: true, ..Surface::default() })
    }

    /// A profile of radius, height and the normal's angle from the top, swept around y.
    fn lathe(profile: impl Iterator<Item = (Vec2, f32)>, sides: u32) -> Self {
        let mut model = Self::default();
        for (row, (point, slope)) in (0u32..).zip(profile) {
            for side in 0..sides {
                let out = Vec2::from_angle(side as f32 * TAU / sides as f32);
                let spun = |radius: f32, height: f32| Vec3::new(out.x * radius, height, out.y * radius);
                model.vertices.push(Vertex::new(spun(point.x, point.y), spun(slope.sin(), slope.cos())));
                let [here, next] = [side, (side + 1) % sides].map(|side| row * sides + side);
                if row > 0 {
                    model.indices.extend([here - sides, next - sides, next, here - sides, next, here]);
                }
            }
        }
        model.whole(Surface::default())
    }

    /// An open tube along y, one metre long and across.
    pub(crate) fn rod() -> Self {
        Self::lathe([0.5, -0.5].into_iter().map(|height| (Vec2::new(0.5, height), PI / 2.0)), 6)
    }

    pub(crate) fn capsule(radius: f32, half_length: f32) -> Self {
        let rows = SIDES / 4;
        let cap = |first: u32, centre: f32| {
            let slopes = (first..=first + rows).map(move |row| row as f32 * PI / (2 * rows) as f32);
            slopes.map(move |slope| (Vec2::new(slope.sin() * radius, centre + slope.cos() * radius), slope))
        };
        Self::lathe(cap(0, half_length).chain(cap(rows, -half_length)), SIDES)
    }

    pub(crate) fn prism(corners: &[Vec2], half_depth: f32) -> Self {
        let mut model = Self::default();
        model.face(&corners.iter().map(|it| it.extend(half_depth)).collect::<Vec<_>>(), Vec3::Z);
        model.face(&corners.iter().rev().map(|it| it.extend(-half_depth)).collect::<Vec<_>>(), Vec3::NEG_Z);
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let side =
                [from.extend(half_depth), from.extend(-half_depth), to.extend(-half_depth), to.extend(half_depth)];
            model.face(&side, (*from - *to).perp().normalize_or(Vec2::Y).extend(0.0));
        }
        model.whole(Surface::default())
    }

    /// The numbers that tell a shape's model from others, the scale to draw it at, and how to make it.
    /// All boxes share one model, and so do all balls. A point shows as a small ball.
    pub(crate) fn of_shape(shape: &Shape) -> (Vec<f32>, Vec3, Box<dyn FnOnce() -> Self + '_>) {
        let square = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from);
        match (shape.half_size(), shape.corners()) {
            (Some(half), _) => (Vec::new(), half, Box::new(move || Self::prism(&square, 1.0))),
            (_, [_] | [_, _]) if shape.half_depth() == 0.0 => {
                let radius = if shape.radius() > 0.0 { shape.radius() } else { 0.05 };
                let length = shape.corners()[0].y.abs() / radius;
                (vec![length], Vec3::splat(radius), Box::new(move || Self::capsule(1.0, length)))
            }
            (_, corners) => {
                let key = corners.iter().flat_map(Vec2::to_array).chain([shape.half_depth()]).collect();
                (key, Vec3::ONE, Box::new(|| Self::prism(corners, shape.half_depth())))
            }
        }
    }
}
