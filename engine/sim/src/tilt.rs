//! Turning about x and y, which only a 3D world has. The turn about z is a pose's own angle.

use glam::{DQuat, DVec3, Vec2, Vec3};
use reprise_geometry::DT;

use crate::entities::{Before, Entities};
use crate::family::Child;
use crate::rigid::Tumbling;
use crate::{Handle, Pose, World};

/// The x and y of an entity's rotation and of its angular velocity.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tilt {
    pub before: Vec2,
    pub now: Vec2,
    pub rate: Vec2,
}

impl Entities {
    #[inline]
    pub fn tilt(&self, handle: Handle) -> Tilt {
        self.tilts.get(handle.slot as usize).copied().unwrap_or_default()
    }

    /// Does nothing in a 2D world.
    pub fn change_tilt(&mut self, handle: Handle, change: impl FnOnce(&mut Tilt)) {
        if let Some(tilt) = self.tilts.get_mut(handle.slot as usize) {
            change(tilt);
            // A record leaves such a tilt out, and so would lose the sign of a zero.
            if [tilt.now, tilt.rate] == [Vec2::ZERO; 2] {
                (tilt.now, tilt.rate) = (Vec2::ZERO, Vec2::ZERO);
            }
        }
    }
}

impl World {
    /// Whether it is in metres with y up, and entities turn about every axis.
    #[inline]
    pub fn is_3d(&self) -> bool {
        self.entities.is_3d
    }

    /// Its rotation when the last motion began, and now.
    pub fn rotations(&mut self, handle: Handle) -> [Vec3; 2] {
        let tilt = self.entities.tilt(handle);
        let (before, pose) = self.entities.parts::<(&Before, &Pose)>(handle);
        [tilt.before.extend(before.0.angle), tilt.now.extend(pose.angle)]
    }

    /// Turns it about all three axes without a sweep.
    pub fn rotate_to(&mut self, handle: Handle, rotation: Vec3) {
        self.entities.change_tilt(handle, |tilt| [tilt.before, tilt.now] = [rotation.truncate(); 2]);
        self.turn_to(handle, rotation.z);
    }

    /// Radians a second about each axis.
    pub fn angular_vel(&mut self, handle: Handle) -> Vec3 {
        self.entities.tilt(handle).rate.extend(self.velocity(handle).spin)
    }

    /// A 2D world keeps only the z.
    pub fn set_angular_vel(&mut self, handle: Handle, rate: Vec3) {
        self.entities.change_tilt(handle, |tilt| tilt.rate = rate.truncate());
        self.velocity(handle).spin = rate.z;
    }

    /// Begins the motion of every tilt, and finishes it for all but children and tumbling bodies.
    pub(crate) fn move_tilts(&mut self) {
        for slot in 0..self.entities.tilts.len() {
            let (tilt, stored) = (&mut self.entities.tilts[slot], self.entities.slots[slot]);
            let handle = Handle { id: stored.id, slot: slot as u32 };
            let was_turning = tilt.before != tilt.now;
            tilt.before = tilt.now;
            if stored.alive && (was_turning || tilt.rate != Vec2::ZERO) {
                if let (None, None) = self.entities.parts::<(Option<&Child>, Option<&Tumbling>)>(handle) {
                    self.entities.change_tilt(handle, |tilt| tilt.now += tilt.rate * DT);
                }
                self.entities.note_change(handle);
            }
        }
    }
}

/// A rotation after a further turn, given as an axis of the world times an angle. In 2D the angle never wraps.
pub(crate) fn turned_by(rotation: Vec3, turn: DVec3, is_3d: bool) -> Vec3 {
    if is_3d && turn != DVec3::ZERO {
        reprise_geometry::rotation_of(DQuat::from_scaled_axis(turn) * reprise_geometry::orientation(rotation))
    } else {
        rotation.with_z(rotation.z + turn.z as f32)
    }
}
