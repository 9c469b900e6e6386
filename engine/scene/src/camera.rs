//! The camera. Where it looks is part of the game's state; its shake is not.

use glam::Vec2;
use reprise_geometry::{Bounds, DT};
use reprise_sim::EntityId;
use serde::{Deserialize, Serialize};

/// What the camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point of the world at the middle of the view.
    pub pos: Vec2,
    /// Units of the view for each unit of the world.
    pub zoom: f32,
}

impl Viewpoint {
    /// The zoom that applies to things with that parallax.
    pub fn zoom_at(&self, parallax: f32) -> f32 {
        1.0 + (self.zoom - 1.0) * parallax.clamp(0.0, 1.0)
    }

    /// The point of the world that shows at a point of the view.
    pub fn to_world(&self, point: Vec2, view: Vec2) -> Vec2 {
        self.pos + (point - view / 2.0) / self.zoom
    }

    /// Where in the view a point of the world shows.
    pub fn to_view(&self, point: Vec2, view: Vec2) -> Vec2 {
        (point - self.pos) * self.zoom + view / 2.0
    }
}

/// How the camera keeps up with an entity.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Follow {
    /// Whom it follows.
    pub entity: EntityId,
    /// From the entity to the point looked at.
    pub offset: Vec2,
    /// The seconds in which it makes up about two thirds of the distance.
    pub lag: f32,
    /// The least and the greatest corner of what may show.
    pub limits: Option<[Vec2; 2]>,
}

/// What play has made of the camera. Whatever is unset comes from the game's settings.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Camera {
    /// The point looked at.
    pub pos: Option<Vec2>,
    /// The magnification.
    pub zoom: Option<f32>,
    /// What it follows.
    pub follow: Option<Follow>,
}

impl Camera {
    /// What it sees, given the game's own starting viewpoint.
    pub fn viewpoint(&self, start: Viewpoint) -> Viewpoint {
        Viewpoint { pos: self.pos.unwrap_or(start.pos), zoom: self.zoom.unwrap_or(start.zoom) }
    }

    /// Moves toward the followed entity, which is at `target`, for a tick or, with `snap`, all the way.
    pub fn track(&mut self, target: Vec2, start: Viewpoint, view: Vec2, snap: bool) {
        let (Some(follow), now) = (self.follow, self.viewpoint(start)) else { return };
        let share = if snap || follow.lag <= 0.0 { 1.0 } else { 1.0 - libm::expf(-DT / follow.lag) };
        let wanted = now.pos.lerp(target + follow.offset, share);
        self.pos = Some(follow.limits.map_or(wanted, |[min, max]| {
            let (middle, room) = (min.midpoint(max), Bounds { min, max }.grown(-view / 2.0 / now.zoom));
            wanted.max(room.min.min(middle)).min(room.max.max(middle))
        }));
    }
}
