//! The walk that turns Lua objects into a graph: once after loading, and for each snapshot.
//!
//! It goes breadth first and takes each table's keys in their one order. So equal states get equal numbers, wherever
//! their objects lie in memory, and a hash of the graph is a hash of the state.

use reprise_luau::{Lua, Slot, Table, Typed, Value};
use reprise_packages::Problem;
use reprise_sim::Handle;
use reprise_snapshot::{Delta, Graph, Object, ObjectId, Paths, Val};
use rustc_hash::FxHashMap;

use super::baseline::Numbers;
use crate::coroutines::{Unfinished, is_finished};
use crate::modules::Modules;
use crate::values::{identify, sort_entries};

/// A walk that is under way.
pub(crate) struct Capture<'a, 'l> {
    lua: &'l Lua,
    known: &'a Numbers,
    is_alive: &'a dyn Fn(Handle) -> bool,
    /// What this walk has numbered.
    pub(super) by_address: FxHashMap<usize, Val>,
    pub(super) strings: Vec<Value<'l>>,
    /// In the order met; `graph.objects` catches up with it.
    pub(super) objects: Vec<Slot<'l>>,
    pub(super) graph: Graph,
    pub(super) changed: Vec<(ObjectId, Object)>,
    /// The tables of removed entities that have been met.
    removed_entities: Vec<Table<'l>>,
    scratch: Vec<(Value<'l>, Value<'l>)>,
    /// The first thing met that no snapshot can hold.
    pub(super) unsavable: Option<Unsavable<'l>>,
}

/// An object that no snapshot can hold.
pub(crate) struct Unsavable<'l> {
    id: ObjectId,
    value: Value<'l>,
}

impl Unsavable<'_> {
    /// Says what holds it, and where it was made if that is known.
    pub fn explain(&self, modules: &Modules, paths: &Paths, unfinished: &[Unfinished]) -> Problem {
        let code = self.value.function().and_then(|function| function.code());
        let (what, help) = if code.is_some_and(|code| modules.file_of(code.tag).is_some()) {
            ("a function that is in none of the game's files", None)
        } else {
            let help = "finish it within the tick; for steps that take time, use @std/sequence";
            ("a coroutine or an iterator", Some(help.to_string()))
        };
        let message = |path: &str| format!("{path} keeps {what} past its tick, where it cannot be saved or rewound");
        let problem = paths.problem(self.id, message).help(help);
        match unfinished.iter().find(|it| Some(it.address) == self.value.address()) {
            Some(coroutine) => modules.placed(problem.in_file("", ""), coroutine.made_at),
            None => problem,
        }
    }
}

impl<'a, 'l> Capture<'a, 'l> {
    pub(super) fn new(lua: &'l Lua, known: &'a Numbers, is_alive: &'a dyn Fn(Handle) -> bool) -> Self {
        Self {
            lua,
            known,
            is_alive,
            by_address: FxHashMap::default(),
            strings: Vec::new(),
            objects: Vec::new(),
            graph: Graph::default(),
            changed: Vec::new(),
            removed_entities: Vec::new(),
            scratch: Vec::new(),
            unsavable: None,
        }
    }

    /// Tables lie all over memory, so a walk would mostly wait for them. `coming` gives the one that many places ahead.
    #[inline]
    pub fn look_ahead(coming: impl Fn(usize) -> Option<Table<'l>>) {
        if let Some(table) = coming(12) {
            table.prefetch();
        }
        if let Some(table) = coming(6) {
            table.prefetch_entries();
        }
    }

    /// A value as plain data. An object gets its number now, and is described later.
    #[inline]
    pub fn value(&mut self, value: Value<'l>) -> Val {
        match value.typed() {
            Typed::Nil | Typed::Secret => Val::Nil,
            Typed::Bool(flag) => Val::Bool(flag),
            Typed::Number(number) => Val::number(number),
            Typed::Vector(vector) => Val::vector(vector),
            _ => match identify(value).filter(|entity| (self.is_alive)(entity.handle)) {
                Some(entity) => Val::Entity(entity.handle.id.0),
                None => self.reference(Slot::Value(value)),
            },
        }
    }

