//! Keeps the entities of a numerous kind together. hecs stores by set of components, so each lane is a marker.

use crate::entities::{Before, FormId, LookId};
use crate::{KindId, Pose, Velocity};

/// A kind gets a lane once it has this many entities.
pub(crate) const NUMEROUS: usize = 256;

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
