//! Storage: the hecs world, its components, and the lists that give entities an order.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use reprise_geometry::Forces;
use reprise_jobs::prefetch;
use serde::{Deserialize, Serialize};

use crate::character::CharacterState;
use crate::columns::UNCACHED;
use crate::family::Child;
use crate::lanes::{LANES, Lanes};
use crate::rigid::Tumbling;
use crate::tilt::Tilt;
use crate::{Collider, Form, KindId, Kinds, Tick};

/// An entity's number. Numbers rise in order of spawning and are never used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(pub u64);

/// An entity and where to find it. Handles sort by id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    /// Its number.
    pub id: EntityId,
    /// A small index that a later entity may reuse. It is no part of the game's state.
    pub slot: u32,
}

/// Where an entity is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
pub struct Pose {
    /// Its origin.
    pub pos: Vec3,
    /// Its turn about z, in radians.
    pub angle: f32,
}

/// How its pose changes in a second.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Pod, Zeroable)]
pub struct Velocity {
    /// The change of `pos`.
    pub vel: Vec3,
    /// The change of `angle`.
    pub spin: f32,
}

/// A pose and a velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// Where it is.
    pub pose: Pose,
    /// How it moves.
    pub velocity: Velocity,
}

/// An entity as drawing sees it.
#[derive(Clone, Copy, Debug)]
pub struct Drawable {
    /// Which one.
    pub handle: Handle,
    /// The look that was set for it.
    pub look: u32,
    /// Its pose when the last motion began, or since the last teleport.
    pub before: Pose,
    /// Its pose now.
    pub pose: Pose,
}

/// Entities that share a look, as columns.
pub struct Drawables<'a> {
    /// The look.
    pub look: u32,
    pub(crate) slots: &'a [u32],
    pub(crate) before: &'a [Pose],
    pub(crate) poses: &'a [Pose],
    pub(crate) entities: &'a Entities,
}

impl Drawables<'_> {
    /// The pose of each when the last motion began, and now.
    #[inline]
    pub fn poses(&self) -> impl ExactSizeIterator<Item = [Pose; 2]> {
        self.before.iter().zip(self.poses).map(|(before, pose)| [*before, *pose])
    }

    /// Each of them.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Drawable> {
        self.slots.iter().zip(self.poses()).map(|(slot, [before, pose])| Drawable {
            handle: self.entities.handle(*slot),
            look: self.look,
            before,
            pose,
        })
    }
}

/// The pose at the start of the last motion.
#[repr(transparent)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Before(pub Pose);

/// An index into the forms.
#[derive(Clone, Copy)]
pub(crate) struct FormId(pub u32);

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(crate) struct LookId(pub u32);

/// What is known of an entity without a visit to hecs.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub id: EntityId,
    /// With the slot, hecs's name for it.
    generation: u32,
    pub born: Tick,
    /// 0 for never.
    pub expires: Tick,
    /// Rises whenever a copy in an index goes out of date.
    pub revision: u32,
    /// Whether its position has been written since the last motion began.
    pub is_teleported: bool,
    pub kind: KindId,
    pub owner: u16,
    lane: u8,
    pub alive: bool,
    pub has_touched: bool,
}

/// The entities of exactly one kind.
#[derive(Default)]
pub(crate) struct Members {
    /// By id. Dead ones stay until they come first, or outnumber the living.
    pub list: VecDeque<Handle>,
    lane: u8,
    pub alive: usize,
    pub may_be_solid: bool,
    pub may_be_rigid: bool,
    /// The greatest reach that any has had; negative if none has had a collider.
    pub reach: f32,
    /// The furthest that any free one went along an axis in the last motion.
    pub travel: f32,
}

#[derive(Default)]
pub(crate) struct Entities {
    pub ecs: hecs::World,
    pub slots: Vec<Slot>,
    pub members: Vec<Members>,
    pub is_3d: bool,
    /// By slot; empty in a 2D world.
    pub tilts: Vec<Tilt>,
    /// One for each kind, then one for each entity that has its own.
    pub forms: Vec<Form>,
    free_forms: Vec<u32>,
    lanes: Lanes,
    freed: Vec<hecs::Entity>,
    /// Counts motions, from 1.
    pub clock: u32,
    /// For each kind, the last `clock` at which a member moved or changed.
    pub last_changed: Vec<u32>,
    /// Colliders changed since the last motion began, each with the revision that it got.
    pub changes: Vec<(Handle, u32)>,
}

fn reach(form: &Form, is_3d: bool) -> f32 {
    match &form.collider {
        Some(Collider::Shape(shape)) if is_3d => shape.full_reach(),
        Some(Collider::Shape(shape)) => shape.reach(),
        Some(Collider::Tiles(_)) => f32::INFINITY,
        None => -1.0,
    }
}

