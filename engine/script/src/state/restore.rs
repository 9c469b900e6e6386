//! Puts a snapshot into a VM that has just loaded.

use std::cell::RefCell;

use glam::Vec3;
use reprise_packages::Problem;
use reprise_sim::{EntityId, Handle, Timer, Timers, World};
use rustc_hash::FxHashMap;

use super::capture::builtins;
use super::graph::{EntityFields, Entries, Object, State, Val, View, lookup};
use super::merge::rebase;
use super::{Base, Snapshot, damaged};
use crate::api::events::Handler;
use crate::api::timers::Task;
use crate::arguments::{Checked, Named};
use crate::entity::{Identity, NO_KIND, is_mirrored};
use crate::fields::{FILE_FIELDS, Field, may_be_own};
use crate::host::Host;
use crate::luau::{Lua, Seen, Table, Value};
use crate::program::GAME;

/// The Lua value for each number of a snapshot.
struct Values<'a, 'l> {
    lua: &'l Lua,
    host: &'a Host,
    view: View<'a>,
    strings: Vec<Value<'l>>,
    objects: Vec<Value<'l>>,
    builtins: FxHashMap<String, Value<'l>>,
    handles: &'a FxHashMap<EntityId, Handle>,
    remains: RefCell<FxHashMap<EntityId, Table<'l>>>,
}

