//! Entities whose placement a script keeps a copy of, and the passes that keep the two in step.

use reprise_jobs::share;

use crate::columns::{ROWS, UNCACHED, archetypes, column};
use crate::entities::Before;
use crate::motion::is_free;
use crate::{Handle, Pose, Velocity, World};

/// A rough cost of one visit to a copy.
const NANOSECONDS: usize = 5;

/// Marks such an entity. The number is the script's own.
#[derive(Clone, Copy)]
pub(crate) struct Mirror(pub usize);

/// A script's copies, each known by its number. Several cores visit them at once, each a copy of its own.
pub trait Mirrors: Sync {
    /// Takes over what the script has written. Only an entity with no collider and no family may be moved.
    /// Returns false, having changed nothing, if the copy is invalid.
    fn pull(&self, number: usize, pose: &mut Pose, velocity: &mut Velocity) -> bool;
    /// Tells of a copy that will be pulled in a while, and of one that will be soon.
    fn prefetch(&self, later: usize, sooner: usize);
    /// Brings a copy up to date.
    fn push(&self, number: usize, pose: &Pose, velocity: &Velocity);
}

/// For a world that has no copies.
impl Mirrors for () {
    fn pull(&self, _: usize, _: &mut Pose, _: &mut Velocity) -> bool {
        true
    }

    fn prefetch(&self, _: usize, _: usize) {}

    fn push(&self, _: usize, _: &Pose, _: &Velocity) {}
}

/// Some rows of an archetype.
pub(crate) struct Rows<'a> {
    pub start: usize,
    pub before: &'a mut [Before],
    pub poses: &'a mut [Pose],
    pub velocities: &'a mut [Velocity],
    /// Empty unless they have copies.
    mirrors: &'a [Mirror],
    slots: &'a [u32],
    is_uncached: bool,
}

impl Rows<'_> {
    /// Returns the slots of those whose copies are invalid.
    #[inline]
    pub fn pull(&mut self, copies: &impl Mirrors) -> Vec<u32> {
        let (mut invalid, placements) = (Vec::new(), self.poses.iter_mut().zip(&mut *self.velocities));
        for (row, (mirror, (pose, velocity))) in self.mirrors.iter().zip(placements).enumerate() {
            if let Some([sooner, .., later]) = self.mirrors.get(row + 12..row + 24).filter(|_| self.is_uncached) {
                copies.prefetch(later.0, sooner.0);
            }
            let pos = pose.pos;
            if !copies.pull(mirror.0, pose, velocity) {
                invalid.push(self.slots[row]);
            } else if pose.pos != pos {
                self.before[row].0.pos = pose.pos;
            }
        }
        invalid
    }

    #[inline]
    pub fn push(&self, copies: &impl Mirrors) {
        let placements = self.poses.iter().zip(&*self.velocities);
        for (mirror, (pose, velocity)) in self.mirrors.iter().zip(placements) {
            copies.push(mirror.0, pose, velocity);
        }
    }
}

/// Shares a pass over an archetype among the cores.
#[inline]
pub(crate) fn each_rows<Done: Send>(
    archetype: &hecs::Archetype,
    work: impl Fn(Rows) -> Done + Send + Sync,
) -> Vec<Done> {
    let (mut before, mut poses) = (column::<&mut Before>(archetype), column::<&mut Pose>(archetype));
    let (mut velocities, mirrors) = (column::<&mut Velocity>(archetype), archetype.get::<&Mirror>());
    let (mirrors, slots) = (mirrors.as_deref().unwrap_or_default(), archetype.ids());
    let columns = before.chunks_mut(ROWS).zip(poses.chunks_mut(ROWS)).zip(velocities.chunks_mut(ROWS));
    let jobs = (0..).step_by(ROWS).zip(columns).map(|(start, ((before, poses), velocities))| {
        let mirrors = mirrors.get(start..start + poses.len()).unwrap_or_default();
        Rows { start, before, poses, velocities, mirrors, slots: &slots[start..], is_uncached: slots.len() > UNCACHED }
    });
    share(jobs.collect(), slots.len() + NANOSECONDS * mirrors.len(), work)
}

impl World {
    /// Gives an entity a copy, or takes it away.
    pub fn set_mirror(&mut self, handle: Handle, number: Option<usize>) {
        self.entities.set_part(handle, number.map(Mirror));
    }

    /// Takes over what scripts have written. Returns the first entity whose copy is invalid.
    pub fn pull(&mut self, copies: &impl Mirrors) -> Option<Handle> {
        let mirrored = archetypes(&self.entities.ecs).filter(|archetype| archetype.has::<Mirror>());
        let invalid = mirrored.flat_map(|archetype| each_rows(archetype, |mut rows| rows.pull(copies))).flatten();
        invalid.map(|slot| self.entities.handle(slot)).min()
    }

    /// Updates the copies of the entities that more than their velocity has moved.
    pub(crate) fn push_the_rest(&mut self, copies: &impl Mirrors) {
        for archetype in archetypes(&self.entities.ecs).filter(|it| it.has::<Mirror>() && !is_free(it)) {
            each_rows(archetype, |rows| rows.push(copies));
        }
        for handle in self.nudges.keys() {
            if let (Some(mirror), pose, velocity) = self.entities.parts::<(Option<&Mirror>, &Pose, &Velocity)>(*handle)
            {
                copies.push(mirror.0, pose, velocity);
            }
        }
    }
}
