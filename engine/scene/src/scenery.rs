//! The 3D part of a draw list: figures, lights and the air, and the calls that add to it.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use reprise_geometry::{Bounds, Shape, orientation};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Asset, Brush, Color, Model, ModelFile, Picture, Stage};

/// A picture's own units to the metre.
pub(crate) const UNITS_PER_METRE: f32 = 100.0;

/// How the shader treats a figure. Matches `scenery.wgsl`.
#[derive(Clone, Copy)]
enum Mode {
    Model,
    /// Its texture repeats by distance.
    Wrapped,
    Unlit,
    /// These two face the camera.
    Card,
    Disc,
}

/// One use of a model, at the start of the tick and at its end. The GPU blends the two.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Figure {
    /// Its origin, and then its glow.
    from: Vec4,
    /// Its origin, and then its mode.
    to: Vec4,
    turns: [Quat; 2],
    /// Its scale, and then the place of its first bone.
    scale: Vec4,
    /// Premultiplied.
    color: Vec4,
    /// What its mode needs: repeats per metre, the part of a picture, or the softness of a disc.
    more: Vec4,
}

/// What figures must share to be drawn together.
#[derive(Clone)]
pub struct Batch {
    /// What they are.
    pub model: Rc<Model>,
    /// Stands in for the model's own.
    pub texture: Option<Rc<Picture>>,
    /// Whether what is behind them shows.
    pub is_blended: bool,
    /// Whether the sun's light stops at them.
    pub casts_shadow: bool,
    /// Whether they are flat and face the camera.
    pub is_card: bool,
    /// Whether any of their faces may be turned inside out.
    pub is_mirrored: bool,
}

impl Batch {
    fn new(model: Rc<Model>, texture: Option<Rc<Picture>>, casts_shadow: bool) -> Self {
        Self { model, texture, is_blended: false, casts_shadow, is_card: false, is_mirrored: false }
    }

    /// Equal for batches that can be one.
    pub fn key(&self) -> (bool, u64, Option<u64>, [bool; 2]) {
        (
            self.is_blended,
            self.model.hash,
            self.texture.as_ref().map(|it| it.hash),
            [self.casts_shadow, self.is_mirrored],
        )
    }
}

/// A point light.
#[derive(Clone, Copy)]
pub struct Light {
    /// At the start of the tick and at its end.
    pub places: [Vec3; 2],
    /// Its colour.
    pub color: Color,
    /// Multiplies the colour.
    pub strength: f32,
    /// It lights nothing further away.
    pub range: f32,
}

/// The light and the fog that are everywhere.
#[derive(Clone, Copy)]
pub struct Atmosphere {
    /// The way that the sun shines.
    pub sun: Vec3,
    /// The sun's light.
    pub sun_color: Color,
    /// The light from above.
    pub sky: Color,
    /// The light from below.
    pub ground: Color,
    /// What distant things fade to.
    pub fog: Option<Color>,
    /// The distances at which fog begins and is whole.
    pub fog_range: [f32; 2],
}

impl Default for Atmosphere {
    fn default() -> Self {
        let rgb = |red, green, blue| Color(Vec4::new(red, green, blue, 1.0));
        Self {
            sun: Vec3::new(-0.45, -1.0, -0.6),
            sun_color: rgb(0.9, 0.87, 0.8),
            sky: rgb(0.58, 0.62, 0.7),
            ground: rgb(0.38, 0.35, 0.33),
            fog: None,
            fog_range: [20.0, 60.0],
        }
    }
}

/// The place of an animation, and the bits of a time in it.
type Playing = Option<(usize, u32)>;

/// Everything 3D in one tick.
#[derive(Default)]
pub struct Scenery {
    /// Once finished: the opaque by batch and from near to far, then the blended from far to near.
    pub figures: Vec<(Batch, Figure)>,
    /// The top three rows of each bone's matrix. The first bone moves nothing.
    pub bones: Vec<[Vec4; 3]>,
    /// Once finished, the nearest first.
    pub lights: Vec<Light>,
    /// The light and the fog.
    pub atmosphere: Atmosphere,
    /// The first bone of each pose so far, by its model, its animation and its time, and whether any bone mirrors.
    poses: FxHashMap<(u64, Playing), (usize, bool)>,
}

