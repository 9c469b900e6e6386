//! The world as plain data, for snapshots. Forms and looks are left out: they follow from kinds and scripts' fields.

use glam::{Vec2, Vec3};
use reprise_jobs::share;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::character::CharacterState;
use crate::columns::{ROWS, archetypes, column};
use crate::entities::Slot;
use crate::family::{Attachment, Child};
use crate::tilt::Tilt;
use crate::{EntityId, Handle, KindId, Kinds, Placement, Pose, Random, Tick, Velocity, World};

/// One entity.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct EntityRecord {
    /// Its number.
    pub id: EntityId,
    /// Its kind.
    pub kind: KindId,
    /// The package that spawned it.
    pub owner: u16,
    born: Tick,
    expires: Tick,
    /// Where it is and how it moves.
    pub at: Placement,
}

/// The world between two ticks. Every list is in order of id.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WorldRecord {
    /// The last tick played.
    pub tick: Tick,
    last_id: EntityId,
    /// Every living entity. What refers to one that is taken out of this list is dropped on restore.
    pub entities: Vec<EntityRecord>,
    children: Vec<(EntityId, Attachment<EntityId>)>,
    standing: Vec<(EntityId, Option<EntityId>)>,
    /// The x and y of the rotation and of the angular velocity, where any is not 0.
    tilts: Vec<(EntityId, [Vec2; 2])>,
    nudges: Vec<(EntityId, Vec3)>,
    contacts: Vec<[EntityId; 2]>,
}

impl WorldRecord {
    /// Puts each list in order.
    pub fn sort(&mut self) {
        self.entities.sort_unstable_by_key(|entity| entity.id);
        // These share one sort of keys, where each would bring its own code.
        self.children.sort_by_cached_key(|(id, _)| *id);
        self.standing.sort_by_cached_key(|(id, _)| *id);
        self.tilts.sort_by_cached_key(|(id, _)| *id);
        self.nudges.sort_by_cached_key(|(id, _)| *id);
        self.contacts.sort_unstable();
    }

    /// Whether it could have come from a world with that many kinds and owners.
    pub fn is_sound(&self, kinds: usize, owners: usize) -> bool {
        let fits =
            |it: &EntityRecord| it.kind.index() < kinds && usize::from(it.owner) < owners && it.born <= self.tick;
        let ids = [EntityId(0)].into_iter().chain(self.entities.iter().map(|it| it.id));
        self.entities.iter().all(|it| fits(it) && it.id <= self.last_id)
            && ids.is_sorted_by(|a, b| a < b)
            && self.children.is_sorted_by(|a, b| a.0 < b.0)
            && !self.has_cycle()
    }

    /// Whether an entity hangs on itself, directly or not.
    fn has_cycle(&self) -> bool {
        // For each child, the first one from which a walk toward the root has reached it.
        let mut reached_from = vec![None; self.children.len()];
        for start in 0..self.children.len() {
            let mut next = Some(start);
            while let Some(place) = next.filter(|place| reached_from[*place].is_none()) {
                reached_from[place] = Some(start);
                next = self.children.binary_search_by_key(&self.children[place].1.parent, |(id, _)| *id).ok();
                if next.is_some_and(|parent| reached_from[parent] == Some(start)) {
                    return true;
                }
            }
        }
        false
    }

    /// Takes out the entities that `keep` refuses, and their descendants. It may edit the rest.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut EntityRecord) -> bool) -> Vec<EntityRecord> {
        let mut gone: Vec<EntityRecord> = self.entities.extract_if(.., |entity| !keep(entity)).collect();
        let mut checked = 0;
        while checked < gone.len() {
            let parents: rustc_hash::FxHashSet<EntityId> = gone[checked..].iter().map(|entity| entity.id).collect();
            checked = gone.len();
            let orphans: Vec<EntityId> =
                self.children.extract_if(.., |(_, link)| parents.contains(&link.parent)).map(|(id, _)| id).collect();
            gone.extend(self.entities.extract_if(.., |entity| orphans.binary_search(&entity.id).is_ok()));
        }
        gone
    }
}

impl World {
    /// A hash of every entity's id and pose that is far cheaper than a record.
    pub fn pulse(&self) -> u64 {
        let hash = |(entity, pose): (hecs::Entity, &Pose)| {
            let [x, y, z, angle] = pose.pos.extend(pose.angle).to_array().map(|part| u64::from(part.to_bits()));
            let id = self.entities.handle(entity.id()).id;
            Random::new(Random::new(id.0 ^ x << 32 ^ y).bits() ^ z << 32 ^ angle).bits()
        };
        self.entities.ecs.query::<(hecs::Entity, &Pose)>().iter().map(hash).fold(self.last_id.0, u64::wrapping_add)
    }

