//! The fields that the engine reads from a kind or an entity, and what each does to its form or its look.

use glam::Vec3;
use reprise_geometry::{Bounds, Outline, Shape};
use reprise_luau::Value;
use reprise_packages::Problem;
use reprise_program::PackageId;
use reprise_scene::{Brush, Color, Look};
use reprise_sim::{Collider, Form, Material, Placement};

use crate::files::{Files, PICTURES};
use crate::values::{Checked, Named};

/// The fields that say how an entity moves and collides.
pub const FORM_FIELDS: [&str; 11] =
    ["shape", "solid", "one_way", "body", "gravity", "drag", "kinematic", "mass", "friction", "bounce", "spin_drag"];
/// Those that name a file, and so must remember which package wrote them.
pub(crate) const FILE_FIELDS: [&str; 3] = ["sprite", "model", "texture"];
/// In a 2D game these are a script's own.
const FIELDS_OF_3D: [&str; 8] =
    ["model", "model_offset", "animation", "animation_time", "texture", "texture_size", "glow", "shadow"];
/// The three that make an entity visible come first.
pub(crate) const LOOK_FIELDS: [&str; 23] = [
    "sprite",
    "fill",
    "model",
    "model_offset",
    "animation",
    "animation_time",
    "texture",
    "texture_size",
    "glow",
    "shadow",
    "frames",
    "rows",
    "fps",
    "frame",
    "region",
    "tint",
    "alpha",
    "scale",
    "flip",
    "layer",
    "additive",
    "parallax",
    "visible",
];

/// What the engine does with a field. Its values on an entity are overrides, kept apart from the script's own fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// One of [`FORM_FIELDS`], by its place there. Overrides are applied in this order.
    Form(usize),
    /// One of the visual fields, likewise.
    Look(usize),
    /// `lifetime`.
    Lifetime,
    /// `update`.
    Update,
    /// `draw`.
    Draw,
}

impl Field {
    /// The field of that name, in a 2D game or a 3D one.
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        let among = |names: &[&str]| names.iter().position(|known| *known == name);
        match name {
            "lifetime" => Some(Self::Lifetime),
            "update" => Some(Self::Update),
            "draw" => Some(Self::Draw),
            _ => among(&FORM_FIELDS).map(Self::Form).or_else(|| among(&LOOK_FIELDS).map(Self::Look)),
        }
    }
}

#[inline]
pub(super) fn is_of_3d(name: &str) -> bool {
    FIELDS_OF_3D.contains(&name)
}

/// Sets the one of `pos`, `vel`, `angle` and `spin` that `given` is named for, unless it is `nil`.
#[inline]
pub fn set_placement(at: &mut Placement, given: Named) -> Checked<()> {
    match given.name {
        _ if given.value.is_nil() => {}
        "pos" => at.pose.pos = given.vector()?,
        "vel" => at.velocity.vel = given.vector()?,
        "angle" => at.pose.angle = given.real()?,
        _ => at.velocity.spin = given.real()?,
    }
    Ok(())
}

/// Whether a value that the engine refuses under that name may be a script's own, set while the name was free.
pub(crate) fn may_be_own(given: Named) -> bool {
    match given.name {
        "shape" | "solid" | "one_way" | "body" | "gravity" | "drag" | "sprite" | "model" | "draw" => false,
        "fill" => given.value.str().is_none(),
        _ => true,
    }
}

/// A number for every axis, or a vector. One of two numbers leaves z as it is.
pub fn scale_in_3d(given: Named) -> Checked<Vec3> {
    let vector = given.vector().map(|scale| if scale.z == 0.0 { scale.with_z(1.0) } else { scale });
    vector.or_else(|_| given.real().map(Vec3::splat))
}

/// The convex shape that a value from `point`, `circle`, `box`, `capsule` or `polygon` describes.
pub fn shape(given: Named) -> Checked<Shape> {
    let wrong = || given.wrong("a shape, such as circle(10)");
    let table = given.value.table().ok_or_else(wrong)?;
    let part = |name| Named { name, value: table.field(given.lua, name), ..given };
    let outline = match part("type").value.str().ok_or_else(wrong)?.bytes() {
        b"point" => Outline::Point,
        b"circle" => Outline::Circle(part("radius").amount()?),
        b"box" => Outline::Box(part("size").vector()?),
        b"capsule" => Outline::Capsule { radius: part("radius").amount()?, length: part("length").amount()? },
        b"polygon" => Outline::Polygon(part("points").list(Named::flat)?),
        _ => return Err(wrong()),
    };
    Shape::new(&outline).map_err(Problem::new)
}

pub(crate) fn set_form(form: &mut Form, given: Named, files: &Files) -> Checked<()> {
    let collider = |given: Named| match files.tile_layer(given)? {
        Some(layer) => Ok(Collider::Tiles(layer.collider()?)),
        None => shape(given).map(Collider::Shape),
    };
    match given.name {
        "shape" => form.collider = given.unless_off(collider)?,
        "solid" => form.solid = given.flag()?,
        "one_way" => form.one_way = given.flag()?,
        "body" => {
            let body = given.or(0, |given| given.choice(&["free", "character", "rigid"]))?;
            (form.character, form.rigid) = (body == 1, body == 2);
        }
        "gravity" => form.gravity = given.unless_off(Named::vector)?.unwrap_or_default(),
        "drag" => form.drag = given.unless_off(Named::amount)?.unwrap_or_default(),
        // On something that is not rigid, these names are free for a script's own use, and any value will do.
        _ => match set_rigid(form, given) {
            Err(_) if !form.rigid => set_rigid(form, Named { value: Value::NIL, ..given })?,
            result => result?,
        },
    }
    Ok(())
}

