//! The capture, merge and restore of entities. The world has its own record; this adds what their tables hold.

use std::cell::RefCell;

use reprise_luau::{Lua, Table, Value};
use reprise_packages::Problem;
use reprise_program::{GAME, PackageId};
use reprise_sim::{EntityId, EntityRecord, Handle, KindId, World, WorldRecord};
use reprise_snapshot::{
    Blueprint, Entries, Holder, Merge, Val, View, encode, first_difference, in_file, lookup, suffix,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Entities;
use super::access::field_name;
use crate::heap::{Capture, Restore};
use crate::kinds::{FILE_FIELDS, Field, may_be_own};
use crate::values::{Identity, NO_KIND, Named, OVERRIDES, identify, is_mirrored};

/// What an entity's table holds. A living entity whose table holds nothing has none of these.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct EntityFields {
    id: EntityId,
    kind: KindId,
    own: Entries,
    /// Most often there is just one, and that needs no allocation.
    overrides: SmallVec<[(Val, Val); 1]>,
}

/// Those of living entities, and of removed ones that something still holds, by id. It is part of the save format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedFields(pub Vec<EntityFields>);

fn capture_table<'l>(table: Table<'l>, is_alive: bool, heap: &mut Capture<'_, 'l>) -> Option<EntityFields> {
    let Identity { handle, kind } = identify(table.into())?;
    let own: Entries = heap.entries(table.entries().filter(|(key, _)| !(is_alive && is_mirrored(*key))));
    let overrides: SmallVec<_> = match table.get_secret(OVERRIDES).table() {
        Some(overrides) => heap.entries(overrides.entries()),
        None => SmallVec::new(),
    };
    let is_needed = !is_alive || !own.is_empty() || !overrides.is_empty();
    is_needed.then_some(EntityFields { id: handle.id, kind, own, overrides })
}

impl Entities {
    /// Adds the fields of each living entity that has any.
    pub(crate) fn capture_living<'l>(&self, lua: &'l Lua, heap: &mut Capture<'_, 'l>, saved: &mut SavedFields) {
        let all = self.all_tables(lua);
        let is_saved = |(key, _): (Value, Value)| key == OVERRIDES || (key.is_public() && !is_mirrored(key));
        saved.0.reserve(all.len());
        for (place, (_, table)) in all.iter().enumerate() {
            let coming = |ahead: usize| Some(all.get(place + ahead)?.1);
            Capture::look_ahead(|ahead| coming(ahead + 12));
            if !table.entries().any(is_saved) {
                continue;
            }
            // Its neighbours are likely to hold what it holds.
            Capture::look_ahead(|ahead| coming(ahead)?.get_secret(OVERRIDES).table());
            let soon = coming(3).into_iter().flat_map(|table| [Some(table), table.get_secret(OVERRIDES).table()]);
            for held in soon.flatten().flat_map(|it| it.hashed().take(8)).filter_map(|(_, value)| value.table()) {
                held.prefetch();
            }
            if let Some(fields) = capture_table(*table, true, heap) {
                saved.0.push(fields);
            }
        }
    }

    /// Adds the fields of each removed entity that the walk reaches. It must come after all else.
    pub(crate) fn capture_removed(heap: &mut Capture, saved: &mut SavedFields) {
        while let Some(table) = heap.next_removed_entity() {
            if let Some(fields) = capture_table(table, false, heap) {
                saved.0.push(fields);
            }
        }
        saved.0.sort_by_key(|fields| fields.id);
    }

    /// Restores the world, and makes an empty table for each entity that has fields.
    pub(crate) fn begin_restore<'a, 'l>(
        &'a self,
        lua: &'l Lua,
        record: &'a WorldRecord,
        saved: &'a SavedFields,
    ) -> Restoring<'a, 'l> {
        let (world, handles) = World::restore(self.world.take().into_kinds(), record);
        self.world.replace(world);
        let restoring = Restoring { entities: self, lua, record, saved, handles, removed: RefCell::default() };
        for fields in &saved.0 {
            restoring.table_with_room(fields.id, fields.kind, fields.own.len() + 2);
        }
        restoring
    }
}

