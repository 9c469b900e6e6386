//! Keeps the entities of a numerous kind together. hecs stores by set of components, so each lane is a marker.

use crate::entities::{Before, FormId, LookId};
use crate::{KindId, Pose, Velocity};

/// A kind gets a lane once it has this many entities.
const NUMEROUS: usize = 256;
/// With this many in a lane, a kind goes on in another. hecs doubles a full archetype by copying it, within a tick.
const FULL: u32 = 1 << 18;
/// The lanes that kinds get. Their number is prime, so that any step leads through them all.
const OWN: u8 = LANES.len() as u8 - 1;

/// Which lanes are taken.
#[derive(Default)]
pub(crate) struct Lanes {
    last_given: u8,
    rows: [u32; LANES.len()],
}

impl Lanes {
    /// The lane for a new entity of a kind that has that many, and `home` as its lane.
    #[inline]
    pub fn enter(&mut self, home: &mut u8, alive: usize) -> u8 {
        if *home == 0 && alive >= NUMEROUS {
            self.last_given = self.last_given % OWN + 1;
            *home = self.last_given;
        }
        let choices = std::iter::successors(Some(*home), |lane| Some((lane + 2) % OWN + 1));
        let lane = choices.take(OWN.into()).find(|lane| self.rows[usize::from(*lane)] < FULL).unwrap_or(*home);
        self.rows[usize::from(lane)] += 1;
        lane
    }

    #[inline]
    pub fn leave(&mut self, lane: u8) {
        self.rows[usize::from(lane)] -= 1;
    }
}

/// The components that every entity has.
pub(crate) type Core = (KindId, FormId, LookId, Before, Pose, Velocity);
type Spawn = fn(&mut hecs::World, Core, Option<reprise_geometry::Forces>) -> hecs::Entity;

struct Lane<const NUMBER: u8>;

fn spawn<const NUMBER: u8>(
    ecs: &mut hecs::World,
    (kind, form, look, before, pose, velocity): Core,
    forces: Option<reprise_geometry::Forces>,
) -> hecs::Entity {
    match forces {
        Some(forces) => ecs.spawn((kind, form, look, before, pose, velocity, Lane::<NUMBER>, forces)),
        None => ecs.spawn((kind, form, look, before, pose, velocity, Lane::<NUMBER>)),
    }
}

/// Spawns into each lane. The first is for kinds that have none of their own.
pub(crate) const LANES: [Spawn; 12] = [
    spawn::<0>,
    spawn::<1>,
    spawn::<2>,
    spawn::<3>,
    spawn::<4>,
    spawn::<5>,
    spawn::<6>,
    spawn::<7>,
    spawn::<8>,
    spawn::<9>,
    spawn::<10>,
    spawn::<11>,
];