    /// Everything that later ticks depend on, once [`WorldRecord::sort`] has put it in order. No entity may be removed.
    /// `room` is a list whose memory it may use.
    pub fn record(&self, mut room: Vec<EntityRecord>) -> WorldRecord {
        let (entities, ecs) = (&self.entities, &self.entities.ecs);
        room.resize(ecs.len() as usize, EntityRecord::default());
        let mut rest = &mut room[..];
        for archetype in archetypes(ecs) {
            let (poses, velocities) = (&*column::<&Pose>(archetype), &*column::<&Velocity>(archetype));
            let slots = archetype.ids();
            let records = rest.split_off_mut(..poses.len()).unwrap_or_default();
            let jobs = (0..).step_by(ROWS).zip(records.chunks_mut(ROWS)).collect();
            share(jobs, 5 * slots.len(), |(start, records): (usize, &mut [EntityRecord])| {
                for (row, record) in (start..).zip(records) {
                    let Slot { id, kind, owner, born, expires, .. } = entities.slots[slots[row] as usize];
                    let at = Placement { pose: poses[row], velocity: velocities[row] };
                    *record = EntityRecord { id, kind, owner, born, expires, at };
                }
            });
        }
        let mut record =
            WorldRecord { tick: self.tick, last_id: self.last_id, entities: room, ..WorldRecord::default() };
        let id = |entity: hecs::Entity| entities.handle(entity.id()).id;
        for (entity, child) in ecs.query::<(hecs::Entity, &Child)>().iter() {
            record.children.push((id(entity), Attachment { parent: child.parent.id, local: child.local }));
        }
        for (entity, character) in
            ecs.query::<(hecs::Entity, &CharacterState)>().iter().filter(|(_, character)| character.grounded)
        {
            record.standing.push((id(entity), character.ground.filter(|it| self.alive(*it)).map(|ground| ground.id)));
        }
        for (slot, &Tilt { now, rate, .. }) in entities.slots.iter().zip(&entities.tilts) {
            if slot.alive && [now, rate] != [Vec2::ZERO; 2] {
                record.tilts.push((slot.id, [now, rate]));
            }
        }
        record.nudges = self.nudges.iter().map(|(handle, delta)| (handle.id, *delta)).collect();
        record.contacts = self.contacts.ongoing.keys().map(|pair| pair.map(|handle| handle.id)).collect();
        record
    }

    /// The recorded entities with their kinds' forms, and their handles.
    /// Give them their own forms, then call [`Self::restore_relations`].
    pub fn restore(kinds: Kinds, record: &WorldRecord) -> (Self, FxHashMap<EntityId, Handle>) {
        let mut world = Self::new(kinds);
        (world.tick, world.last_id) = (record.tick, record.last_id);
        let mut handles = FxHashMap::default();
        handles.reserve(record.entities.len());
        for entity in &record.entities {
            let look = world.kinds.spec(entity.kind).look;
            let handle = world.entities.insert(entity.id, entity.kind, look, entity.owner, entity.born, entity.at);
            world.set_lifetime(handle, entity.expires.checked_sub(record.tick).filter(|left| *left > 0));
            handles.insert(entity.id, handle);
        }
        (world, handles)
    }

    /// Restores attachments, what characters stand on, tilts, pending moves and contacts.
    pub fn restore_relations(&mut self, record: &WorldRecord, handles: &FxHashMap<EntityId, Handle>) {
        let find = |id: &EntityId| handles.get(id).copied();
        for (child, link) in &record.children {
            if let (Some(child), Some(parent)) = (find(child), find(&link.parent)) {
                self.link(child, Child { parent, local: link.local });
            }
        }
        for (handle, ground) in record.standing.iter().filter_map(|(id, ground)| Some((find(id)?, ground))) {
            if let Some(character) = self.entities.parts::<Option<&mut CharacterState>>(handle) {
                *character = CharacterState { grounded: true, ground: ground.as_ref().and_then(find), legs: 0..0 };
            }
        }
        for (handle, [now, rate]) in record.tilts.iter().filter_map(|(id, tilt)| Some((find(id)?, *tilt))) {
            self.entities.change_tilt(handle, |tilt| *tilt = Tilt { before: now, now, rate });
            self.entities.note_change(handle);
        }
        self.nudges = record.nudges.iter().filter_map(|(id, delta)| Some((find(id)?, *delta))).collect();
        for pair in record.contacts.iter().filter_map(|[a, b]| Some([find(a)?, find(b)?])) {
            self.contacts.ongoing.insert(pair, 0.into());
            for handle in pair {
                self.entities.slot_mut(handle).has_touched = true;
            }
        }
    }
}
