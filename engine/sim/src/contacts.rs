//! Which pairs began or ceased to touch in a motion, and in what order scripts hear of it.
//!
//! Only pairs of kinds that someone listens for are looked at. Of two kinds, the more numerous looks the other up
//! and is never indexed itself, so a bullet far from every target costs one look at a [`Cover`].

use glam::Vec3;
use reprise_geometry::Cover;
use rustc_hash::FxHashMap;

use crate::body::{Body, Space};
use crate::character::Footing;
use crate::columns::{archetypes, column, runs};
use crate::entities::{Before, FormId};
use crate::index::Index;
use crate::motion::is_free;
use crate::{Handle, KindId, Kinds, Pose, World, WorldError};

const MAX_CONTACTS: usize = 2_000_000;
/// With fewer entities looking an index up, its cover would cost more than it saves.
const COVER_FROM: usize = 2048;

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

struct Event {
    /// The time of impact; below 0 for a parting before the motion, above 1 for one after it.
    order: f64,
    touch: Touch,
}

#[derive(Default)]
pub(crate) struct Contacts {
    /// The pairs in contact, each with the last motion that looked at it.
    pub ongoing: FxHashMap<Pair, u32>,
    /// The pairs that rigid motion has found in contact in this tick, which no straight sweep could tell.
    pub pressed: FxHashMap<Pair, Contact>,
    /// Still to be heard of, the next one last.
    events: Vec<Event>,
}

impl Contacts {
    fn part(&mut self, pair: Pair, order: f64) {
        self.events.push(Event { order, touch: Touch { pair, began: None } });
    }

    /// Notes a contact of a rigid body, unless it is noted already.
    pub fn press(&mut self, [a, b]: Pair, contact: Contact) {
        let mirrored = Contact { places: [contact.places[1], contact.places[0]], normal: -contact.normal, ..contact };
        let (pair, contact) = if a < b { ([a, b], contact) } else { ([b, a], mirrored) };
        self.pressed.entry(pair).or_insert(contact);
    }

    /// Returns false once there are too many contacts.
    #[inline]
    fn examine(&mut self, a: &Body, b: &Body, space: Space) -> bool {
        let (a, b) = if a.handle.id < b.handle.id { (a, b) } else { (b, a) };
        let pair = [a.handle, b.handle];
        if !self.pressed.is_empty() && self.pressed.contains_key(&pair) {
            return true;
        }
        let may_be_known = space.entities.slot(a.handle).has_touched & space.entities.slot(b.handle).has_touched;
        let known = may_be_known && self.ongoing.get_mut(&pair).map(|seen| *seen = space.entities.clock).is_some();
        if !known || !space.in_contact(a, b, 0.0) {
            if known {
                self.part(pair, -1.0);
            }
            let Some(meeting) = space.meeting(a, b) else { return true };
            let (time, normal) = (meeting.impact.time, meeting.impact.normal.as_vec3());
            let places = meeting.places.map(|place| place.as_vec3());
            self.events
                .push(Event { order: time, touch: Touch { pair, began: Some(Contact { time, places, normal }) } });
        }
        if !space.in_contact(a, b, 1.0) {
            self.part(pair, 2.0);
        }
        self.events.len() + self.ongoing.len() <= MAX_CONTACTS
    }
}

/// What the entities of one kind look up.
struct Lookup<'a> {
    index: &'a Index,
    cover: Option<Cover>,
}