/// Where something 3D is drawn, at the start of the tick and at its end.
#[derive(Clone, Copy, Default)]
pub struct Stance {
    /// Its origin.
    pub places: [Vec3; 2],
    /// Its orientation.
    pub turns: [Quat; 2],
}

impl Stance {
    /// From positions and rotations.
    pub fn new(places: [Vec3; 2], rotations: [Vec3; 2]) -> Self {
        Self { places, turns: rotations.map(|rotation| orientation(rotation).as_quat()) }
    }
}

/// How a model or a shape looks, beyond its brush.
#[derive(Clone)]
pub struct Volume {
    /// Multiplies its size.
    pub scale: Vec3,
    /// From the entity's origin to the model's.
    pub offset: Vec3,
    /// How much it shines by itself.
    pub glow: f32,
    /// Whether it casts a shadow.
    pub shadow: bool,
    /// A picture that repeats over a shape.
    pub texture: Option<Asset>,
    /// The metres that the picture covers.
    pub texture_size: f32,
    /// The name of one of a model's animations.
    pub animation: Option<Rc<str>>,
    /// Holds the animation at that many seconds.
    pub held_at: Option<f32>,
}

impl Default for Volume {
    fn default() -> Self {
        Self {
            scale: Vec3::ONE,
            offset: Vec3::ZERO,
            glow: 0.0,
            shadow: true,
            texture: None,
            texture_size: 1.0,
            animation: None,
            held_at: None,
        }
    }
}

fn rows(matrix: Mat4) -> [Vec4; 3] {
    [0, 1, 2].map(|row| matrix.row(row))
}

impl Scenery {
    pub(crate) fn clear(&mut self) {
        self.figures.clear();
        self.lights.clear();
        self.poses.clear();
        self.bones.clear();
        self.bones.push(rows(Mat4::IDENTITY));
        self.atmosphere = Atmosphere::default();
    }

    pub(crate) fn finish(&mut self, lens: &crate::Lens) {
        self.figures.sort_by_cached_key(|(batch, figure)| {
            let distance = figure.to.truncate().distance(lens.eye()).to_bits();
            (batch.is_blended.then_some(!distance), batch.key(), distance)
        });
        self.lights.sort_by_key(|light| light.places[1].distance(lens.target).to_bits());
    }

    fn add(
        &mut self,
        mut batch: Batch,
        brush: &Brush,
        stance: Stance,
        (mode, more): (Mode, Vec4),
        scale: Vec4,
        glow: f32,
    ) {
        let color = brush.color.faded(brush.alpha).premultiplied(brush.additive);
        batch.is_blended |= color.w < 1.0;
        batch.is_mirrored |= !batch.is_card && scale.truncate().element_product() < 0.0;
        batch.casts_shadow &= color.w >= 0.5;
        let [from, to] = [stance.places[0].extend(glow), stance.places[1].extend(f32::from(mode as u8))];
        if color != Vec4::ZERO {
            self.figures.push((batch, Figure { from, to, turns: stance.turns, scale, color, more }));
        }
    }
}

impl Stage {
    fn cached_model(&mut self, key: impl Hash, make: impl FnOnce(&mut Self) -> Model) -> Rc<Model> {
        let hash = FxBuildHasher.hash_one(key);
        let model = match self.models.get(&hash) {
            Some((model, _)) => model.clone(),
            None => Rc::new(Model { hash, ..make(self) }),
        };
        self.models.insert(hash, (model.clone(), self.drawings));
        model
    }