/// Entities that are back in the world, and whose tables are yet to be filled.
pub(crate) struct Restoring<'a, 'l> {
    entities: &'a Entities,
    lua: &'l Lua,
    record: &'a WorldRecord,
    saved: &'a SavedFields,
    handles: FxHashMap<EntityId, Handle>,
    removed: RefCell<FxHashMap<EntityId, Table<'l>>>,
}

impl<'l> Restoring<'_, 'l> {
    /// A living entity.
    pub fn handle(&self, id: EntityId) -> Option<Handle> {
        self.handles.get(&id).copied()
    }

    /// The table of any entity.
    pub fn table(&self, id: EntityId) -> Table<'l> {
        self.table_with_room(id, NO_KIND, 1)
    }

    /// `kind` counts only for an entity that has been removed.
    fn table_with_room(&self, id: EntityId, kind: KindId, fields: usize) -> Table<'l> {
        if let Some(handle) = self.handle(id) {
            return self.entities.table_with_room(self.lua, handle, fields);
        }
        let kind = if self.entities.kinds.try_get(kind).is_some() { kind } else { NO_KIND };
        let identity = Identity { handle: Handle { id, slot: u32::MAX }, kind };
        *self.removed.borrow_mut().entry(id).or_insert_with(|| self.entities.detached_table(self.lua, identity, fields))
    }

    /// Fills the tables, and acts on what they hold. `is_edited` says whether any package has changed.
    pub fn finish(&self, heap: &Restore<'_, 'l>, is_edited: bool) {
        for fields in &self.saved.0 {
            let (table, handle) = (self.table(fields.id), self.handle(fields.id));
            for (key, value) in &fields.own {
                let key = heap.value(*key);
                if handle.is_none() || !is_mirrored(key) {
                    table.set(self.lua, key, heap.value(*value));
                }
            }
            if let Some(handle) = handle.filter(|_| !fields.overrides.is_empty()) {
                self.restore_overrides(heap, fields, handle, is_edited);
            }
        }
        self.entities.world_mut().restore_relations(self.record, &self.handles);
        self.resume_updates();
    }

    /// Gives a living entity its own form and look. One that no longer works is dropped with a warning.
    fn restore_overrides(&self, heap: &Restore<'_, 'l>, fields: &EntityFields, handle: Handle, is_edited: bool) {
        let (lua, entities) = (self.lua, self.entities);
        let author_of = |name| -> Option<PackageId> {
            let place = FILE_FIELDS.iter().position(|known| *known == name)?;
            entities.context.program.find(heap.view.text(lookup(&fields.overrides, Val::Whole(-1 - place as i32)))?)
        };
        let of_engine = |(key, value): &(Val, Val)| {
            let given = Named { lua, name: field_name(heap.value(*key)), value: heap.value(*value) };
            Some((entities.kinds.engine_field(given.name)?, given))
        };
        let mut overrides: Vec<_> = fields.overrides.iter().filter_map(of_engine).collect();
        overrides.sort_unstable_by_key(|(field, _)| *field);
        let (table, entity) = (self.table(fields.id), Identity { handle, kind: entities.kind_of(handle) });
        for (field, given) in overrides {
            let author = author_of(given.name).unwrap_or(GAME);
            // The world has the lifetime that is left, and updates are resumed together.
            if matches!(field, Field::Lifetime | Field::Update) {
                entities.keep_override(table, given, author);
                continue;
            }
            let Err(problem) = entities.set_override(table, entity, field, given, author) else { continue };
            let is_lost_file = is_edited && FILE_FIELDS.contains(&given.name) && given.value.str().is_some();
            let unset = Named { value: Value::NIL, ..given };
            if may_be_own(given) && !is_lost_file && entities.apply_override(entity, field, unset, author).is_ok() {
                entities.keep_override(table, given, author);
                continue;
            }
            let kind = entities.kinds.get(entity.kind);
            let message = format!("an entity of {} lost its own {}: {}", kind.name, given.name, problem.message);
            entities.context.warn(entities.modules.placed(Problem::new(message), kind.author.place));
        }
    }

    fn resume_updates(&self) {
        let (lua, entities) = (self.lua, self.entities);
        let name = lua.str("update");
        for &EntityRecord { id, kind, .. } in &self.record.entities {
            let handle = self.handles[&id];
            if entities.kinds.get(kind).resolved.update.is_some() {
                entities.start_mirror(lua, entities.table_with_room(lua, handle, 2), handle);
            }
            if let Some(table) = entities.existing_table(lua, handle) {
                let update = entities.absent_field(lua, table, Identity { handle, kind }, name).function();
                entities.updates.set(lua, handle, update.map(|update| (table, update)));
            }
        }
    }
}

