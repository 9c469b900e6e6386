//! The beginning and the end of an entity, on Lua's side.

use std::collections::hash_map::Entry;

use glam::{Vec2, Vec3};
use reprise_luau::{Lua, Table, Value};
use reprise_packages::Problem;
use reprise_sim::{Handle, Spawn, World};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Entities;
use super::access::field_name;
use crate::kinds::Field;
use crate::values::{Checked, Identity, Named, OVERRIDES, identify, is_core_field, is_mirrored, sorted_entries};

/// The entities that one call has spawned so far and that a script may have heard of.
pub type Batch = SmallVec<[Handle; 1]>;

/// Copies the entries of `state` into an entity, each table afresh, with aliases and cycles kept.
/// `pos` and `vel` are left to the world.
fn copy_state<'l>(lua: &'l Lua, state: Table<'l>, entity: Table<'l>) {
    let mut copies = FxHashMap::<usize, Table>::default();
    let mut pending = vec![(state, entity)];
    while let Some((from, to)) = pending.pop() {
        for (key, mut value) in sorted_entries(lua, from) {
            if to == entity && is_mirrored(key) {
                continue;
            }
            if let Some(table) = value.table().filter(|table| !table.is_frozen() && identify(value).is_none()) {
                if let Entry::Vacant(place) = copies.entry(table.address()) {
                    pending.push((table, *place.insert(table.copy(lua))));
                }
                value = copies[&table.address()].into();
            }
            to.set(lua, key, value);
        }
    }
}

/// The fields given to `spawn` that do not say where the entity is.
fn own_fields<'l>(fields: Option<Table<'l>>) -> impl Iterator<Item = (Value<'l>, Value<'l>)> {
    let is_own = |key: Value| key.is_public() && !key.str().is_some_and(|name| is_core_field(name.bytes()));
    fields.into_iter().flat_map(Table::entries).filter(move |(key, _)| is_own(*key))
}

impl Entities {
    /// Spawns an entity. `fields` is the place on the stack of a table of fields, of which the core ones are skipped.
    /// It gets a table only if it needs one. If it is refused or its `spawned` fails, the whole batch is taken back.
    #[inline]
    pub fn spawn(&self, lua: &mut Lua, new: Spawn, fields: Option<usize>, batch: &mut Batch) -> Checked<Handle> {
        let spawned = self.world_mut().spawn(new);
        let handle = match spawned {
            Ok(handle) => handle,
            Err(error) => {
                self.retract(lua, batch);
                return Err(Problem::new(error));
            }
        };
        let is_scripted = {
            let kind = &self.kinds.get(new.kind).resolved;
            if kind.tilts != [Vec2::ZERO; 2] {
                let world = &mut *self.world_mut();
                world.rotate_to(handle, kind.tilts[0].extend(new.at.pose.angle));
                world.set_angular_vel(handle, kind.tilts[1].extend(new.at.velocity.spin));
            }
            kind.has_spawned || kind.update.is_some() || kind.state.is_some()
        };
        if is_scripted || fields.is_some() {
            let fields = fields.and_then(|place| lua.arg(place).table());
            if let Err(problem) = self.init_table(lua, handle, new, fields) {
                self.unspawn(lua, handle);
                self.retract(lua, batch);
                return Err(problem);
            }
            batch.push(handle);
            self.call_handler(lua, handle, "spawned", |lua| self.retract(lua, batch));
        }
        Ok(handle)
    }

    /// Gives a new entity its table, with its kind's `state` and then the fields that it was given.
    fn init_table<'l>(&self, lua: &'l Lua, handle: Handle, new: Spawn, fields: Option<Table<'l>>) -> Checked<()> {
        let (state, update) = {
            let kind = &self.kinds.get(new.kind).resolved;
            (kind.state.map(|state| state.table(lua)), kind.update.and_then(|update| update.get(lua).function()))
        };
        let from_state = state.map_or(0, |state| state.entries().count());
        let mirrored = if update.is_some() { 2 } else { 0 };
        let entity = Identity { handle, kind: new.kind };
        let table = self.make_table(lua, entity, own_fields(fields).count() + from_state + mirrored);
        for (name, key) in [("pos", self.context.keys.pos), ("vel", self.context.keys.vel)] {
            if let Some(value) = state.map(|state| state.get_str(key.str(lua))).filter(|value| !value.is_nil()) {
                self.set_core_field(handle, Named { lua, name, value })?;
            }
        }
        if let Some(update) = update {
            self.start_mirror(lua, table, handle);
            self.updates.set(lua, handle, Some((table, update)));
        }
        if let Some(state) = state {
            copy_state(lua, state, table);
        }

