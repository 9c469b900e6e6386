//! Attachment: children follow their parent's position and turn.

use glam::{Vec2, Vec3};
use reprise_geometry::{DT, heading, orientation, rotation_of};
use serde::{Deserialize, Serialize};

use crate::character::CharacterState;
use crate::entities::Before;
use crate::rigid::Tumbling;
use crate::{Handle, Pose, World, WorldError};

/// A child's pose in its parent's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment<Parent> {
    /// What it follows.
    pub parent: Parent,
    /// Its pose relative to the parent's.
    pub local: Frame,
}

pub(crate) type Child = Attachment<Handle>;

/// What moves the top of a family.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Root {
    Free,
    Tumbling,
    Character,
}

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub pos: Vec3,
    pub rotation: Vec3,
}

impl Frame {
    fn is_tilted(&self) -> bool {
        self.rotation.truncate() != Vec2::ZERO
    }

    /// Where an offset in this frame lies.
    fn place(&self, offset: Vec3) -> Vec3 {
        let flat = || heading(self.rotation.z.into()).as_vec2().rotate(offset.truncate()).extend(offset.z);
        self.pos + if self.is_tilted() { (orientation(self.rotation) * offset.as_dvec3()).as_vec3() } else { flat() }
    }

    fn compose(&self, local: Self) -> Self {
        let rotation = if local.rotation != Vec3::ZERO && (self.is_tilted() || local.is_tilted()) {
            rotation_of(orientation(self.rotation) * orientation(local.rotation))
        } else {
            self.rotation + local.rotation
        };
        Self { pos: self.place(local.pos), rotation }
    }

    /// The inverse of [`Self::compose`].
    fn localise(&self, other: Self) -> Self {
        let back = orientation(self.rotation).inverse();
        let rotation = if self.is_tilted() || other.is_tilted() {
            rotation_of(back * orientation(other.rotation))
        } else {
            other.rotation - self.rotation
        };
        Self { pos: (back * (other.pos - self.pos).as_dvec3()).as_vec3(), rotation }
    }
}

impl World {
    pub(crate) fn frame(&mut self, handle: Handle) -> Frame {
        let pose = self.pose(handle);
        Frame { pos: pose.pos, rotation: self.entities.tilt(handle).now.extend(pose.angle) }
    }

    /// Ends this tick's motion there.
    pub(crate) fn move_to(&mut self, handle: Handle, Frame { pos, rotation }: Frame) {
        *self.entities.parts::<&mut Pose>(handle) = Pose { pos, angle: rotation.z };
        self.entities.change_tilt(handle, |tilt| tilt.now = rotation.truncate());
        self.entities.note_change(handle);
    }

    /// What it is attached to.
    pub fn parent(&mut self, handle: Handle) -> Option<Handle> {
        self.entities.parts::<Option<&Child>>(handle).map(|child| child.parent)
    }

    /// Whether it has a parent or a child.
    pub fn has_family(&mut self, handle: Handle) -> bool {
        !self.children.is_empty() && (self.children.contains_key(&handle) || self.parent(handle).is_some())
    }

    /// Hangs `child` on `parent` at `offset` in the parent's frame, or where it is now. It keeps its angle.
    pub fn attach(&mut self, child: Handle, parent: Handle, offset: Option<Vec3>) -> Result<(), WorldError> {
        let has_children = self.children.contains_key(&child);
        let mut above = Some(parent);
        while let Some(ancestor) = above {
            if ancestor == child {
                return Err(WorldError::Cycle);
            }
            above = self.parent(ancestor).filter(|_| has_children);
        }
        self.detach(child);
        self.link(child, Child { parent, local: Frame::default() });
        match offset {
            Some(offset) => {
                let place = self.frame(parent).place(offset);
                self.teleport(child, place);
                self.entities.parts::<&mut Child>(child).local.pos = offset;
            }
            None => self.update_hierarchy(child),
        }
        Ok(())
    }

    pub(crate) fn link(&mut self, handle: Handle, child: Child) {
        self.entities.set_part(handle, Some(child));
        self.children.entry(child.parent).or_default().insert(handle);
    }

    /// Lets a child go where it is.
    pub fn detach(&mut self, child: Handle) {
        if self.children.is_empty() {
            return;
        }
        let Some(parent) = self.parent(child) else { return };
        self.entities.set_part::<Child>(child, None);
        if let Some(siblings) = self.children.get_mut(&parent) {
            siblings.remove(&child);
            if siblings.is_empty() {
                self.children.remove(&parent);
            }
        }
    }

    /// After a teleport or a turn: the entity's new pose is its place on its parent, and its children jump with it.
    pub(crate) fn update_hierarchy(&mut self, handle: Handle) {
        let own = self.frame(handle);
        if let Some(parent) = self.parent(handle) {
            let frame = self.frame(parent);
            let local = &mut self.entities.parts::<&mut Child>(handle).local;
            // A turn alone must not wear the offset down through rounding.
            let offset = local.pos;
            let is_in_place = frame.place(offset) == own.pos;
            *local = frame.localise(own);
            if is_in_place {
                local.pos = offset;
            }
        }
        self.each_descendant(handle, |world, child, frame| {
            let next = frame.compose(world.entities.parts::<&Child>(child).local);
            if next.pos != world.pose(child).pos {
                world.entities.slot_mut(child).is_teleported = true;
            }
            world.entities.parts::<&mut Before>(child).0 = Pose { pos: next.pos, angle: next.rotation.z };
            world.entities.change_tilt(child, |tilt| tilt.before = next.rotation.truncate());
            next
        });
    }

    /// Moves the children of every root of one sort.
    pub(crate) fn carry_children(&mut self, sort: Root) {
        for root in self.children.keys().copied().collect::<Vec<_>>() {
            let own_sort =
                match self.entities.parts::<(Option<&Child>, Option<&CharacterState>, Option<&Tumbling>)>(root) {
                    (Some(_), ..) => continue,
                    (_, Some(_), _) => Root::Character,
                    (.., Some(_)) => Root::Tumbling,
                    _ => Root::Free,
                };
            if own_sort == sort {
                self.each_descendant(root, |world, child, frame| {
                    let turn = world.angular_vel(child) * DT;
                    let link = world.entities.parts::<&mut Child>(child);
                    link.local.rotation += turn;
                    frame.compose(link.local)
                });
            }
        }
    }

    /// Moves each descendant, parents first, to where `place` says, given its parent's frame.
    fn each_descendant(&mut self, root: Handle, place: impl Fn(&mut Self, Handle, Frame) -> Frame) {
        let mut parents = vec![root];
        while let Some(parent) = parents.pop() {
            let Some(children) = self.children.get(&parent).map(|all| Vec::from_iter(all.iter().copied())) else {
                continue;
            };
            let frame = self.frame(parent);
            for &child in &children {
                let next = place(self, child, frame);
                self.move_to(child, next);
            }
            parents.extend(children);
        }
    }
}