    /// Draws a model `age` seconds into its animation. One that cannot be read is a ball and a fault.
    pub fn model(&mut self, brush: &Brush, mut stance: Stance, file: &ModelFile, volume: &Volume, age: f64) {
        let name = &file.asset.name;
        let model = self.cached_model(file.asset.hash, |stage| match file.decode() {
            Ok(model) => model,
            Err(cause) => {
                stage.faults.push((name.clone(), cause));
                Model::capsule(0.5, 0.0)
            }
        });
        let animations = &model.rig.animations;
        let place =
            volume.animation.as_ref().map(|wanted| (wanted, animations.iter().position(|it| it.name == **wanted)));
        if let Some((wanted, None)) = place
            && self.missing_animations.len() < 100
            && self.missing_animations.insert((model.hash, wanted.clone()))
        {
            let known: Vec<_> = animations.iter().map(|it| it.name.as_str()).collect();
            self.faults.push((name.clone(), format!("no animation named \"{wanted}\"; the model has {known:?}")));
        }
        let playing = place.and_then(|(_, place)| place).map(|place| {
            (place, volume.held_at.unwrap_or_else(|| age.rem_euclid(animations[place].seconds.max(1e-3).into()) as f32))
        });
        let Scenery { poses, bones, .. } = &mut self.list.scenery;
        let key = (model.hash, playing.map(|(place, time)| (place, time.to_bits())));
        let (first_bone, is_mirrored) = *poses.entry(key).or_insert_with(|| {
            let first = bones.len();
            bones.extend(model.rig.pose(playing.map(|(place, time)| (&animations[place], time))).map(rows));
            let mirrors = |[x, y, z]: &[Vec4; 3]| x.truncate().cross(y.truncate()).dot(z.truncate()) < 0.0;
            (if bones.len() > first { first } else { 0 }, bones[first..].iter().any(mirrors))
        });
        stance.places = [0, 1].map(|end| stance.places[end] + stance.turns[end] * volume.offset);
        let batch = Batch { is_mirrored, ..Batch::new(model.clone(), None, volume.shadow) };
        let scale = volume.scale.extend(first_bone as f32);
        self.list.scenery.add(batch, brush, stance, (Mode::Model, Vec4::ZERO), scale, volume.glow);
    }

    /// Draws a collision shape, lit.
    pub fn solid(&mut self, brush: &Brush, stance: Stance, shape: &Shape, volume: &Volume) {
        let (key, size, make) = Model::of_shape(shape);
        let model = self.cached_model(bytemuck::cast_slice::<f32, u32>(&key), |_| make());
        let texture = volume.texture.as_ref().map(|asset| self.picture(asset));
        let batch = Batch::new(model, texture, volume.shadow);
        let mode = (Mode::Wrapped, Vec4::splat(volume.texture_size.recip()));
        self.list.scenery.add(batch, brush, stance, mode, (size * volume.scale).extend(0.0), volume.glow);
    }

    /// Draws an unlit line that has come by `travel` in this tick.
    pub fn rod(&mut self, brush: &Brush, [from, to]: [Vec3; 2], width: f32, travel: Vec3) {
        let Some(way) = (to - from).try_normalize() else { return };
        let middle = from.midpoint(to);
        let stance = Stance { places: [middle - travel, middle], turns: [Quat::from_rotation_arc(Vec3::Y, way); 2] };
        let model = self.cached_model("rod", |_| Model::rod());
        let batch = Batch::new(model, None, false);
        let scale = Vec4::new(width, from.distance(to), width, 0.0);
        self.list.scenery.add(batch, brush, stance, (Mode::Unlit, Vec4::ZERO), scale, 0.0);
    }

    /// Draws part of a picture, or with none a disc, facing the camera. The angles are clockwise, as in 2D.
    pub fn card(
        &mut self,
        brush: &Brush,
        (places, angles): ([Vec3; 2], [f32; 2]),
        size: Vec2,
        art: Option<(Rc<Picture>, Bounds)>,
    ) {
        let mode = match &art {
            Some((_, Bounds { min, max })) => (Mode::Card, Vec4::new(min.x, min.y, max.x, max.y)),
            None => (Mode::Disc, Vec4::splat(2.0 * brush.soft / size.x.abs())),
        };
        let model = self.cached_model("card", |_| Model::card());
        let texture = art.map(|(picture, _)| picture);
        let stance = Stance { places, turns: angles.map(|angle| Quat::from_rotation_z(-angle)) };
        let batch = Batch { is_blended: true, is_card: true, ..Batch::new(model, texture, false) };
        self.list.scenery.add(batch, brush, stance, mode, size.extend(1.0).extend(0.0), 0.0);
    }

    /// Draws a frame of a sheet as a [`Self::card`]. A size in the sheet is in metres.
    pub fn picture_card(
        &mut self,
        brush: &Brush,
        at: ([Vec3; 2], [f32; 2]),
        asset: &Asset,
        sheet: &crate::Sheet,
        frame: u32,
    ) {
        let picture = self.picture(asset);
        let size = sheet.extent(&picture) / if sheet.size.is_some() { 1.0 } else { UNITS_PER_METRE };
        self.card(brush, at, size, Some((picture, sheet.source(frame))));
    }
}
