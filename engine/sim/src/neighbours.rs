//! Which pairs come near enough in a motion to be examined.
//!
//! Only pairs of kinds that someone listens for are looked at. Of two kinds, the more numerous looks the other up
//! and is never indexed itself, so a bullet far from every target costs one look at a [`Cover`].

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use reprise_geometry::Cover;
use reprise_jobs::{prefetch, share};

use crate::body::{Body, Space};
use crate::character::CharacterState;
use crate::columns::{archetypes, column, jobs, runs};
use crate::contacts::{Contacts, Event, MAX_CONTACTS};
use crate::entities::{Before, FormId};
use crate::index::Index;
use crate::motion::is_free;
use crate::{KindId, Kinds, Pose, World};

/// Pairs are gathered this many at a time before any is looked at, so that the waits for their memory overlap.
const BATCH: usize = 256;

/// What the entities of one kind look up.
struct Lookup<'a> {
    index: &'a Index,
    cover: Option<&'a Cover>,
}

struct NarrowPhase<'a> {
    space: Space<'a>,
    kinds: &'a Kinds,
    contacts: &'a Contacts,
    /// The contacts from before, and the events of the jobs that are done.
    total: AtomicUsize,
}

impl NarrowPhase<'_> {
    /// A job may stop early once this fails. The total only grows, so the last check then fails too, and whether a
    /// motion has too many contacts does not depend on how the jobs were timed.
    #[inline]
    fn has_room(&self, events: &[Event]) -> bool {
        self.total.load(Relaxed) + events.len() <= MAX_CONTACTS
    }

    fn submit(&self, events: Vec<Event>) -> Vec<Event> {
        self.total.fetch_add(events.len(), Relaxed);
        events
    }

    /// Examines a share of the pairs within one index.
    fn examine_within(&self, index: &Index, part: Range<usize>) -> Vec<Event> {
        let (mut events, mut batch) = (Vec::new(), Vec::with_capacity(BATCH));
        let mut examine = |batch: &mut Vec<[u32; 2]>| {
            reprise_guard::check_deadline();
            batch.retain(|pair| {
                let [a, b] = pair.map(|item| index.bodies[item as usize].kind);
                a == b || self.kinds.partners(a).binary_search(&b).is_ok()
            });
            batch.retain(|pair| pair.iter().all(|item| index.current(*item, self.space).is_some()));
            for [a, b] in batch.drain(..).map(|pair| pair.map(|item| &index.bodies[item as usize])) {
                self.contacts.examine(a, b, self.space, &mut events);
            }
            self.has_room(&events)
        };
        index.grid.pairs(part, |a, b| {
            batch.push([a, b]);
            if batch.len() < BATCH {
                return true;
            }
            examine(&mut batch)
        });
        examine(&mut batch);
        self.submit(events)
    }

    /// Examines each entity of an archetype with those that its kind looks up.
    fn look_up(&self, archetype: &hecs::Archetype, lookups: &[Option<Lookup>]) -> Vec<Vec<Event>> {
        let space = self.space;
        let slots = archetype.ids();
        let kinds = &*column::<&KindId>(archetype);
        let forms = &*column::<&FormId>(archetype);
        let before = &*column::<&Before>(archetype);
        let poses = &*column::<&Pose>(archetype);
        let characters = archetype.get::<&CharacterState>();
        let characters = characters.as_deref();
        let is_free = is_free(archetype);
        share(jobs(slots.len()), slots.len(), |rows| {
            let (mut events, mut near) = (Vec::new(), Vec::new());
            for (kind, run) in runs(&kinds[rows.clone()]) {
                let Some(Lookup { index, cover }) = &lookups[kind.index()] else { continue };
                let start = rows.start + run.start;
                let points = bytemuck::cast_slice(&poses[start..start + run.len()]);
                // A cover allows for the travel of free entities only, so it cannot clear any others.
                match cover.filter(|_| is_free) {
                    Some(cover) if space.entities.is_3d => cover.sift::<2>(points, &mut near),
                    Some(cover) => cover.sift::<1>(points, &mut near),
                    None => near.extend(0..run.len() as u32),
                }
                if cover.is_some() {
                    for row in near.iter().map(|row| start + *row as usize) {
                        prefetch(&slots[row]);
                        prefetch(&forms[row]);
                        prefetch(&before[row]);
                    }
                }
                near.retain(|row| space.entities.slots[slots[start + *row as usize] as usize].alive);
                for row in near.drain(..).map(|row| start + row as usize) {
                    let parts = (&forms[row], &before[row], &poses[row], characters.map(|all| &all[row]));
                    let body = Body::new(space.entities.handle(slots[row]), parts, space.entities);
                    let Some(body) = body.filter(|_| self.has_room(&events)) else { continue };
                    index.around(&body, space, |other| self.contacts.examine(&body, other, space, &mut events));
                }
            }
            self.submit(events)
        })
    }
}

impl World {
    /// What happened between neighbours in the last motion, in no particular order. `None` if it is too much.
    pub(crate) fn examine_neighbours(&mut self) -> Option<Vec<Event>> {
        let space = Space { entities: &self.entities, legs: &self.legs };
        let kinds = &self.kinds;
        let narrow_phase =
            NarrowPhase { space, kinds, contacts: &self.contacts, total: self.contacts.ongoing.len().into() };
        let (self_colliding, targets) = plan(kinds, |kind| space.entities.members[kind.index()].alive);
        let mut found = Vec::new();
        if !self_colliding.is_empty() {
            let place = self.indexes.prepare(&self_colliding, space, true);
            let index = self.indexes.get(place);
            found = share(jobs(index.bodies.len()), 20 * index.bodies.len(), |part| {
                narrow_phase.examine_within(index, part)
            });
        }
        let mut places = Vec::with_capacity(targets.len());
        for (kind, list) in &targets {
            places.push((*kind, self.indexes.prepare(list, space, true)));
        }
        for &(kind, place) in &places {
            self.indexes.cover(place, kind, space);
        }
        let mut lookups: Vec<Option<Lookup>> = kinds.ids().map(|_| None).collect();
        for &(kind, place) in &places {
            let index = self.indexes.get(place);
            lookups[kind.index()] = Some(Lookup { index, cover: index.cover_for(kind) });
        }
        if !places.is_empty() {
            for archetype in archetypes(&space.entities.ecs) {
                found.extend(narrow_phase.look_up(archetype, &lookups));
            }
        }
        narrow_phase.has_room(&[]).then(|| found.into_iter().flatten().collect())
    }
}

/// The kinds that meet their own kind, which share one index, and the kinds that each other kind looks up.
///
/// Each pair is examined once. Population and then id put the kinds in a strict order, so only one of two looks the
/// other up, and neither does if both are in the shared index.
fn plan(kinds: &Kinds, population: impl Fn(KindId) -> usize) -> (Vec<KindId>, Vec<(KindId, Vec<KindId>)>) {
    let present = || kinds.ids().filter(|kind| population(*kind) > 0);
    let is_self_colliding = |kind: KindId| kinds.partners(kind).binary_search(&kind).is_ok();
    let targets = present().map(|kind| {
        let looked_up = |other: &KindId| {
            let fewer = population(*other) > 0 && (population(*other), *other) < (population(kind), kind);
            fewer && !(is_self_colliding(kind) && is_self_colliding(*other))
        };
        (kind, kinds.partners(kind).iter().copied().filter(looked_up).collect::<Vec<_>>())
    });
    (
        present().filter(|kind| is_self_colliding(*kind)).collect(),
        targets.filter(|(_, list)| !list.is_empty()).collect(),
    )
}