impl Entities {
    pub fn new(kinds: &Kinds) -> Self {
        let forms: Vec<Form> = kinds.ids().map(|kind| kinds.spec(kind).form.clone()).collect();
        let members = forms
            .iter()
            .map(|form| Members {
                may_be_solid: form.solid,
                may_be_rigid: form.rigid,
                reach: reach(form, kinds.is_3d),
                ..Members::default()
            })
            .collect();
        Self { members, last_changed: vec![0; forms.len()], forms, clock: 1, is_3d: kinds.is_3d, ..Self::default() }
    }

    #[inline]
    pub fn slot(&self, handle: Handle) -> &Slot {
        &self.slots[handle.slot as usize]
    }

    #[inline]
    pub fn slot_mut(&mut self, handle: Handle) -> &mut Slot {
        &mut self.slots[handle.slot as usize]
    }

    /// The stored entity in a slot.
    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle { id: self.slots[slot as usize].id, slot }
    }

    #[inline]
    pub fn entity(&self, handle: Handle) -> hecs::Entity {
        let bits = u64::from(self.slot(handle).generation) << 32 | u64::from(handle.slot);
        hecs::Entity::from_bits(bits).expect("hecs gave the generation")
    }

    /// The living entities that have a component and no parent, by id.
    pub fn roots_with<T: hecs::Component>(&self) -> Vec<Handle> {
        let mut query = self.ecs.query::<hecs::Without<hecs::With<hecs::Entity, &T>, &Child>>();
        let mut handles: Vec<_> =
            query.iter().map(|entity| self.handle(entity.id())).filter(|it| self.alive(*it)).collect();
        handles.sort_unstable();
        handles
    }

    /// Starts the list of changes afresh, for a new motion.
    pub fn begin_motion(&mut self) {
        self.clock += 1;
        for (handle, _) in self.changes.drain(..) {
            self.slots[handle.slot as usize].is_teleported = false;
        }
    }

    /// Whether it is still stored. A removed entity is, until the tick's removal phase.
    #[inline]
    pub fn exists(&self, handle: Handle) -> bool {
        self.slots.get(handle.slot as usize).is_some_and(|slot| slot.id == handle.id)
    }

    #[inline]
    pub fn alive(&self, handle: Handle) -> bool {
        self.slots.get(handle.slot as usize).is_some_and(|slot| slot.id == handle.id && slot.alive)
    }

    /// Components that every stored entity has.
    #[inline]
    pub fn parts<Q: hecs::Query>(&mut self, handle: Handle) -> Q::Item<'_> {
        let entity = self.entity(handle);
        self.ecs.query_one_mut::<Q>(entity).expect("a stored entity has its core components")
    }

    /// Adds, replaces or takes away a component that only some entities have.
    pub fn set_part<T: hecs::Component>(&mut self, handle: Handle, part: Option<T>) {
        let entity = self.entity(handle);
        match part {
            Some(part) => self.ecs.insert_one(entity, part).expect("the entity is stored"),
            None => {
                // It is no error if the entity has none.
                self.ecs.remove_one::<T>(entity).ok();
            }
        }
    }

    pub fn insert(&mut self, id: EntityId, kind: KindId, look: u32, owner: u16, born: Tick, at: Placement) -> Handle {
        let form = &self.forms[kind.index()];
        let forces = forces(form);
        let character = form.character;
        let collides = form.collider.is_some();
        let tumbles = form.tumbles();
        let members = &mut self.members[kind.index()];
        let lane = self.lanes.enter(&mut members.lane, members.alive);
        let core = (kind, FormId(kind.0.into()), LookId(look), Before(at.pose), at.pose, at.velocity);
        let entity = LANES[usize::from(lane)](&mut self.ecs, core, forces);
        let handle = Handle { id, slot: entity.id() };
        let revision = self.slots.get(handle.slot as usize).map_or(0, |slot| slot.revision);
        let slot = Slot {
            id,
            generation: (entity.to_bits().get() >> 32) as u32,
            born,
            expires: 0,
            revision,
            is_teleported: false,
            kind,
            owner,
            lane,
            alive: true,
            has_touched: false,
        };
        if self.slots.len() <= handle.slot as usize {
            self.slots.resize(handle.slot as usize + 1, Slot { id: EntityId(0), alive: false, ..slot });
        }
        *self.slot_mut(handle) = slot;
        if character {
            self.set_part(handle, Some(CharacterState::default()));
        }
        if tumbles {
            self.set_part(handle, Some(Tumbling));
        }
        if self.is_3d {
            self.tilts.resize(self.slots.len(), Tilt::default());
            self.tilts[handle.slot as usize] = Tilt::default();
        }
        let members = &mut self.members[kind.index()];
        members.list.push_back(handle);
        members.alive += 1;
        if collides {
            self.note_change(handle);
        }
        handle
    }

    /// Tells the indexes that their copy of this entity is out of date.
    pub fn note_change(&mut self, handle: Handle) {
        let slot = &mut self.slots[handle.slot as usize];
        slot.revision = slot.revision.wrapping_add(1);
        self.last_changed[slot.kind.index()] = self.clock;
        self.changes.push((handle, slot.revision));
    }

    pub fn set_form(&mut self, handle: Handle, form: Form) {
        let FormId(old) = *self.parts::<&FormId>(handle);
        if form.character != self.forms[old as usize].character {
            self.set_part(handle, form.character.then(CharacterState::default));
        }
        if form.tumbles() != self.forms[old as usize].tumbles() {
            self.set_part(handle, form.tumbles().then_some(Tumbling));
        }
        self.set_part(handle, forces(&form));
        let members = &mut self.members[self.slots[handle.slot as usize].kind.index()];
        members.reach = members.reach.max(reach(&form, self.is_3d));
        members.may_be_solid |= form.solid;
        members.may_be_rigid |= form.rigid;
        let has_own_form = old as usize >= self.members.len();
        let place = if has_own_form {
            old
        } else if let Some(free) = self.free_forms.pop() {
            free
        } else {
            self.forms.push(Form::default());
            self.forms.len() as u32 - 1
        };
        self.parts::<&mut FormId>(handle).0 = place;
        self.forms[place as usize] = form;
        self.note_change(handle);
    }

    /// Hides an entity from counts and queries.
    pub fn kill(&mut self, handle: Handle) {
        let slot = &mut self.slots[handle.slot as usize];
        slot.alive = false;
        slot.revision = slot.revision.wrapping_add(1);
        self.members[slot.kind.index()].alive -= 1;
    }

    /// Has these entities fetched into the cache all at once, where each would else be waited for in turn.
    pub fn fetch(&mut self, handles: impl Iterator<Item = Handle> + Clone) {
        std::hint::black_box(handles.clone().filter(|it| self.ecs.contains(self.entity(*it))).count());
        if self.slots.len() > UNCACHED {
            for handle in handles {
                let (kind, form, look, before, pose, velocity) =
                    self.parts::<(&KindId, &FormId, &LookId, &Before, &Pose, &Velocity)>(handle);
                prefetch(kind);
                prefetch(form);
                prefetch(look);
                prefetch(before);
                prefetch(pose);
                prefetch(velocity);
            }
        }
    }

    /// The same for the slots that were freed in the last tick, which the next spawns will take.
    pub fn fetch_freed(&mut self) {
        for entity in &self.freed {
            prefetch(&self.slots[entity.id() as usize]);
        }
        std::hint::black_box(self.freed.drain(..).filter(|entity| self.ecs.contains(*entity)).count());
    }

    /// Frees a killed entity. That many more are `waiting` for this.
    pub fn erase(&mut self, handle: Handle, waiting: usize) {
        if self.forms.len() > self.members.len() {
            let FormId(form) = *self.parts::<&FormId>(handle);
            if form as usize >= self.members.len() {
                self.free_forms.push(form);
            }
        }
        self.freed.push(self.entity(handle));
        self.ecs.despawn(self.entity(handle)).expect("the entity is stored");
        let slot = &mut self.slots[handle.slot as usize];
        slot.id = EntityId(0);
        self.lanes.leave(slot.lane);
        let Members { list, alive, .. } = &mut self.members[slot.kind.index()];
        let is_stored = |member: &Handle| self.slots[member.slot as usize].id == member.id;
        if list.front() == Some(&handle) {
            while list.pop_front_if(|member| !is_stored(member)).is_some() {}
        }
        if list.len() > 2 * (*alive + waiting) + 8 {
            list.retain(is_stored);
        }
    }

    /// The living entities of exactly `kind`, by id.
    #[inline]
    pub fn living(&self, kind: KindId) -> impl Iterator<Item = Handle> {
        self.members[kind.index()].list.iter().copied().filter(|handle| self.alive(*handle))
    }
}

fn forces(form: &Form) -> Option<Forces> {
    let is_felt = !(form.rigid && form.kinematic);
    (is_felt && (form.gravity != Vec3::ZERO || form.drag != 0.0)).then(|| Forces::new(form.gravity, form.drag))
}
