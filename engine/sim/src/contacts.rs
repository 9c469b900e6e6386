//! Which pairs began or ceased to touch in a motion, and in what order scripts hear of it.
//!
//! Events are found on several cores and in hash order, and then sorted by time and by pair. No two share both, so the
//! order that scripts hear is the same on every machine. A pair joins `ongoing` only when its beginning is handed out,
//! so one that is skipped has no parting either.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::body::{Body, Space};
use crate::{Handle, World, WorldError};

pub(crate) const MAX_CONTACTS: usize = 2_000_000;

/// Two entities, the lower id first.
pub(crate) type Pair = [Handle; 2];

/// How a contact began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The share of the tick that had passed.
    pub time: f64,
    /// Where each of the two stood.
    pub places: [Vec3; 2],
    /// Points toward the first.
    pub normal: Vec3,
}

/// A contact that began or ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// The lower id first.
    pub pair: Pair,
    /// `None` if it ended.
    pub began: Option<Contact>,
}

pub(crate) struct Event {
    /// The time of impact; below 0 for a parting before the motion, above 1 for one after it.
    order: f64,
    touch: Touch,
}

#[derive(Default)]
pub(crate) struct Contacts {
    /// The pairs in contact, each with the last motion that looked at it.
    pub ongoing: FxHashMap<Pair, AtomicU32>,
    /// The pairs that rigid motion has found in contact in this tick, which no straight sweep could tell.
    pub pressed: FxHashMap<Pair, Contact>,
    /// Still to be heard of, the next one last.
    events: Vec<Event>,
}

fn parting(pair: Pair, order: f64) -> Event {
    Event { order, touch: Touch { pair, began: None } }
}

fn meeting(pair: Pair, contact: Contact) -> Event {
    Event { order: contact.time, touch: Touch { pair, began: Some(contact) } }
}

impl Contacts {
    /// Notes a contact of a rigid body, unless it is noted already.
    pub fn press(&mut self, [a, b]: Pair, contact: Contact) {
        let mirrored = Contact { places: [contact.places[1], contact.places[0]], normal: -contact.normal, ..contact };
        let (pair, contact) = if a < b { ([a, b], contact) } else { ([b, a], mirrored) };
        self.pressed.entry(pair).or_insert(contact);
    }

    /// Notes that a motion has looked at a pair. Returns whether they were in contact.
    /// `Relaxed` is enough: every core stores the same clock, and none is read until the pass is over.
    #[inline]
    fn revisit(&self, pair: &Pair, clock: u32) -> bool {
        let Some(seen) = self.ongoing.get(pair) else { return false };
        seen.store(clock, Relaxed);
        true
    }

    /// Adds what happened between two bodies to `events`.
    ///
    /// A known pair that is apart at the start has been parted between motions, as by a teleport, and may meet anew.
    /// A pair that is apart at the end parts after every meeting, so a bullet that passes through gives both events.
    #[inline]
    pub fn examine(&self, a: &Body, b: &Body, space: Space, events: &mut Vec<Event>) {
        let (a, b) = if a.handle.id < b.handle.id { (a, b) } else { (b, a) };
        let pair = [a.handle, b.handle];
        if !self.pressed.is_empty() && self.pressed.contains_key(&pair) {
            return;
        }
        let may_be_known = space.entities.slot(a.handle).has_touched & space.entities.slot(b.handle).has_touched;
        let known = may_be_known && self.revisit(&pair, space.entities.clock);
        if !known || !space.in_contact(a, b, 0.0) {
            if known {
                events.push(parting(pair, -1.0));
            }
            let Some(met) = space.meeting(a, b) else { return };
            let (time, normal) = (met.impact.time, met.impact.normal.as_vec3());
            events.push(meeting(pair, Contact { time, places: met.places.map(|place| place.as_vec3()), normal }));
        }
        if !space.in_contact(a, b, 1.0) {
            events.push(parting(pair, 2.0));
        }
    }
}

impl World {
    pub(crate) fn find_contacts(&mut self) -> Result<(), WorldError> {
        let mut events = self.examine_neighbours().ok_or(WorldError::TooManyContacts)?;
        let clock = self.entities.clock;
        for (pair, contact) in std::mem::take(&mut self.contacts.pressed) {
            let [a, b] = pair.map(|handle| self.entities.slot(handle).kind);
            if self.kinds.partners(a).binary_search(&b).is_ok() && !self.contacts.revisit(&pair, clock) {
                events.push(meeting(pair, contact));
            }
        }
        // The broad phase offers every pair that can touch, so a pair that nothing has looked at is apart.
        let unseen = self.contacts.ongoing.iter().filter(|(_, seen)| seen.load(Relaxed) != clock);
        events.extend(unseen.map(|(pair, _)| parting(*pair, -1.0)));
        events.sort_unstable_by(|a, b| b.order.total_cmp(&a.order).then_with(|| b.touch.pair.cmp(&a.touch.pair)));
        self.entities.fetch(events.iter().filter(|it| it.touch.began.is_some()).flat_map(|it| it.touch.pair));
        self.contacts.events = events;
        Ok(())
    }

    /// The next contact that began or ended in the last motion, by time of impact and then by id.
    /// Skips those of an entity that has since been removed, and the beginnings of one that has been teleported.
    pub fn next_touch(&mut self) -> Option<Touch> {
        let entities = &mut self.entities;
        while let Some(Event { touch, .. }) = self.contacts.events.pop() {
            if !touch.pair.iter().all(|handle| entities.alive(*handle)) {
                continue;
            }
            if touch.began.is_none() {
                let heard = touch.pair.iter().any(|handle| self.kinds.spec(entities.slot(*handle).kind).hears_parting);
                if self.contacts.ongoing.remove(&touch.pair).is_some() && heard {
                    return Some(touch);
                }
            } else if touch.pair.iter().all(|handle| !entities.slot(*handle).is_teleported) {
                self.contacts.ongoing.insert(touch.pair, entities.clock.into());
                for handle in touch.pair {
                    entities.slot_mut(handle).has_touched = true;
                }
                return Some(touch);
            }
        }
        None
    }

    /// Ends the contacts of removed entities. Returns, by id, each survivor that listens for that, with what it touched.
    pub fn end_contacts_of_removed(&mut self) -> Vec<Pair> {
        let entities = &self.entities;
        let mut survivors = Vec::new();
        if self.removed.iter().any(|dead| entities.slot(*dead).has_touched) {
            self.contacts.ongoing.retain(|&[a, b], _| {
                let (survivor, other) = if entities.alive(a) { (a, b) } else { (b, a) };
                if !entities.alive(other) && entities.alive(survivor) {
                    survivors.push([survivor, other]);
                }
                entities.alive(other)
            });
        }
        survivors.retain(|[survivor, _]| self.kinds.spec(entities.slot(*survivor).kind).hears_parting);
        survivors.sort_unstable();
        survivors
    }
}