impl<'l> Values<'_, 'l> {
    fn get(&self, value: Val) -> Value<'l> {
        match value {
            Val::Nil => Value::NIL,
            Val::Bool(flag) => flag.into(),
            Val::Whole(number) => f64::from(number).into(),
            Val::Number(bits) => f64::from_bits(bits).into(),
            Val::Vector(bits) => Vec3::from(bits.map(f32::from_bits)).into(),
            Val::Text(id) => self.strings[id as usize],
            Val::Object(id) => self.objects[id as usize],
            Val::Entity(id) => self.entity(id, NO_KIND, 1).into(),
            Val::Builtin(name) => {
                let found = str::from_utf8(self.view.string(name)).ok().and_then(|name| self.builtins.get(name));
                found.copied().unwrap_or_else(|| self.host.internal(self.lua, "nothing"))
            }
        }
    }

    /// `kind` counts only for an entity that has been removed.
    fn entity(&self, id: EntityId, kind: reprise_sim::KindId, fields: usize) -> Table<'l> {
        let (lua, tables) = (self.lua, &self.host.entities);
        match self.handles.get(&id) {
            Some(&handle) => tables.existing(lua, handle).unwrap_or_else(|| {
                tables.make(lua, Identity { handle, kind: self.host.world.borrow().kind_of(handle) }, fields)
            }),
            None => {
                let kind = if kind.index() < self.view.blueprint.kinds.len() { kind } else { NO_KIND };
                let identity = Identity { handle: Handle { id, slot: u32::MAX }, kind };
                *self.remains.borrow_mut().entry(id).or_insert_with(|| tables.detached(lua, identity, fields))
            }
        }
    }

    fn shell(&self, object: &Object) -> Checked<Value<'l>> {
        let lua = self.lua;
        Ok(match object {
            Object::Table { entries, .. } => {
                let listed = (1..).zip(entries).take_while(|(place, (key, _))| *key == Val::Whole(*place)).count();
                lua.table(listed, entries.len() - listed).into()
            }
            Object::Closure { literal: (file, literal), .. } => {
                let modules = self.host.modules.borrow();
                let source = modules.named(&self.view.blueprint.files[*file as usize].0).ok_or_else(damaged)?;
                let code = source.code.get(*literal as usize).copied().flatten().ok_or_else(damaged)?;
                lua.closure(code, self.host.globals_of(lua, source.package)).into()
            }
            Object::Cell(_) => lua.cell().into(),
            Object::Buffer(bytes) => lua.buffer(bytes.len()).into(),
            Object::Finished { is_wrapped: false } => lua.finished_thread(),
            Object::Finished { is_wrapped: true } => {
                lua.copy_native(self.host.internal(lua, "spent_function").function().ok_or_else(damaged)?).into()
            }
        })
    }

    fn fill_table(&self, table: Table<'l>, entries: &Entries) {
        entries.iter().for_each(|(key, value)| table.set(self.lua, self.get(*key), self.get(*value)));
    }

    fn fill(&self, shell: Value<'l>, object: &Object) {
        match (shell.see(), object) {
            (Seen::Table(table), Object::Table { entries, metatable, frozen }) => {
                table.clear(self.lua);
                self.fill_table(table, entries);
                table.set_metatable(self.lua, self.get(*metatable).table());
                table.set_frozen(self.lua, *frozen);
            }
            (Seen::Function(closure), Object::Closure { slots, .. }) => {
                slots.iter().enumerate().for_each(|(index, slot)| closure.set_slot(self.lua, index, self.get(*slot)));
            }
            (Seen::Cell(cell), Object::Cell(value)) => cell.set(self.lua, self.get(*value)),
            (Seen::Buffer(buffer), Object::Buffer(bytes)) => drop(buffer.fill(bytes)),
            _ => {}
        }
    }

    /// Gives a living entity its own form and look. One that no longer works is dropped with a warning.
    fn apply_overrides(&self, fields: &EntityFields, handle: Handle, is_edited: bool) {
        let (lua, host, table) = (self.lua, self.host, self.entity(fields.id, fields.kind, 0));
        let author_of = |name| {
            let place = FILE_FIELDS.iter().position(|known| *known == name)?;
            host.program.find(self.view.text(lookup(&fields.overrides, Val::Whole(-1 - place as i32)))?)
        };
        let named =
            fields.overrides.iter().filter_map(|(key, value)| Some((self.get(*key).str()?.bytes(), self.get(*value))));
        let mut overrides: Vec<_> = named
            .filter_map(|(name, value)| {
                Some((host.engine_field(str::from_utf8(name).ok()?)?, str::from_utf8(name).ok()?, value))
            })
            .collect();
        overrides.sort_unstable_by_key(|(field, ..)| *field);
        let entity = Identity { handle, kind: host.world.borrow().kind_of(handle) };
        for (field, name, value) in overrides {
            let (given, author) = (Named { lua, name, value }, author_of(name).unwrap_or(GAME));
            if matches!(field, Field::Lifetime | Field::Update) {
                host.keep_override(table, given, author);
            } else if let Err(problem) = host.set_override(table, entity, field, given, author) {
                let is_lost_file = is_edited && FILE_FIELDS.contains(&name) && value.str().is_some();
                let unset = Named { value: Value::NIL, ..given };
                if may_be_own(given) && !is_lost_file && host.apply_override(entity, field, unset, author).is_ok() {
                    host.keep_override(table, given, author);
                    continue;
                }
                let kinds = host.kinds.borrow();
                let message =
                    format!("an entity of {} lost its own {name}: {}", kinds.get(entity.kind).name, problem.message);
                host.warn(host.placed(Problem::new(message), kinds.get(entity.kind).author.place));
            }
        }
    }

    fn resume_updates(&self, state: &State) {
        let (lua, host, name) = (self.lua, self.host, self.lua.str("update"));
        for record in &state.world.entities {
            let (handle, by_kind) =
                (self.handles[&record.id], host.kinds.borrow().get(record.kind).resolved.update.is_some());
            let table = if by_kind {
                Some(self.entity(record.id, record.kind, 2))
            } else {
                host.entities.existing(lua, handle)
            };
            let Some(table) = table else { continue };
            if by_kind {
                host.mirror(lua, table, handle);
            }
            let update = host.absent_field(lua, table, Identity { handle, kind: record.kind }, name).function();
            host.updates.set(lua, handle, update.map(|update| (table, update)));
        }
    }
}

