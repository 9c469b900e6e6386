//! The motion phase: free bodies, rigid ones and characters, each with their children, and then the search for contacts.

use bytemuck::cast;
use hecs::{Or, With, Without};
use reprise_geometry::{DT, Forces};
use wide::f32x4;

use crate::character::Footing;
use crate::columns::{archetypes, column, runs};
use crate::entities::{Before, Entities};
use crate::family::{Child, Root};
use crate::rigid::Tumbling;
use crate::{Handle, KindId, Pose, Velocity, World, WorldError};

impl World {
    /// Moves everything by one tick. [`Self::next_touch`] then gives the contacts that it made and broke.
    pub fn advance(&mut self) -> Result<(), WorldError> {
        self.entities.clock += 1;
        self.entities.changes.clear();
        self.legs.clear();
        self.indexes.retire_unused(self.entities.clock);
        let resting_places: Vec<_> = self.doomed.clone().into_iter().map(|dead| (dead, self.placement(dead))).collect();
        self.move_free_bodies();
        for (dead, at) in resting_places {
            let (pose, velocity) = self.entities.parts::<(&mut Pose, &mut Velocity)>(dead);
            (*pose, *velocity) = (at.pose, at.velocity);
        }
        self.move_tilts();
        self.carry_children(Root::Free);
        self.move_rigid_bodies()?;
        self.carry_children(Root::Tumbling);
        let characters = self.entities.ecs.query_mut::<Without<With<&Handle, &Footing>, &Child>>();
        let mut characters: Vec<Handle> = characters.into_iter().copied().collect();
        characters.retain(|character| self.alive(*character));
        characters.sort_unstable();
        for character in characters {
            self.move_character(character);
        }
        self.nudges.clear();
        self.carry_children(Root::Character);
        self.find_contacts()
    }

    fn move_free_bodies(&mut self) {
        let Entities { ecs, members, stirred, slots, clock, .. } = &mut self.entities;
        members.iter_mut().for_each(|members| members.travel = 0.0);
        let mut note = |kind: KindId, change: f32x4| {
            let ([x, y, ..], travel) = (change.to_array(), &mut members[kind.index()].travel);
            *travel = travel.max(x).max(y);
            stirred[kind.index()] = if change == f32x4::ZERO { stirred[kind.index()] } else { *clock };
        };
        for archetype in archetypes(ecs) {
            let (mut before, mut poses) = (column::<&mut Before>(archetype), column::<&mut Pose>(archetype));
            archetype
                .get::<&mut Footing>()
                .iter_mut()
                .flat_map(|all| all.iter_mut())
                .for_each(|footing| footing.legs = 0..0);
            if !is_free(archetype) {
                before.copy_from_slice(bytemuck::cast_slice(&poses));
                continue;
            }
            let (mut velocities, forces) = (column::<&mut Velocity>(archetype), archetype.get::<&Forces>());
            for (kind, run) in runs(&column::<&KindId>(archetype)) {
                let (before, poses, velocities) =
                    (&mut before[run.clone()], &mut poses[run.clone()], &mut velocities[run.clone()]);
                let change = match &forces {
                    None => shift(before, poses, velocities.iter().map(|velocity| cast::<_, f32x4>(*velocity) * DT)),
                    Some(forces) => {
                        let steps = velocities.iter_mut().zip(&forces[run]).map(|(velocity, forces)| {
                            let mut lanes = cast(*velocity);
                            let step = forces.step(&mut lanes);
                            *velocity = cast(lanes);
                            step
                        });
                        shift(before, poses, steps)
                    }
                };
                note(kind, change);
            }
        }
        for (handle, delta) in &self.nudges {
            let slot = &slots[handle.slot as usize];
            if let Ok((before, pose)) =
                ecs.query_one_mut::<Without<(&Before, &mut Pose), Or<Or<&Footing, &Child>, &Tumbling>>>(slot.entity)
            {
                pose.pos += *delta;
                note(slot.kind, (cast::<_, f32x4>(*pose) - cast::<_, f32x4>(*before)).abs());
            }
        }
    }
}

/// Whether its entities move by their velocity alone: they are no characters, children or tumbling bodies.
pub(crate) fn is_free(archetype: &hecs::Archetype) -> bool {
    !archetype.has::<Footing>() && !archetype.has::<Child>() && !archetype.has::<Tumbling>()
}

/// Adds a step to each pose, four numbers at once. Returns the greatest step, part by part.
#[inline]
fn shift(before: &mut [Before], poses: &mut [Pose], steps: impl Iterator<Item = f32x4>) -> f32x4 {
    let mut greatest = f32x4::ZERO;
    for ((before, pose), step) in before.iter_mut().zip(poses).zip(steps) {
        let old: f32x4 = cast(*pose);
        (*before, *pose, greatest) = (cast(old), cast(old + step), greatest.fast_max(step.abs()));
    }
    greatest
}
