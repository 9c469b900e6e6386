//! Turns a delta back into Lua objects, in a VM that has just loaded.
//!
//! Every object is made empty first and filled afterwards, so that cycles need no care.

use glam::Vec3;
use reprise_luau::{Lua, Slot, Table, Typed, Value};
use reprise_packages::Problem;
use reprise_sim::EntityId;
use reprise_snapshot::{Delta, Object, Val, View};
use rustc_hash::FxHashMap;

use super::baseline::{Baseline, builtins};
use crate::context::Context;
use crate::modules::Modules;
use crate::values::Checked;

pub(crate) fn damaged() -> Problem {
    Problem::new("the saved state is damaged")
}

/// The Lua value for each number of a snapshot.
pub(crate) struct Restore<'a, 'l> {
    lua: &'l Lua,
    context: &'a Context,
    baseline: &'a Baseline,
    pub view: View<'a>,
    strings: Vec<Value<'l>>,
    objects: Vec<Slot<'l>>,
    builtins: FxHashMap<String, Value<'l>>,
    entity: &'a dyn Fn(EntityId) -> Table<'l>,
}

impl<'a, 'l> Restore<'a, 'l> {
    /// Makes the objects of a valid delta, and brings those of the load up to date. `entity` gives an entity's table.
    pub fn new(
        lua: &'l Lua,
        context: &'a Context,
        modules: &Modules,
        (baseline, delta): (&'a Baseline, &'a Delta),
        entity: &'a dyn Fn(EntityId) -> Table<'l>,
    ) -> Checked<Self> {
        let made_strings = delta.made.strings.iter().map(|bytes| lua.str(bytes).into());
        let mut restore = Self {
            lua,
            context,
            baseline,
            view: View { blueprint: &baseline.blueprint, delta },
            strings: baseline.strings.table(lua).items().chain(made_strings).collect(),
            objects: baseline.objects.iter(lua).collect(),
            builtins: builtins(lua, context).into_iter().collect(),
            entity,
        };
        // In their order of birth, so that loops meet them as keys in the same order as before. Cells follow.
        let mut made = vec![None; delta.made.objects.len()];
        for place in delta.births.iter().map(|place| *place as usize).chain(0..made.len()) {
            if made[place].is_none() {
                made[place] = Some(restore.make_empty(modules, &delta.made.objects[place])?);
            }
        }
        let first_made = restore.objects.len();
        restore.objects.extend(made.into_iter().flatten());
        for (empty, object) in restore.objects[first_made..].iter().zip(&delta.made.objects) {
            restore.fill(*empty, object);
        }
        for (id, object) in &delta.changed {
            restore.fill(restore.objects[*id as usize], object);
        }
        Ok(restore)
    }

    pub fn value(&self, value: Val) -> Value<'l> {
        match value {
            Val::Nil => Value::NIL,
            Val::Bool(flag) => flag.into(),
            Val::Whole(number) => f64::from(number).into(),
            Val::Number(bits) => f64::from_bits(bits).into(),
            Val::Vector(bits) => Vec3::from(bits.map(f32::from_bits)).into(),
            Val::Text(id) => self.strings[id as usize],
            Val::Object(id) => self.objects[id as usize].value(),
            Val::Entity(id) => (self.entity)(EntityId(id)).into(),
            Val::Builtin(name) => {
                let found = str::from_utf8(self.view.string(name)).ok().and_then(|name| self.builtins.get(name));
                found.copied().unwrap_or_else(|| self.context.internal(self.lua, "nothing"))
            }
        }
    }

    fn slot(&self, value: Val) -> Slot<'l> {
        value.object().map_or_else(|| Slot::Value(self.value(value)), |id| self.objects[id as usize])
    }

    fn make_empty(&self, modules: &Modules, object: &Object) -> Checked<Slot<'l>> {
        let lua = self.lua;
        Ok(Slot::Value(match object {
            Object::Cell(_) => return Ok(Slot::Cell(lua.cell())),
            Object::Table { entries, .. } => {
                let listed = (1..).zip(entries).take_while(|(place, (key, _))| *key == Val::Whole(*place)).count();
                lua.table(listed, entries.len() - listed).into()
            }
            Object::Closure { literal: (file, literal), .. } => {
                let source = &self.baseline.sources[*file as usize];
                let globals = modules.globals_of(lua, source.package);
                source.script.closure(lua, *literal as usize, globals).ok_or_else(damaged)?.into()
            }
            Object::Buffer(bytes) => lua.buffer(bytes.len()).into(),
            Object::Finished { is_wrapped: false } => lua.finished_thread(),
            Object::Finished { is_wrapped: true } => {
                lua.copy_native(self.context.internal(lua, "spent_function").function().ok_or_else(damaged)?).into()
            }
        }))
    }

    fn fill(&self, target: Slot<'l>, object: &Object) {
        let lua = self.lua;
        match (target, target.value().typed(), object) {
            (Slot::Cell(cell), _, Object::Cell(value)) => cell.set(lua, self.value(*value)),
            (_, Typed::Table(table), Object::Table { entries, metatable, frozen }) => {
                table.clear(lua);
                for (key, value) in entries {
                    table.set(lua, self.value(*key), self.value(*value));
                }
                table.set_metatable(lua, self.value(*metatable).table());
                table.set_frozen(lua, *frozen);
            }
            (_, Typed::Function(closure), Object::Closure { literal: (file, _), slots }) => {
                let script = &self.baseline.sources[*file as usize].script;
                script.set_slots(lua, closure, slots.iter().map(|slot| self.slot(*slot)));
            }
            (_, Typed::Buffer(buffer), Object::Buffer(bytes)) => buffer.fill(bytes),
            _ => {}
        }
    }
}