impl Base {
    /// Merges a snapshot into what was loaded. What cannot be carried over becomes a warning.
    pub fn restore(&self, lua: &Lua, host: &Host, snapshot: &Snapshot) -> Checked<()> {
        let mut state = snapshot.state()?;
        if snapshot.blueprint.digests != self.blueprint.digests {
            let warnings;
            (state, warnings) = rebase(&snapshot.blueprint, state, &self.blueprint);
            warnings.into_iter().for_each(|warning| host.warn(warning));
        }
        if !std::rc::Rc::ptr_eq(&snapshot.blueprint, &self.blueprint) && !state.is_sound(&self.blueprint) {
            return Err(damaged());
        }
        let (world, handles) = World::restore(host.world.take().into_kinds(), &state.world);
        *host.world.borrow_mut() = world;
        let made_strings = state.made.strings.iter().map(|bytes| lua.str(bytes).into());
        let mut values = Values {
            lua,
            host,
            view: View::of(&self.blueprint, &state),
            strings: self.strings.table(lua).items().chain(made_strings).collect(),
            objects: self.objects.table(lua).items().collect(),
            builtins: builtins(lua, host).into_iter().collect(),
            handles: &handles,
            remains: RefCell::default(),
        };
        let mut shells = vec![Value::NIL; state.made.objects.len()];
        for place in state.births.iter().map(|place| *place as usize).chain(0..shells.len()) {
            if shells[place].is_nil() {
                shells[place] = values.shell(&state.made.objects[place])?;
            }
        }
        values.objects.extend(&shells);
        let tables: Vec<Table> =
            state.entities.iter().map(|it| values.entity(it.id, it.kind, it.own.len() + 2)).collect();
        shells.iter().zip(&state.made.objects).for_each(|(shell, object)| values.fill(*shell, object));
        state.changed.iter().for_each(|(id, object)| values.fill(values.objects[*id as usize], object));
        for globals in host.program.ids().map(|package| host.globals_of(lua, package)) {
            if globals.hashed().any(|(name, _)| !lua.globals().get(name).is_nil()) {
                globals.trust_builtins(false);
            }
        }
        let is_edited = snapshot.blueprint.versions != self.blueprint.versions;
        for (fields, table) in state.entities.iter().zip(tables) {
            let Some(&handle) = handles.get(&fields.id) else {
                values.fill_table(table, &fields.own);
                continue;
            };
            for (key, value) in fields.own.iter().filter(|(key, _)| !is_mirrored(values.get(*key))) {
                table.set(lua, values.get(*key), values.get(*value));
            }
            if !fields.overrides.is_empty() {
                values.apply_overrides(fields, handle, is_edited);
            }
        }
        host.world.borrow_mut().restore_relations(&state.world, &handles);
        values.resume_updates(&state);
        let mut timers = Timers::new(state.last_timer);
        for (id, Timer { due, every, entity, action }) in &state.timers {
            let task = Task::new(
                lua,
                host,
                values.get(action.callee),
                action.arguments.iter().map(|argument| values.get(*argument)),
            );
            let handle = entity.map(|id| handles.get(&id).copied().ok_or_else(damaged)).transpose()?;
            // A removal looks for timers only where there is a table.
            if let Some(handle) = handle {
                host.entity(lua, handle);
            }
            timers.restore(
                *id,
                Timer {
                    due: *due,
                    every: *every,
                    entity: *entity,
                    action: Task { entity: handle, owner: action.owner, ..task },
                },
            );
        }
        for (event, package, function) in &state.handlers {
            let function = host.anchors.add(lua, values.get(*function));
            host.events.borrow_mut().add(event, Handler { function, package: *package, from_play: true });
        }
        (*host.timers.borrow_mut(), *host.play.borrow_mut()) = (timers, state.play.clone());
        host.publish_time(lua);
        Ok(())
    }
}