    #[inline]
    fn reference(&mut self, target: Slot<'l>) -> Val {
        let address = target.address().unwrap_or_default();
        if let Some(known) = self.known.by_address.get(&address).or_else(|| self.by_address.get(&address)) {
            return *known;
        }
        let number = self.number(target, address);
        self.by_address.insert(address, number);
        number
    }

    fn number(&mut self, target: Slot<'l>, address: usize) -> Val {
        let value = target.value();
        if let Some(text) = value.str() {
            self.strings.push(value);
            self.graph.strings.push(text.bytes().into());
            return Val::Text(self.known.strings + self.strings.len() as u32 - 1);
        }
        if let Some((entity, table)) = identify(value).zip(value.table()) {
            self.removed_entities.push(table);
            return Val::Entity(entity.handle.id.0);
        }
        if let Some(name) = self.known.builtins.get(&address)
            && let Val::Text(name) = self.value(self.lua.str(name).into())
        {
            return Val::Builtin(name);
        }
        self.objects.push(target);
        Val::Object(self.known.objects + self.objects.len() as u32 - 1)
    }

    /// Some entries of a table, in order, less the engine's own.
    pub fn entries<List: FromIterator<(Val, Val)>>(
        &mut self,
        entries: impl Iterator<Item = (Value<'l>, Value<'l>)>,
    ) -> List {
        let mut sorted = std::mem::take(&mut self.scratch);
        for entry in entries.filter(|(key, _)| key.is_public()) {
            sorted.push(entry);
        }
        if sorted.len() > 1 {
            sort_entries(self.lua, &mut sorted);
        }
        let entries = sorted.drain(..).map(|(key, value)| (self.value(key), self.value(value))).collect();
        self.scratch = sorted;
        entries
    }

    /// `None` for what no snapshot can hold.
    pub(super) fn describe(&mut self, object: Slot<'l>) -> Option<Object> {
        let object = match object {
            Slot::Cell(cell) => return Some(Object::Cell(self.value(cell.get()))),
            Slot::Value(value) => value,
        };
        Some(match object.typed() {
            Typed::Table(table) => Object::Table {
                entries: self.entries(table.entries()),
                metatable: self.value(table.metatable().into()),
                frozen: table.is_frozen(),
            },
            _ if is_finished(object) => Object::Finished { is_wrapped: object.function().is_some() },
            Typed::Function(function) => {
                let code = function.code()?;
                let literal = (*self.known.files.get(&code.tag)?, code.literal() as u32);
                let slots = function.slots().map(|slot| match slot {
                    Slot::Value(value) => self.value(value),
                    Slot::Cell(_) => self.reference(slot),
                });
                Object::Closure { literal, slots: slots.collect() }
            }
            Typed::Buffer(buffer) => Object::Buffer(buffer.to_vec()),
            _ => return None,
        })
    }

    /// Describes everything met, and everything that that holds.
    pub(super) fn describe_all(&mut self) {
        while let Some(&next) = self.objects.get(self.graph.objects.len()) {
            let place = self.graph.objects.len();
            Self::look_ahead(|ahead| self.objects.get(place + ahead)?.value().table());
            let described = self.describe(next);
            if described.is_none() && self.unsavable.is_none() {
                self.unsavable = Some(Unsavable { id: self.known.objects + place as u32, value: next.value() });
            }
            self.graph.objects.push(described.unwrap_or(Object::Buffer(Vec::new())));
        }
    }

    /// The table of another removed entity that something holds. Its fields may lead to more.
    pub fn next_removed_entity(&mut self) -> Option<Table<'l>> {
        self.describe_all();
        self.removed_entities.pop()
    }

    /// Ends the walk. If it has met something that cannot be saved, the delta is good only for naming that.
    pub fn finish(mut self) -> (Delta, Option<Unsavable<'l>>) {
        self.describe_all();
        let is_visible = |place: &u32| matches!(self.objects[*place as usize], Slot::Value(_));
        let mut births: Vec<u32> = (0..self.objects.len() as u32).filter(is_visible).collect();
        births.sort_by_cached_key(|place| self.lua.birth(self.objects[*place as usize].value()));
        (Delta { made: self.graph, births, changed: self.changed }, self.unsavable)
    }
}
