//! Attachment: children follow their parent's position and turn.

use glam::Vec3;
use reprise_geometry::{DT, heading};
use serde::{Deserialize, Serialize};

use crate::character::Footing;
use crate::entities::Before;
use crate::{Handle, Pose, Velocity, World, WorldError};

/// A child's pose in its parent's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hanging<Parent> {
    /// What it follows.
    pub parent: Parent,
    /// Its pose relative to the parent's.
    pub local: Pose,
}

pub(crate) type Child = Hanging<Handle>;

fn turned(offset: Vec3, angle: f32) -> Vec3 {
    heading(angle.into()).as_vec2().rotate(offset.truncate()).extend(offset.z)
}

fn compose(parent: Pose, local: Pose) -> Pose {
    Pose { pos: parent.pos + turned(local.pos, parent.angle), angle: parent.angle + local.angle }
}

impl World {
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
        self.link(child, Child { parent, local: Pose::default() });
        match offset {
            Some(offset) => {
                let frame = self.pose(parent);
                self.teleport(child, frame.pos + turned(offset, frame.angle));
                self.entities.parts::<&mut Child>(child).local.pos = offset;
            }
            None => self.rehang(child),
        }
        Ok(())
    }

    pub(crate) fn link(&mut self, handle: Handle, child: Child) {
        self.entities.set_part(handle, Some(child));
        let siblings = self.children.entry(child.parent).or_default();
        siblings.insert(siblings.partition_point(|sibling| *sibling < handle), handle);
    }

    /// Lets a child go where it is.
    pub fn detach(&mut self, child: Handle) {
        if self.children.is_empty() {
            return;
        }
        let Some(parent) = self.parent(child) else { return };
        self.entities.set_part::<Child>(child, None);
        if let Some(siblings) = self.children.get_mut(&parent) {
            if let Ok(place) = siblings.binary_search(&child) {
                siblings.remove(place);
            }
            if siblings.is_empty() {
                self.children.remove(&parent);
            }
        }
    }

    /// After a teleport or a turn: the entity's new pose is its place on its parent, and its children jump with it.
    pub(crate) fn rehang(&mut self, handle: Handle) {
        let pose = self.pose(handle);
        if let Some(parent) = self.parent(handle) {
            let frame = self.pose(parent);
            let local = &mut self.entities.parts::<&mut Child>(handle).local;
            local.angle = pose.angle - frame.angle;
            // A turn alone must not wear the offset down through rounding.
            if compose(frame, *local).pos != pose.pos {
                local.pos = turned(pose.pos - frame.pos, -frame.angle);
            }
        }
        self.each_descendant(handle, |world, child, frame| {
            let (link, before, pose) = world.entities.parts::<(&Child, &mut Before, &mut Pose)>(child);
            let next = compose(frame, link.local);
            let jumped = next.pos != pose.pos;
            (before.0, *pose) = (next, next);
            if jumped {
                world.entities.slot_mut(child).teleported = world.entities.clock;
            }
        });
    }

    /// Moves the children of every root that is a character, or of every root that is not.
    pub(crate) fn carry_children(&mut self, of_characters: bool) {
        for root in self.children.keys().copied().collect::<Vec<_>>() {
            let (link, footing) = self.entities.parts::<(Option<&Child>, Option<&Footing>)>(root);
            if link.is_none() && footing.is_some() == of_characters {
                self.each_descendant(root, |world, child, frame| {
                    let (link, velocity, pose) = world.entities.parts::<(&mut Child, &Velocity, &mut Pose)>(child);
                    link.local.angle += velocity.spin * DT;
                    *pose = compose(frame, link.local);
                });
            }
        }
    }

    /// Lets `place` move each descendant, parents first, given its parent's pose.
    fn each_descendant(&mut self, root: Handle, place: impl Fn(&mut Self, Handle, Pose)) {
        let mut parents = vec![root];
        while let Some(parent) = parents.pop() {
            let Some(children) = self.children.get(&parent).cloned() else { continue };
            let frame = self.pose(parent);
            for &child in &children {
                place(self, child, frame);
                self.entities.note_change(child);
            }
            parents.extend(children);
        }
    }
}