/// A world's record in the terms of new code. An entity goes with its kind, its package or its parent.
pub(crate) struct MergedWorld {
    pub record: WorldRecord,
    /// The old kind of each entity that there was, by id.
    old_kinds: Vec<(EntityId, KindId)>,
    /// Where each entity was that is gone.
    gone: FxHashMap<EntityId, Val>,
}

impl MergedWorld {
    pub fn new(mut record: WorldRecord, merge: &mut Merge) -> Self {
        let [old, new] = merge.blueprints();
        let old_kinds = record.entities.iter().map(|entity| (entity.id, entity.kind)).collect();
        let (mut kept, mut lost) = (vec![0usize; old.kinds.len()], vec![0usize; old.kinds.len()]);
        let gone = record.retain(|entity| {
            let Some((kind, owner)) = merge.kind(entity.kind.index()).zip(merge.package(entity.owner)) else {
                lost[entity.kind.index()] += 1;
                return false;
            };
            kept[entity.kind.index()] += 1;
            (entity.kind, entity.owner) = (KindId(kind), owner);
            true
        });
        for (index, name) in old.kinds.iter().enumerate() {
            let message = match merge.kind(index).map(|kind| &new.kinds[usize::from(kind)]) {
                Some(now) if now != name && kept[index] > 0 => {
                    format!("the kind {name} is gone; its {} entities are now of {now}, which is like it", kept[index])
                }
                None if lost[index] > 0 => format!("the kind {name} is gone, and its {} entities with it", lost[index]),
                _ => continue,
            };
            merge.warn(in_file(message, name.split(':').next().unwrap_or_default(), 0));
        }
        for (package, version) in (0..).zip(&old.versions) {
            if merge.package(package).is_none() {
                let loss = format!("its entities, timers and state are gone ({} entities in all)", gone.len());
                merge.warn(Problem::new(format!("the mod {} is off: {loss}", version.id)));
            }
        }
        let gone = gone.iter().map(|entity| (entity.id, Val::vector(entity.at.pose.pos))).collect();
        Self { record, old_kinds, gone }
    }

    /// The new kind of an entity that lives on.
    fn kind(&self, id: EntityId) -> Option<KindId> {
        let entities = &self.record.entities;
        entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|place| entities[place].kind)
    }

    /// The old kind of an entity that lives on.
    pub fn old_kind(&self, id: EntityId) -> Option<KindId> {
        let place = self.old_kinds.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        self.kind(id).map(|_| self.old_kinds[place].1)
    }
}

/// An entity as `kind#id`, and its package.
fn entity_name(blueprint: &Blueprint, kind: KindId, id: EntityId) -> (String, String) {
    let kind = blueprint.kinds.get(kind.index()).map_or("entity", String::as_str);
    (format!("{kind}#{}", id.0), kind.split_once(':').map_or("", |(package, _)| package).into())
}

