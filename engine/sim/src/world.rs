//! The world as a script sees it: spawning, removing, and reading and writing one entity.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::character::{CharacterState, Leg};
use crate::columns::{archetypes, column, runs};
use crate::contacts::Contacts;
use crate::entities::{Before, Entities, FormId, LookId};
use crate::index::Indexes;
use crate::{Drawable, Drawables, EntityId, Form, Handle, KindId, Kinds, Placement, Pose, Tick, Velocity};

/// The cap on entities.
pub const MAX_ENTITIES: u32 = 2_000_000;

/// What the world refuses.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WorldError {
    /// The cap on entities.
    #[error("the world is full: it holds at most 2,000,000 entities")]
    Full,
    /// The cap on contacts.
    #[error("more than 2,000,000 pairs of entities touch at once")]
    TooManyContacts,
    /// The cap on what the rigid solver is given.
    #[error("more than 200,000 pairs with a rigid body are close together at once")]
    TooManyRigidPairs,
    /// A script has written something into an entity's copy that the world cannot take.
    #[error("an entity's pos or vel is no sound vector")]
    InvalidMirror(Handle),
    /// A chain of attachments would close.
    #[error("an entity cannot be attached to itself or to one of its own children")]
    Cycle,
}

/// What `spawn` needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spawn {
    /// Its kind.
    pub kind: KindId,
    /// Opaque to the simulation: the package that spawns it.
    pub owner: u16,
    /// Where it starts.
    pub at: Placement,
}

/// Every entity of a game.
#[derive(Default)]
pub struct World {
    pub(crate) kinds: Kinds,
    pub(crate) entities: Entities,
    pub(crate) indexes: Indexes,
    pub(crate) contacts: Contacts,
    pub(crate) tick: Tick,
    pub(crate) last_id: EntityId,
    /// Slots, whose entity or lifetime may have changed since.
    expiries: BTreeMap<Tick, Vec<u32>>,
    /// How many slots those are in all.
    listed_expiries: usize,
    /// Removed in this tick, in order.
    pub(crate) removed: Vec<Handle>,
    pub(crate) nudges: FxHashMap<Handle, Vec3>,
    pub(crate) children: BTreeMap<Handle, BTreeSet<Handle>>,
    /// The paths of this tick's characters.
    pub(crate) legs: Vec<Leg>,
}

impl World {
    /// An empty world at tick 0.
    pub fn new(kinds: Kinds) -> Self {
        Self { entities: Entities::new(&kinds), kinds, ..Self::default() }
    }

    /// The kinds that it was made with.
    #[inline]
    pub fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Gives its kinds back, for another world to use.
    pub fn into_kinds(self) -> Kinds {
        self.kinds
    }