impl World {
    pub(crate) fn find_contacts(&mut self) -> Result<(), WorldError> {
        let space = Space { entities: &self.entities, legs: &self.legs };
        let (kinds, contacts) = (&self.kinds, &mut self.contacts);
        let (sociable, targets) = plan(kinds, |kind| space.entities.members[kind.index()].alive);
        let mut room = true;
        if !sociable.is_empty() {
            let place = self.indexes.prepare(&sociable, space, true);
            let index = self.indexes.get(place);
            index.grid.pairs(|a, b| {
                if let (Some(a), Some(b)) = (index.current(a, space), index.current(b, space))
                    && (a.kind == b.kind || kinds.partners(a.kind).binary_search(&b.kind).is_ok())
                {
                    room = contacts.examine(a, b, space);
                }
                room
            });
        }
        let places: Vec<_> =
            targets.iter().map(|(kind, list)| (*kind, self.indexes.prepare(list, space, true))).collect();
        let mut lookups: Vec<Option<Lookup>> = kinds.ids().map(|_| None).collect();
        for &(kind, place) in &places {
            let index = self.indexes.get(place);
            lookups[kind.index()] = Some(Lookup { index, cover: cover_for(kind, index, space) });
        }
        let mut near = Vec::new();
        for archetype in archetypes(&space.entities.ecs).filter(|_| !places.is_empty()) {
            let (handles, forms, before) =
                (column::<&Handle>(archetype), column::<&FormId>(archetype), column::<&Before>(archetype));
            let (poses, footings, is_free) =
                (column::<&Pose>(archetype), archetype.get::<&Footing>(), is_free(archetype));
            for (kind, run) in runs(&column::<&KindId>(archetype)) {
                let Some(Lookup { index, cover }) = &lookups[kind.index()] else { continue };
                match cover.as_ref().filter(|_| is_free) {
                    Some(cover) => cover.sift(bytemuck::cast_slice(&poses[run.clone()]), &mut near),
                    None => near.extend(0..run.len() as u32),
                }
                for row in near
                    .drain(..)
                    .map(|row| run.start + row as usize)
                    .filter(|row| space.entities.slot(handles[*row]).alive)
                {
                    let parts = (&forms[row], &before[row], &poses[row], footings.as_ref().map(|all| &all[row]));
                    let Some(body) = Body::new(handles[row], parts, space.entities).filter(|_| room) else { continue };
                    index.around(&body, space, |other| room = room && contacts.examine(&body, other, space));
                }
            }
        }
        for (pair, contact) in contacts.pressed.drain() {
            let [a, b] = pair.map(|handle| space.entities.slot(handle).kind);
            if kinds.partners(a).binary_search(&b).is_err() {
                continue;
            }
            match contacts.ongoing.get_mut(&pair) {
                Some(seen) => *seen = space.entities.clock,
                None => {
                    contacts.events.push(Event { order: contact.time, touch: Touch { pair, began: Some(contact) } })
                }
            }
        }
        let unseen = contacts.ongoing.iter().filter(|(_, seen)| **seen != space.entities.clock);
        for pair in unseen.map(|(pair, _)| *pair).collect::<Vec<_>>() {
            contacts.part(pair, -1.0);
        }
        contacts
            .events
            .sort_unstable_by(|a, b| b.order.total_cmp(&a.order).then_with(|| b.touch.pair.cmp(&a.touch.pair)));
        if room { Ok(()) } else { Err(WorldError::Crowded) }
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
            } else if touch.pair.iter().all(|handle| entities.slot(*handle).teleported != entities.clock) {
                self.contacts.ongoing.insert(touch.pair, entities.clock);
                touch.pair.iter().for_each(|handle| entities.slot_mut(*handle).has_touched = true);
                return Some(touch);
            }
        }
        None
    }

    /// Ends the contacts of removed entities. Returns, by id, each survivor that listens for that, with what it touched.
    pub fn end_contacts_of_doomed(&mut self) -> Vec<Pair> {
        let (entities, mut bereft) = (&self.entities, Vec::new());
        if self.doomed.iter().any(|dead| entities.slot(*dead).has_touched) {
            self.contacts.ongoing.retain(|&[a, b], _| {
                let (survivor, other) = if entities.alive(a) { (a, b) } else { (b, a) };
                if !entities.alive(other) && entities.alive(survivor) {
                    bereft.push([survivor, other]);
                }
                entities.alive(other)
            });
        }
        bereft.retain(|[survivor, _]| self.kinds.spec(entities.slot(*survivor).kind).hears_parting);
        bereft.sort_unstable();
        bereft
    }
}

/// The kinds that meet their own kind, which share one index, and the kinds that each other kind looks up.
fn plan(kinds: &Kinds, population: impl Fn(KindId) -> usize) -> (Vec<KindId>, Vec<(KindId, Vec<KindId>)>) {
    let present = || kinds.ids().filter(|kind| population(*kind) > 0);
    let is_sociable = |kind: KindId| kinds.partners(kind).binary_search(&kind).is_ok();
    let targets = present().map(|kind| {
        let looked_up = |other: &KindId| {
            let fewer = population(*other) > 0 && (population(*other), *other) < (population(kind), kind);
            fewer && !(is_sociable(kind) && is_sociable(*other))
        };
        (kind, kinds.partners(kind).iter().copied().filter(looked_up).collect::<Vec<_>>())
    });
    (present().filter(|kind| is_sociable(*kind)).collect(), targets.filter(|(_, list)| !list.is_empty()).collect())
}

/// A cover of `index` that clears the free entities of `kind` by where their motion ended.
fn cover_for(kind: KindId, index: &Index, space: Space) -> Option<Cover> {
    let members = &space.entities.members[kind.index()];
    (members.alive >= COVER_FROM && !space.entities.is_3d)
        .then(|| Cover::new(&index.bounds, members.reach.max(0.0) + members.travel))?
}