impl EntityFields {
    fn entries(&self) -> impl Iterator<Item = &(Val, Val)> {
        self.own.iter().chain(&self.overrides)
    }
}

impl SavedFields {
    fn find(&self, id: EntityId) -> Option<&EntityFields> {
        self.0.binary_search_by_key(&id, |fields| fields.id).ok().map(|place| &self.0[place])
    }

    pub fn is_valid(&self, view: View) -> bool {
        self.0.iter().flat_map(EntityFields::entries).all(|(key, value)| view.is_value(*key) && view.is_value(*value))
    }

    /// Carries over the fields of every entity that lives on or is still held. It must come after all else.
    pub fn merge(&self, merge: &mut Merge, world: &MergedWorld) -> Self {
        for fields in self.0.iter().filter(|fields| world.kind(fields.id).is_some()) {
            merge.carry(Val::Entity(fields.id.0));
        }
        let mut merged = Vec::new();
        while let Some(id) = merge.next_entity().map(EntityId) {
            let old = self.find(id);
            let kind = world.kind(id).or_else(|| merge.kind(old?.kind.index()).map(KindId)).unwrap_or(NO_KIND);
            let mut own = merge.carry_fields(old.map_or(&[], |old| &old.own), kind.index());
            let overrides = merge.carry_fields(old.map_or(&[], |old| &old.overrides), kind.index()).into();
            // As with any removed entity, a script that holds it can still read where it was.
            if let Some(pos) = world.gone.get(&id) {
                own.push((Val::Text(merge.string(b"pos")), *pos));
            }
            merged.push(EntityFields { id, kind, own, overrides });
        }
        merged.sort_unstable_by_key(|fields| fields.id);
        let mut merged = Self(merged);
        merged.merge_states(merge, &world.record);
        merged
    }

    /// Makes the edits of each kind's `state` in its living entities.
    fn merge_states(&mut self, merge: &mut Merge, world: &WorldRecord) {
        let present: FxHashSet<u16> = world.entities.iter().map(|entity| entity.kind.0).collect();
        let edits = merge.edited_states(|kind| present.contains(&kind));
        let listed = self.0.len();
        for &EntityRecord { id, kind, .. } in &world.entities {
            let Some(edit) = edits.get(&kind.0) else { continue };
            let place = self.0[..listed].binary_search_by_key(&id, |fields| fields.id).unwrap_or(self.0.len());
            if place == self.0.len() {
                self.0.push(EntityFields { id, kind, own: Vec::new(), overrides: SmallVec::new() });
            }
            merge.merge_state(&mut self.0[place].own, *edit);
        }
    }

    pub fn holders(&self, view: View) -> Vec<Holder> {
        let mut holders = Vec::new();
        for fields in &self.0 {
            for (key, value) in fields.entries() {
                for object in [value, key].into_iter().filter_map(|held| held.object()) {
                    let (name, package) = entity_name(view.blueprint, fields.kind, fields.id);
                    holders.push(Holder { object, name: name + &suffix(view, *key), package });
                }
            }
        }
        holders
    }

    /// In words, the first entity whose fields or whose motion differ between two states.
    pub fn difference(
        view: View,
        (own, own_world): (&Self, &WorldRecord),
        other: (&Self, &WorldRecord),
    ) -> Option<String> {
        let name = |kind, id| entity_name(view.blueprint, kind, id).0;
        if let Some((a, b)) = own.0.iter().zip(&other.0.0).find(|(a, b)| a != b) {
            return Some(name(a.kind, a.id) + &first_difference(view, Some(&a.own), Some(&b.own)));
        }
        let (moved, _) = own_world.entities.iter().zip(&other.1.entities).find(|(a, b)| encode(a) != encode(b))?;
        Some(format!("the motion of {}", name(moved.kind, moved.id)))
    }
}