        let mut overrides = SmallVec::<[(Field, Named); 4]>::new();
        let mut refused: Option<(&str, Problem)> = None;
        for (key, value) in own_fields(fields) {
            let given = Named { lua, name: field_name(key), value };
            if let Some(field) = self.kinds.engine_field(given.name) {
                overrides.push((field, given));
            } else if let Err(problem) = self.set_given_field(table, handle, key, given)
                // The order of the entries must not decide which is told of.
                && refused.as_ref().is_none_or(|(other, _)| given.name < *other)
            {
                refused = Some((given.name, problem));
            }
        }
        if let Some((_, problem)) = refused {
            return Err(problem);
        }
        overrides.sort_unstable_by_key(|(field, _)| *field);
        for (field, given) in overrides {
            self.set_override(table, entity, field, given, new.owner)?;
        }
        Ok(())
    }

    #[inline]
    fn set_given_field<'l>(&self, table: Table<'l>, handle: Handle, key: Value<'l>, given: Named<'l>) -> Checked<()> {
        if self.is_turn_field(given.name) {
            return self.set_core_field(handle, given);
        }
        self.check_settable(handle, given)?;
        table.set(given.lua, key, given.value);
        Ok(())
    }

    /// Takes back the last spawn, of which no script has heard.
    #[cold]
    fn unspawn(&self, lua: &Lua, handle: Handle) {
        self.updates.set(lua, handle, None);
        self.guarded.borrow_mut().remove(&handle);
        self.release_table(lua, handle);
        self.world_mut().unspawn(handle);
    }

    /// Removes the entities of a call that has failed. Their `removed` handlers do not run.
    #[cold]
    fn retract(&self, lua: &Lua, batch: &[Handle]) {
        self.retracted.borrow_mut().extend(batch);
        for handle in batch {
            self.remove(lua, *handle);
        }
    }

    /// Removes an entity and its descendants.
    pub fn remove(&self, lua: &Lua, handle: Handle) {
        self.removing(lua, |world| world.remove(handle));
    }

    /// Lets `remove` take entities out of the world, then stops their timers and updates.
    #[inline]
    fn removing(&self, lua: &Lua, remove: impl FnOnce(&mut World)) {
        let before = self.world().removed().len();
        remove(&mut self.world_mut());
        let after = self.world().removed().len();
        for index in before..after {
            let handle = self.world().removed()[index];
            self.timers.cancel_of(lua, handle.id, Value::NIL);
            if self.anchor(handle).is_some() {
                self.updates.set(lua, handle, None);
                self.end_mirror(lua, handle);
            }
        }
    }

    /// The removal phase: lifetimes end, `untouch` and `removed` handlers run, and the entities are freed. A handler
    /// may remove more, which then follow. Returns whether any Lua ran.
    pub(crate) fn finish_removals(&self, lua: &mut Lua) -> bool {
        self.removing(lua, World::expire);
        let (mut done, mut ran) = (0, false);
        while done < self.world().removed().len() {
            let partings = self.world_mut().end_contacts_of_removed();
            let batch = self.world().removed()[done..].to_vec();
            done += batch.len();
            for [survivor, other] in partings {
                if self.is_alive(survivor) {
                    ran |= self.tell_of_touch(lua, [survivor, other], None);
                }
            }
            for handle in batch {
                if self.has_removed_handler(lua, handle) {
                    self.call_handler(lua, handle, "removed", |_| {});
                    ran = true;
                }
            }
        }
        for index in 0..done {
            let handle = self.world().removed()[index];
            if let Some(table) = self.existing_table(lua, handle) {
                self.leave_last_values(lua, table, handle);
                self.release_table(lua, handle);
            }
        }
        self.retracted.borrow_mut().clear();
        self.world_mut().despawn_removed();
        ran
    }

    #[inline]
    fn has_removed_handler(&self, lua: &Lua, handle: Handle) -> bool {
        let has_own = || self.existing_table(lua, handle).is_some_and(|table| table.field(lua, "removed").is_true());
        (self.kinds.get(self.kind_of(handle)).resolved.has_removed || has_own())
            && !self.retracted.borrow().contains(&handle)
    }

    /// Puts into a removed entity's table what a script that still holds it may read.
    fn leave_last_values<'l>(&self, lua: &'l Lua, table: Table<'l>, handle: Handle) {
        let (world, keys) = (&mut *self.world_mut(), &self.context.keys);
        let at = world.placement(handle);
        for (key, vector) in [(keys.pos, at.pose.pos), (keys.vel, at.velocity.vel)] {
            table.set(lua, key.str(lua), (vector != Vec3::ZERO).then_some(vector));
        }
        for (key, number) in [(keys.angle, at.pose.angle), (keys.spin, at.velocity.spin)] {
            if number != 0.0 {
                table.set(lua, key.str(lua), number);
            }
        }
        if world.is_3d() {
            table.set_field(lua, "rotation", world.rotations(handle)[1]);
            table.set_field(lua, "angular_vel", world.angular_vel(handle));
        }
        if let Some(overrides) = table.get_secret(OVERRIDES).table() {
            table.set(lua, OVERRIDES, Value::NIL);
            for (name, value) in overrides.named() {
                table.set(lua, name, value);
            }
        }
    }
}
