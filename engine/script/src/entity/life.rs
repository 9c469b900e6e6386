//! The beginning and the end of an entity, on Lua's side.

use glam::Vec3;
use reprise_packages::Problem;
use reprise_sim::{Handle, Spawn};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Identity, OVERRIDES, identify, is_core_field, is_mirrored, is_turn_field};
use crate::arguments::{Checked, Named};
use crate::fields::Field;
use crate::host::Host;
use crate::luau::{Lua, Table, Value};
use crate::order::sorted_entries;

/// Copies the entries of `state` into an entity, each table afresh, with aliases and cycles kept.
/// `pos` and `vel` are left to the world.
fn copy_state<'l>(lua: &'l Lua, state: Table<'l>, entity: Table<'l>) {
    let (mut copies, mut pending) = (FxHashMap::<usize, Table>::default(), vec![(state, entity)]);
    while let Some((from, to)) = pending.pop() {
        for (key, value) in sorted_entries(lua, from).into_iter().filter(|(key, _)| to != entity || !is_mirrored(*key))
        {
            let copy = value.table().filter(|table| !table.is_frozen() && identify(value).is_none()).map(|table| {
                *copies.entry(table.address()).or_insert_with(|| {
                    let copy = table.copy(lua);
                    pending.push((table, copy));
                    copy
                })
            });
            to.set(lua, key, copy.map_or(value, Value::from));
        }
    }
}

/// The entities that one call has spawned so far and that a script may have heard of.
pub(crate) type Batch = SmallVec<[Handle; 1]>;

impl Host {
    /// Spawns an entity. `fields` is the place on the stack of a table of fields, of which the core ones are skipped.
    /// It gets a table only if it needs one. If it is refused or its `spawned` fails, the whole batch is taken back.
    #[inline]
    pub fn spawn(&self, lua: &mut Lua, new: Spawn, fields: Option<usize>, batch: &mut Batch) -> Checked<Handle> {
        let spawned = self.world.borrow_mut().spawn(new);
        let handle = match spawned {
            Ok(handle) => handle,
            Err(error) => {
                self.retract(lua, batch);
                return Err(Problem::new(error));
            }
        };
        let is_scripted = {
            let kinds = self.kinds.borrow();
            let kind = &kinds.get(new.kind).resolved;
            if kind.tilts != [glam::Vec2::ZERO; 2] {
                let world = &mut *self.world.borrow_mut();
                world.rotate_to(handle, kind.tilts[0].extend(new.at.pose.angle));
                world.set_angular_vel(handle, kind.tilts[1].extend(new.at.velocity.spin));
            }
            kind.has_spawned || kind.update.is_some() || kind.state.is_some()
        };
        if is_scripted || fields.is_some() {
            let fields = fields.and_then(|place| lua.arg(place).table());
            if let Err(problem) = self.furnish(lua, Identity { handle, kind: new.kind }, new, fields) {
                self.unspawn(lua, handle);
                self.retract(lua, batch);
                return Err(problem);
            }
            batch.push(handle);
            self.call_handler(lua, handle, "spawned", |lua| self.retract(lua, batch));
        }
        Ok(handle)
    }

