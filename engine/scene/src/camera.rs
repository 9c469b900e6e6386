//! The camera. Where it looks is part of the game's state; its shake is not.

use glam::{Mat3, Vec2, Vec3};
use reprise_geometry::{Bounds, DT};
use reprise_sim::EntityId;
use serde::{Deserialize, Serialize};

const OFFSET: Vec3 = Vec3::new(0.0, 8.0, 12.0);
const FOV: f32 = 0.8;
/// A ray that never reaches the height asked for ends this far away.
const HORIZON: f32 = 1e4;

/// A camera in 3D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The point looked at.
    pub target: Vec3,
    /// From there to the eye.
    pub offset: Vec3,
    /// The view's height, as an angle.
    pub fov: f32,
}

impl Lens {
    /// Where it is.
    pub fn eye(&self) -> Vec3 {
        self.target + self.offset
    }

    /// Its right, its up and its back. Looking straight down, up is -z.
    pub fn axes(&self) -> Mat3 {
        let back = self.offset.normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        Mat3::from_cols(right, back.cross(right), back)
    }

    /// Units of the view for each metre that is one metre ahead.
    fn focus(&self, view: Vec2) -> f32 {
        view.y / 2.0 / libm::tanf(self.fov / 2.0)
    }

    /// The direction in which a point of the view lies.
    pub fn ray(&self, point: Vec2, view: Vec2) -> Vec3 {
        let from_middle = point - view / 2.0;
        (self.axes() * Vec3::new(from_middle.x, -from_middle.y, -self.focus(view))).normalize()
    }

    /// Part of the way to another.
    pub fn toward(&self, other: &Self, share: f32) -> Self {
        let (target, offset) = (self.target.lerp(other.target, share), self.offset.lerp(other.offset, share));
        Self { target, offset, fov: self.fov + (other.fov - self.fov) * share }
    }
}

/// What the camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point of the 2D world at the middle of the view.
    pub pos: Vec2,
    /// Units of the view for each unit of the 2D world.
    pub zoom: f32,
    /// In a 3D game, whose 2D world is then the view itself.
    pub lens: Option<Lens>,
}

impl Viewpoint {
    /// Shows the view's own coordinates.
    pub fn of_view(view: Vec2) -> Self {
        Self { pos: view / 2.0, zoom: 1.0, lens: None }
    }

    /// The zoom that applies to things with that parallax.
    pub fn zoom_at(&self, parallax: f32) -> f32 {
        1.0 + (self.zoom - 1.0) * parallax.clamp(0.0, 1.0)
    }

    /// The point of the world that shows at a point of the view; in 3D, the one at that height.
    pub fn to_world(&self, point: Vec2, view: Vec2, height: f32) -> Vec3 {
        let Some(lens) = self.lens else { return (self.pos + (point - view / 2.0) / self.zoom).extend(0.0) };
        let ray = lens.ray(point, view);
        let distance = Some((height - lens.eye().y) / ray.y).filter(|distance| (0.0..HORIZON).contains(distance));
        distance.map_or(lens.eye() + ray * HORIZON, |distance| (lens.eye() + ray * distance).with_y(height))
    }

    /// Where in the view a point of the world shows. In 3D, z is how far ahead of the eye it is.
    pub fn to_view(&self, point: Vec3, view: Vec2) -> Vec3 {
        let Some(lens) = self.lens else { return ((point.truncate() - self.pos) * self.zoom + view / 2.0).extend(0.0) };
        let seen = lens.axes().transpose() * (point - lens.eye());
        (view / 2.0 + Vec2::new(seen.x, -seen.y) * lens.focus(view) / (-seen.z).max(1e-3)).extend(-seen.z)
    }

    /// The point of the 2D world that covers a point of the world.
    pub fn flatten(&self, point: Vec3, view: Vec2) -> Vec2 {
        if self.lens.is_some() { self.to_view(point, view) } else { point }.truncate()
    }

    /// Moved aside by that many units of the view.
    pub(crate) fn shifted(self, by: Vec2, view: Vec2) -> Self {
        let Some(lens) = self.lens else { return Self { pos: self.pos + by / self.zoom, ..self } };
        let target = lens.target + lens.axes() * by.extend(0.0) * (lens.offset.length() / lens.focus(view));
        Self { lens: Some(Lens { target, ..lens }), ..self }
    }
}

/// How the camera keeps up with an entity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Follow {
    /// Whom it follows.
    pub entity: EntityId,
    /// From the entity to the point looked at.
    pub offset: Vec3,
    /// The seconds in which it makes up about two thirds of the distance.
    pub lag: f32,
    /// The least and the greatest corner of what may show; in 3D, of the point looked at.
    pub limits: Option<[Vec3; 2]>,
}

/// What play, or the game's settings, have made of the camera.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Camera {
    /// The point looked at.
    pub pos: Option<Vec3>,
    /// The magnification.
    pub zoom: Option<f32>,
    /// In 3D, from the point looked at to the eye.
    pub offset: Option<Vec3>,
    /// In 3D, the view's height as an angle.
    pub fov: Option<f32>,
    /// What it follows.
    pub follow: Option<Follow>,
}

/// A camera with nothing unset.
#[derive(Clone, Copy)]
pub struct Framing {
    /// Its offset is not yet divided by the zoom. In 2D only its target counts.
    pub lens: Lens,
    /// The magnification.
    pub zoom: f32,
    view: Vec2,
    is_3d: bool,
}

impl Framing {
    /// What it sees.
    pub fn viewpoint(&self) -> Viewpoint {
        if self.is_3d {
            let lens = Lens { offset: self.lens.offset / self.zoom, ..self.lens };
            Viewpoint { lens: Some(lens), ..Viewpoint::of_view(self.view) }
        } else {
            Viewpoint { pos: self.lens.target.truncate(), zoom: self.zoom, lens: None }
        }
    }

    /// The point to look at after following an entity at `target` for a tick or, with `snap`, all the way.
    pub fn track(&self, follow: &Follow, target: Vec3, snap: bool) -> Vec3 {
        let share = if snap || follow.lag <= 0.0 { 1.0 } else { 1.0 - libm::expf(-DT / follow.lag) };
        let wanted = self.lens.target.lerp(target + follow.offset, share);
        match follow.limits {
            None => wanted,
            Some([min, max]) if self.is_3d => wanted.max(min).min(max),
            Some(limits) => {
                let [min, max] = limits.map(Vec3::truncate);
                let (middle, room) = (min.midpoint(max), Bounds { min, max }.grown(-self.view / 2.0 / self.zoom));
                wanted.truncate().max(room.min.min(middle)).min(room.max.max(middle)).extend(0.0)
            }
        }
    }
}

impl Camera {
    /// Whatever is unset comes from the camera of the game's settings.
    pub fn framing(&self, start: &Self, view: Vec2, is_3d: bool) -> Framing {
        let lens = Lens {
            target: self.pos.or(start.pos).unwrap_or(if is_3d { Vec3::ZERO } else { (view / 2.0).extend(0.0) }),
            offset: self.offset.or(start.offset).unwrap_or(OFFSET),
            fov: self.fov.or(start.fov).unwrap_or(FOV),
        };
        Framing { lens, zoom: self.zoom.or(start.zoom).unwrap_or(1.0), view, is_3d }
    }
}