    /// The tick being played, or the last one played.
    #[inline]
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Moves on to the next tick.
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.entities.fetch_freed();
    }

    /// Whether `count` more entities fit.
    pub fn room_for(&self, count: usize) -> Result<(), WorldError> {
        if count > (MAX_ENTITIES - self.entities.ecs.len().min(MAX_ENTITIES)) as usize {
            Err(WorldError::Full)
        } else {
            Ok(())
        }
    }

    /// Adds an entity with its kind's form, look and lifetime.
    pub fn spawn(&mut self, new: Spawn) -> Result<Handle, WorldError> {
        self.room_for(1)?;
        self.last_id.0 += 1;
        let spec = self.kinds.spec(new.kind);
        let handle = self.entities.insert(self.last_id, new.kind, spec.look, new.owner, self.tick, new.at);
        self.set_lifetime(handle, spec.lifetime);
        Ok(handle)
    }

    /// Takes back the last spawn, and its number. Nothing may have come to refer to it.
    pub fn unspawn(&mut self, handle: Handle) {
        assert_eq!(handle.id, self.last_id);
        self.last_id.0 -= 1;
        self.entities.members[self.entities.slots[handle.slot as usize].kind.index()].list.pop_back();
        self.entities.kill(handle);
        self.entities.erase(handle, self.removed.len());
    }

    /// Whether it has not been removed.
    #[inline]
    pub fn alive(&self, handle: Handle) -> bool {
        self.entities.alive(handle)
    }

    /// Whether it can still be read and written: it is alive, or was removed in this tick.
    /// Every other method that takes a handle needs this to hold.
    #[inline]
    pub fn exists(&self, handle: Handle) -> bool {
        self.entities.exists(handle)
    }

    /// The entity that is stored in a slot.
    #[inline]
    pub fn occupant(&self, slot: u32) -> Handle {
        self.entities.handle(slot)
    }

    /// Its kind.
    #[inline]
    pub fn kind_of(&self, handle: Handle) -> KindId {
        self.entities.slot(handle).kind
    }

    /// The tick in which it was spawned.
    #[inline]
    pub fn born(&self, handle: Handle) -> Tick {
        self.entities.slot(handle).born
    }

    /// Where it is and how it moves.
    #[inline]
    pub fn placement(&mut self, handle: Handle) -> Placement {
        let (&pose, &velocity) = self.entities.parts::<(&Pose, &Velocity)>(handle);
        Placement { pose, velocity }
    }

    /// Where it is.
    #[inline]
    pub fn pose(&mut self, handle: Handle) -> Pose {
        *self.entities.parts::<&Pose>(handle)
    }

    /// Its velocity, to read or write.
    #[inline]
    pub fn velocity(&mut self, handle: Handle) -> &mut Velocity {
        self.entities.parts::<&mut Velocity>(handle)
    }

    /// Puts it somewhere else without a sweep, its children too, and cancels its later contacts in this tick.
    pub fn teleport(&mut self, handle: Handle, pos: Vec3) {
        let (before, pose) = self.entities.parts::<(&mut Before, &mut Pose)>(handle);
        (before.0.pos, pose.pos) = (pos, pos);
        self.entities.slot_mut(handle).is_teleported = true;
        self.after_placing(handle);
    }

    /// Turns it without a sweep.
    pub fn turn_to(&mut self, handle: Handle, angle: f32) {
        let (before, pose) = self.entities.parts::<(&mut Before, &mut Pose)>(handle);
        (before.0.angle, pose.angle) = (angle, angle);
        self.after_placing(handle);
    }

    fn after_placing(&mut self, handle: Handle) {
        self.entities.note_change(handle);
        if !self.children.is_empty() {
            self.update_hierarchy(handle);
        }
    }

    /// Adds to its next motion.
    pub fn nudge(&mut self, handle: Handle, delta: Vec3) {
        *self.nudges.entry(handle).or_default() += delta;
    }

    /// Its form: its own, or else its kind's.
    pub fn form(&mut self, handle: Handle) -> &Form {
        let form = self.entities.parts::<&FormId>(handle).0;
        &self.entities.forms[form as usize]
    }

    /// Gives it a form of its own.
    pub fn set_form(&mut self, handle: Handle, form: Form) {
        self.entities.set_form(handle, form);
    }

    /// Gives it another look.
    pub fn set_look(&mut self, handle: Handle, look: u32) {
        self.entities.parts::<&mut LookId>(handle).0 = look;
    }

    /// Has it removed that many ticks from now, or never.
    pub fn set_lifetime(&mut self, handle: Handle, ticks: Option<Tick>) {
        let due = ticks.map(|ticks| self.tick.saturating_add(ticks));
        self.entities.slot_mut(handle).expires = due.unwrap_or(0);
        if let Some(due) = due {
            self.expiries.entry(due).or_default().push(handle.slot);
            self.listed_expiries += 1;
        }
        if self.listed_expiries > 8 * self.entities.slots.len() + (1 << 20) {
            self.list_expiries_afresh();
        }
    }

    /// Drops those that no longer hold, which pile up if a long lifetime is set again and again.
    #[cold]
    fn list_expiries_afresh(&mut self) {
        self.expiries.clear();
        self.listed_expiries = 0;
        for (place, slot) in (0..).zip(&self.entities.slots).filter(|(_, slot)| slot.alive && slot.expires > 0) {
            self.expiries.entry(slot.expires).or_default().push(place);
            self.listed_expiries += 1;
        }
    }

    /// Whether a character stands on a solid.
    pub fn grounded(&mut self, handle: Handle) -> bool {
        self.entities.parts::<Option<&CharacterState>>(handle).is_some_and(|character| character.grounded)
    }

    /// The solid that a character stands on.
    pub fn ground(&mut self, handle: Handle) -> Option<Handle> {
        self.entities.parts::<Option<&CharacterState>>(handle)?.ground.filter(|ground| self.alive(*ground))
    }

    /// Removes an entity and its children, unless it is already removed. They join [`Self::removed`].
    pub fn remove(&mut self, handle: Handle) {
        if !self.alive(handle) {
            return;
        }
        let mut next = self.removed.len();
        self.removed.push(handle);
        self.detach(handle);
        while let Some(&handle) = self.removed.get(next) {
            self.entities.kill(handle);
            self.removed.extend(self.children.remove(&handle).unwrap_or_default());
            next += 1;
        }
    }

    /// Removes the entities whose lifetime ends in this tick, by id.
    pub fn expire(&mut self) {
        let tick = self.tick;
        let listed = self.expiries.remove(&tick).unwrap_or_default();
        self.listed_expiries -= listed.len();
        let mut due: Vec<Handle> = listed.into_iter().map(|slot| self.entities.handle(slot)).collect();
        due.retain(|handle| self.entities.slot(*handle).expires == tick);
        due.sort_unstable();
        for handle in due {
            self.remove(handle);
        }
    }

    /// The entities removed in this tick, in order.
    pub fn removed(&self) -> &[Handle] {
        &self.removed
    }

    /// Frees the removed. Their handles are void from here on.
    pub fn despawn_removed(&mut self) {
        self.entities.fetch(self.removed.iter().copied());
        for (waiting, handle) in (0..self.removed.len()).rev().zip(self.removed.drain(..)) {
            if !self.nudges.is_empty() {
                self.nudges.remove(&handle);
            }
            self.entities.erase(handle, waiting);
        }
    }

    /// How many entities are alive.
    pub fn population(&self) -> usize {
        self.entities.members.iter().map(|members| members.alive).sum()
    }

    /// How many living entities are of any of `kinds`.
    pub fn count(&self, kinds: &[KindId]) -> usize {
        kinds.iter().map(|kind| self.entities.members[kind.index()].alive).sum()
    }

    /// The living entities of any of `kinds`, by id.
    pub fn all(&self, kinds: &[KindId]) -> Vec<Handle> {
        let mut all: Vec<Handle> = kinds.iter().flat_map(|kind| self.entities.living(*kind)).collect();
        all.sort();
        all
    }

    /// The living entity of any of `kinds` that has the lowest id.
    pub fn first(&self, kinds: &[KindId]) -> Option<Handle> {
        kinds.iter().filter_map(|kind| self.entities.living(*kind).next()).min()
    }

    /// The living entity with that id.
    pub fn find(&self, id: EntityId) -> Option<Handle> {
        let within =
            |list: &VecDeque<Handle>| list.binary_search_by_key(&id, |handle| handle.id).ok().map(|place| list[place]);
        self.entities.members.iter().find_map(|members| within(&members.list)).filter(|handle| self.alive(*handle))
    }

    /// How to draw one entity.
    pub fn drawable(&mut self, handle: Handle) -> Drawable {
        let (&LookId(look), before, &pose) = self.entities.parts::<(&LookId, &Before, &Pose)>(handle);
        Drawable { handle, look, before: before.0, pose }
    }

    /// Shows `visit` the stored entities that have a look, in runs that share one, in no particular order.
    pub fn with_visible(&self, visit: impl FnOnce(Vec<Drawables>)) {
        let entities = &self.entities;
        let columns = |archetype| (archetype, column::<&Before>(archetype), column::<&Pose>(archetype));
        let all: Vec<_> = archetypes(&entities.ecs).map(columns).collect();
        let mut found = Vec::new();
        for (archetype, before, poses) in &all {
            let looks = column::<&LookId>(archetype);
            found.extend(runs(&looks).filter(|(look, _)| look.0 != 0).map(|(LookId(look), run)| Drawables {
                look,
                slots: &archetype.ids()[run.clone()],
                before: bytemuck::cast_slice(&before[run.clone()]),
                poses: &poses[run],
                entities,
            }));
        }
        visit(found);
    }
}