fn set_rigid(form: &mut Form, given: Named) -> Checked<()> {
    let (material, usual) = (&mut form.material, Material::default());
    let within = |usual: f32, range| given.or(usual, |given| Ok(given.within(range)? as f32));
    match given.name {
        "kinematic" => form.kinematic = given.flag()?,
        "mass" => material.mass = within(usual.mass, 1e-6..=1e9)?,
        "friction" => material.friction = within(usual.friction, 0.0..=1e3)?,
        "bounce" => material.bounce = within(usual.bounce, 0.0..=10.0)?,
        _ => material.spin_drag = within(usual.spin_drag, 0.0..=1e9)?,
    }
    Ok(())
}

/// `{ x, y, width, height }`, in fractions.
pub fn region(given: Named) -> Checked<Bounds> {
    let parts = given.list(|part| part.within(0.0..=1.0)).ok().and_then(|parts| <[f64; 4]>::try_from(parts).ok());
    let [x, y, width, height] =
        parts.ok_or_else(|| given.wrong("{ x, y, width, height }, each from 0 to 1"))?.map(|part| part as f32);
    Ok(Bounds { min: glam::vec2(x, y), max: glam::vec2(x + width, y + height).min(glam::Vec2::ONE) })
}

/// A frame's number from 1, as one from 0. It wraps around in both directions.
pub fn wrap_frame(number: f64, frames: u32) -> u32 {
    (number.floor() as i64 - 1).rem_euclid(frames.into()) as u32
}

/// The visual fields, as scripts have set them.
#[derive(Clone, Default)]
pub(crate) struct Appearance {
    look: Look,
    fill: Option<Color>,
    frame: Option<f64>,
    flip: bool,
    hidden: bool,
}

impl Appearance {
    fn shows(&self) -> bool {
        self.look.sprite.is_some() || self.look.tiles.is_some() || self.look.model.is_some() || self.fill.is_some()
    }

    /// On something that has no picture, these names are free for a script's own use, and any value will do.
    pub fn set(&mut self, given: Named, files: &Files, author: PackageId) -> Checked<()> {
        let is_meant = match given.name {
            "sprite" | "model" => true,
            "fill" => given.value.str().is_some(),
            _ => self.shows(),
        };
        match self.set_checked(given, files, author) {
            Err(_) if !is_meant => self.set_checked(Named { value: Value::NIL, ..given }, files, author),
            result => result,
        }
    }

    fn set_checked(&mut self, given: Named, files: &Files, author: PackageId) -> Checked<()> {
        let (look, plain) = (&mut self.look, Look::default());
        match given.name {
            "sprite" => match files.tile_layer(given)? {
                Some(layer) => (look.sprite, look.tiles) = (None, Some(files.tile_art(&layer)?)),
                None => {
                    (look.sprite, look.tiles) =
                        (given.unless_off(|given| files.asset(&given.text()?, author, PICTURES))?, None)
                }
            },
            "fill" => self.fill = given.unless_off(Named::color)?,
            "frames" => look.sheet.frames = given.or(1, |given| given.count(1..=4096))?,
            "rows" => look.sheet.rows = given.or(1, |given| given.count(1..=4096))?,
            "fps" => look.fps = given.or(plain.fps, Named::amount)?,
            "frame" => self.frame = given.unless_off(Named::number)?,
            "region" => look.sheet.region = given.or(plain.sheet.region, region)?,
            "tint" => look.brush.color = given.unless_off(Named::color)?.unwrap_or(Color::WHITE),
            "alpha" => look.brush.alpha = given.or(1.0, Named::real)?,
            "scale" => {
                look.volume.scale = given.or(Vec3::ONE, scale_in_3d)?;
                look.sheet.scale = look.volume.scale.truncate();
            }
            "model" => look.model = given.unless_off(|given| files.model(&given.text()?, author))?,
            "model_offset" => look.volume.offset = given.or(Vec3::ZERO, Named::vector)?,
            "animation" => look.volume.animation = given.unless_off(Named::text)?.map(Into::into),
            "animation_time" => look.volume.held_at = given.unless_off(Named::real)?,
            "texture" => look.volume.texture = given.unless_off(|it| files.asset(&it.text()?, author, PICTURES))?,
            "texture_size" => look.volume.texture_size = given.or(1.0, Named::amount)?.max(1e-3),
            "glow" => look.volume.glow = given.unless_off(Named::amount)?.unwrap_or(0.0),
            "shadow" => look.volume.shadow = given.or(true, Named::flag)?,
            "flip" => self.flip = given.flag()?,
            "layer" => look.brush.layer = given.or(0.0, Named::real)?,
            "additive" => look.brush.additive = given.flag()?,
            "parallax" => look.brush.parallax = given.or(1.0, Named::real)?,
            _ => self.hidden = !given.or(true, Named::flag)?,
        }
        Ok(())
    }

    /// `None` if there is nothing to draw.
    pub fn look(&self) -> Option<Look> {
        let mut look = (self.shows() && !self.hidden).then(|| self.look.clone())?;
        look.fill = self.fill.map(|fill| Brush { color: Color(fill.0 * look.brush.color.0), ..look.brush });
        look.frame = self.frame.map(|number| wrap_frame(number, look.sheet.frames));
        look.sheet.scale.x *= if self.flip { -1.0 } else { 1.0 };
        Some(look)
    }

    /// `None` if it is hidden.
    pub fn visible_layer(&self) -> Option<f32> {
        (!self.hidden).then_some(self.look.brush.layer)
    }
}
