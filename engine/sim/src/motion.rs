//! The motion phase: free bodies, rigid ones and characters, each with their children, and then the search for contacts.

use bytemuck::cast;
use hecs::{Or, Without};
use reprise_geometry::{DT, Forces};
use smallvec::SmallVec;
use wide::f32x4;

use crate::character::CharacterState;
use crate::columns::{archetypes, column, runs};
use crate::entities::{Before, Entities};
use crate::family::{Child, Root};
use crate::mirrors::{Rows, each_rows};
use crate::rigid::Tumbling;
use crate::{KindId, Mirrors, Pose, Velocity, World, WorldError};

impl World {
    /// Moves everything by one tick, from and into the `copies`.
    /// [`Self::next_touch`] then gives the contacts that it made and broke.
    pub fn advance(&mut self, copies: &impl Mirrors) -> Result<(), WorldError> {
        self.entities.begin_motion();
        self.legs.clear();
        self.indexes.retire_unused(self.entities.clock);
        let resting_places: Vec<_> =
            self.removed.clone().into_iter().map(|dead| (dead, self.placement(dead))).collect();
        self.move_free_bodies(copies)?;
        for (dead, at) in resting_places {
            let (pose, velocity) = self.entities.parts::<(&mut Pose, &mut Velocity)>(dead);
            (*pose, *velocity) = (at.pose, at.velocity);
        }
        self.move_tilts();
        self.carry_children(Root::Free);
        self.move_rigid_bodies()?;
        self.carry_children(Root::Tumbling);
        for character in self.entities.roots_with::<CharacterState>() {
            self.move_character(character);
        }
        self.carry_children(Root::Character);
        self.push_the_rest(copies);
        self.nudges.clear();
        self.find_contacts()
    }

    fn move_free_bodies(&mut self, copies: &impl Mirrors) -> Result<(), WorldError> {
        let mut changes = Vec::new();
        let mut invalid = Vec::new();
        for moved in archetypes(&self.entities.ecs).flat_map(|archetype| move_archetype(archetype, copies)) {
            match moved {
                Ok(moved) => changes.extend(moved),
                Err(slots) => invalid.extend(slots),
            }
        }
        if let Some(first) = invalid.into_iter().map(|slot| self.entities.handle(slot)).min() {
            return Err(WorldError::InvalidMirror(first));
        }
        for (&handle, delta) in &self.nudges {
            let (entity, kind) = (self.entities.entity(handle), self.entities.slot(handle).kind);
            let free = self
                .entities
                .ecs
                .query_one_mut::<Without<(&Before, &mut Pose), Or<Or<&CharacterState, &Child>, &Tumbling>>>(entity);
            if let Ok((before, pose)) = free {
                pose.pos += *delta;
                changes.push((kind, (cast::<_, f32x4>(*pose) - cast::<_, f32x4>(*before)).abs()));
            }
        }
        let Entities { members, last_changed, clock, is_3d, .. } = &mut self.entities;
        for of_kind in members.iter_mut() {
            of_kind.travel = 0.0;
        }
        for (kind, change) in changes {
            let parts = change.to_array();
            let travel = &mut members[kind.index()].travel;
            *travel = travel.max(parts[0]).max(parts[if *is_3d { 2 } else { 1 }]);
            let is_still = change == f32x4::ZERO;
            if !is_still {
                last_changed[kind.index()] = *clock;
            }
        }
        Ok(())
    }
}

/// The greatest step, part by part, of some entities of a kind.
type Change = (KindId, f32x4);

/// Begins the motion of an archetype's entities, and finishes it if they are free. Their copies are read and written
/// in the same pass, while they are in the cache. An error holds the slots of those that are invalid.
fn move_archetype(archetype: &hecs::Archetype, copies: &impl Mirrors) -> Vec<Result<SmallVec<[Change; 1]>, Vec<u32>>> {
    if let Some(mut characters) = archetype.get::<&mut CharacterState>() {
        for character in characters.iter_mut() {
            character.legs = 0..0;
        }
    }
    let kinds = &*column::<&KindId>(archetype);
    let forces = archetype.get::<&Forces>();
    let forces = forces.as_deref();
    let is_free = is_free(archetype);
    each_rows(archetype, |mut rows| {
        let invalid = rows.pull(copies);
        let Rows { start, ref mut before, ref mut poses, ref mut velocities, .. } = rows;
        if !invalid.is_empty() {
            return Err(invalid);
        } else if !is_free {
            before.copy_from_slice(bytemuck::cast_slice(poses));
            return Ok(SmallVec::new());
        }
        let changes = runs(&kinds[start..start + poses.len()]).map(|(kind, run)| {
            let before = &mut before[run.clone()];
            let poses = &mut poses[run.clone()];
            let velocities = &mut velocities[run.clone()];
            let Some(forces) = forces else {
                let steps = velocities.iter().map(|velocity| cast::<_, f32x4>(*velocity) * DT);
                return (kind, shift(before, poses, steps));
            };
            let steps = velocities.iter_mut().zip(&forces[start + run.start..]).map(|(velocity, forces)| {
                let mut lanes = cast(*velocity);
                let step = forces.step(&mut lanes);
                *velocity = cast(lanes);
                step
            });
            (kind, shift(before, poses, steps))
        });
        let changes: SmallVec<[Change; 1]> = changes.collect();
        rows.push(copies);
        Ok(changes)
    })
}

/// Whether its entities move by their velocity alone: they are no characters, children or tumbling bodies.
pub(crate) fn is_free(archetype: &hecs::Archetype) -> bool {
    !archetype.has::<CharacterState>() && !archetype.has::<Child>() && !archetype.has::<Tumbling>()
}

/// Adds a step to each pose, four numbers at once. Returns the greatest step, part by part.
#[inline]
fn shift(before: &mut [Before], poses: &mut [Pose], steps: impl Iterator<Item = f32x4>) -> f32x4 {
    let mut greatest = f32x4::ZERO;
    for ((before, pose), step) in before.iter_mut().zip(poses).zip(steps) {
        let old: f32x4 = cast(*pose);
        *before = cast(old);
        *pose = cast(old + step);
        greatest = greatest.fast_max(step.abs());
    }
    greatest
}