    fn furnish<'l>(&self, lua: &'l Lua, entity: Identity, new: Spawn, fields: Option<Table<'l>>) -> Checked<()> {
        let (state, update) = {
            let kinds = self.kinds.borrow();
            (kinds.get(new.kind).resolved.state.map(|state| state.table(lua)), kinds.get(new.kind).resolved.update)
        };
        let is_own =
            |(key, _): &(Value, Value)| !key.str().is_some_and(|name| is_core_field(name.bytes())) && key.is_public();
        let given = || fields.into_iter().flat_map(Table::entries).filter(is_own);
        let room =
            given().count() + state.map_or(0, |state| state.entries().count()) + 2 * usize::from(update.is_some());
        let table = self.entities.make(lua, entity, room);
        for (name, key) in [("pos", self.known.pos), ("vel", self.known.vel)] {
            let given = Named { lua, name, value: state.map(|state| state.get_str(key.str(lua))).into() };
            given.optional(|given| self.set_core_field(entity.handle, given))?;
        }
        if let Some(update) = update.and_then(|update| update.get(lua).function()) {
            self.mirror(lua, table, entity.handle);
            self.updates.set(lua, entity.handle, Some((table, update)));
        }
        if let Some(state) = state {
            copy_state(lua, state, table);
        }
        let (mut overrides, mut refused) = (SmallVec::<[(Field, Named); 4]>::new(), None::<(&str, Problem)>);
        for (key, value) in given() {
            let given = Named {
                lua,
                name: key.str().and_then(|name| str::from_utf8(name.bytes()).ok()).unwrap_or_default(),
                value,
            };
            let taken = match self.engine_field(given.name) {
                None if is_turn_field(given.name.as_bytes()) && self.is_3d() => {
                    self.set_core_field(entity.handle, given)
                }
                Some(field) => {
                    overrides.push((field, given));
                    continue;
                }
                None => self.check_settable(entity.handle, given).map(|()| table.set(lua, key, value)),
            };
            // The order of the entries must not decide which is told of.
            if let Err(problem) = taken
                && refused.as_ref().is_none_or(|(other, _)| given.name < *other)
            {
                refused = Some((given.name, problem));
            }
        }
        if let Some((_, problem)) = refused {
            return Err(problem);
        }
        overrides.sort_unstable_by_key(|(field, _)| *field);
        overrides.into_iter().try_for_each(|(field, given)| self.set_override(table, entity, field, given, new.owner))
    }

    /// Takes back the last spawn, of which no script has heard.
    #[cold]
    fn unspawn(&self, lua: &Lua, handle: Handle) {
        self.updates.set(lua, handle, None);
        self.entities.guarded.borrow_mut().remove(&handle);
        self.let_go(lua, handle);
        self.world.borrow_mut().unspawn(handle);
    }

    /// Removes the entities of a call that has failed. Their `removed` handlers do not run.
    #[cold]
    fn retract(&self, lua: &Lua, batch: &[Handle]) {
        self.entities.retracted.borrow_mut().extend(batch);
        for handle in batch {
            self.remove(lua, *handle);
        }
    }

    /// Calls `spawned` or `removed`, if the entity has it, and `undo` if that fails.
    fn call_handler(&self, lua: &mut Lua, handle: Handle, name: &str, undo: impl FnOnce(&Lua)) {
        let table = self.entity(lua, handle);
        if let Some(handler) = self.field(lua, table, lua.str(name)).function() {
            lua.push(handler);
            lua.push(table);
            self.as_kind(handle, || lua.call_or_undo(1, undo));
        }
    }

    /// Runs one of an entity's handlers on behalf of its kind's package.
    #[inline]
    pub fn as_kind(&self, handle: Handle, run: impl FnOnce()) {
        let kind = self.world.borrow().kind_of(handle);
        let package = self.kinds.borrow().get(kind).author.package.max(crate::program::GAME);
        self.on_behalf(package, Some(kind), run);
    }

    /// Removes an entity and its descendants.
    pub fn remove(&self, lua: &Lua, handle: Handle) {
        self.removing(lua, |world| world.remove(handle));
    }

    /// Lets `remove` take entities out of the world, then stops their timers and updates.
    #[inline]
    fn removing(&self, lua: &Lua, remove: impl FnOnce(&mut reprise_sim::World)) {
        let before = self.world.borrow().removed().len();
        remove(&mut self.world.borrow_mut());
        let after = self.world.borrow().removed().len();
        for index in before..after {
            let handle = self.world.borrow().removed()[index];
            if self.entities.existing(lua, handle).is_some() {
                self.cancel_timers(lua, handle, |_| true);
                self.updates.set(lua, handle, None);
                self.unmirror(lua, handle);
            }
        }
    }

    /// The removal phase. Returns whether any Lua ran.
    pub fn finish_removals(&self, lua: &mut Lua) -> bool {
        self.removing(lua, reprise_sim::World::expire);
        let (mut done, mut ran) = (0, false);
        while done < self.world.borrow().removed().len() {
            let bereft = self.world.borrow_mut().end_contacts_of_removed();
            let batch = self.world.borrow().removed()[done..].to_vec();
            done += batch.len();
            for [survivor, other] in bereft {
                if self.world.borrow().alive(survivor) {
                    ran |= self.tell_of_touch(lua, [survivor, other], None);
                }
            }
            for handle in batch {
                let by_kind = self.kinds.borrow().get(self.world.borrow().kind_of(handle)).resolved.has_removed;
                let has_handler = by_kind
                    || self.entities.existing(lua, handle).is_some_and(|table| table.field(lua, "removed").is_true());
                if has_handler && !self.entities.retracted.borrow().contains(&handle) {
                    self.call_handler(lua, handle, "removed", |_| {});
                    ran = true;
                }
            }
        }
        for index in 0..done {
            let handle = self.world.borrow().removed()[index];
            self.entities.existing(lua, handle).inspect(|table| self.leave_remains(lua, *table, handle));
        }
        self.entities.retracted.borrow_mut().clear();
        self.world.borrow_mut().despawn_removed();
        ran
    }

    /// Puts into the table what a script that still holds it may read, and lets go of it.
    fn leave_remains<'l>(&self, lua: &'l Lua, table: Table<'l>, handle: Handle) {
        let at = self.world.borrow_mut().placement(handle);
        for (name, vector) in [(self.known.pos, at.pose.pos), (self.known.vel, at.velocity.vel)] {
            table.set(lua, name.str(lua), (vector != Vec3::ZERO).then_some(vector));
        }
        for (name, number) in
            [("angle", at.pose.angle), ("spin", at.velocity.spin)].into_iter().filter(|(_, number)| *number != 0.0)
        {
            table.set(lua, lua.str(name), number);
        }
        if self.is_3d() {
            let world = &mut *self.world.borrow_mut();
            table.set(lua, lua.str("rotation"), world.rotations(handle)[1]);
            table.set(lua, lua.str("angular_vel"), world.angular_vel(handle));
        }
        if let Some(overrides) = table.get_secret(OVERRIDES).table() {
            table.set(lua, OVERRIDES, Value::NIL);
            overrides.named().into_iter().for_each(|(name, value)| table.set(lua, name, value));
        }
        self.let_go(lua, handle);
    }

    /// Frees an entity's table and all that is kept beside it.
    fn let_go(&self, lua: &Lua, handle: Handle) {
        self.entities.drawing.borrow_mut().remove(&handle);
        let extra = self.entities.extras.borrow_mut().get_mut(handle.slot as usize).map(std::mem::take);
        if let Some(own) = extra.and_then(|extra| extra.appearance) {
            self.looks.borrow_mut().remove(own.1);
        }
        self.entities.forget(lua, handle);
    }
}
