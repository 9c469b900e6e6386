//! The motion phase: free bodies, their children, characters and theirs, and then the search for contacts.

use hecs::{With, Without};
use reprise_geometry::{DT, Forces};

use crate::character::Footing;
use crate::entities::{Before, Class};
use crate::family::Child;
use crate::{Handle, Pose, Velocity, World, WorldError};

type Free<Q> = Without<Without<Q, &'static Footing>, &'static Child>;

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
        self.carry_children(false);
        let characters = self.entities.ecs.query_mut::<Without<With<&Handle, &Footing>, &Child>>();
        let mut characters: Vec<Handle> = characters.into_iter().copied().collect();
        characters.retain(|character| self.alive(*character));
        characters.sort_unstable();
        for character in characters {
            self.move_character(character);
        }
        self.nudges.clear();
        self.carry_children(true);
        self.find_contacts()
    }

    fn move_free_bodies(&mut self) {
        let (ecs, stirred, clock) = (&mut self.entities.ecs, &mut self.entities.stirred[..], self.entities.clock);
        let mut step = |class: &Class, before: &mut Before, pose: &mut Pose, travel, spin: f32| {
            before.0 = *pose;
            *pose = Pose { pos: pose.pos + travel, angle: pose.angle + spin * DT };
            if *pose != before.0 {
                stirred[class.kind.index()] = clock;
            }
        };
        ecs.query_mut::<Without<Free<(&Class, &mut Before, &mut Pose, &Velocity)>, &Forces>>()
            .into_iter()
            .for_each(|(class, before, pose, velocity)| step(class, before, pose, velocity.vel * DT, velocity.spin));
        ecs.query_mut::<Free<(&Class, &mut Before, &mut Pose, &mut Velocity, &Forces)>>().into_iter().for_each(
            |(class, before, pose, velocity, forces)| {
                step(class, before, pose, forces.travel(velocity.vel), velocity.spin);
                velocity.vel = forces.accelerate(velocity.vel);
            },
        );
        for (before, pose) in ecs.query_mut::<With<(&mut Before, &Pose), hecs::Or<&Footing, &Child>>>() {
            before.0 = *pose;
        }
        for footing in ecs.query_mut::<&mut Footing>() {
            footing.legs = 0..0;
        }
        for (handle, delta) in &self.nudges {
            let slot = &self.entities.slots[handle.slot as usize];
            if let Ok(pose) = ecs.query_one_mut::<Free<&mut Pose>>(slot.entity) {
                pose.pos += *delta;
                stirred[slot.kind.index()] = clock;
            }
        }
    }
}
