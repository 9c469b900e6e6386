//! The walk that turns Lua objects into a graph: once after loading, and for each snapshot.

use std::hash::BuildHasher;
use std::rc::Rc;

use reprise_packages::Problem;
use reprise_sim::Timer;
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::draft::Spare;
use super::graph::{EntityFields, Entries, Graph, Object, ObjectId, Overrides, SavedTask, State, Val};
use super::paths::Paths;
use super::{Blueprint, Draft, Version};
use crate::api::base::is_spent;
use crate::arguments::Checked;
use crate::entity::{OVERRIDES, identify, is_mirrored};
use crate::failure::Place;
use crate::host::Host;
use crate::luau::{Lua, Pinned, Seen, Table, Value};
use crate::modules::Realm;
use crate::order::sort_entries;
use crate::program::STD;

/// A VM's own side of its blueprint.
pub(crate) struct Base {
    pub blueprint: Rc<Blueprint>,
    /// Lists of the blueprint's strings and objects, which also keep them alive.
    pub(super) strings: Pinned,
    pub(super) objects: Pinned,
    known: Known,
    /// Each object that can change, with a hash of how loading left it.
    fingerprints: Vec<(ObjectId, u64)>,
    spare: Spare,
}

#[derive(Default)]
struct Known {
    /// The strings and objects that have numbers, by address.
    numbered: FxHashMap<usize, Val>,
    counts: [u32; 2],
    /// The engine's own functions and tables, by address.
    builtins: FxHashMap<usize, String>,
    /// The place among the blueprint's files of each function's tag.
    files: FxHashMap<usize, u32>,
}

/// The engine's functions and tables, each under the name by which saves know it.
pub(super) fn builtins<'l>(lua: &'l Lua, host: &Host) -> Vec<(String, Value<'l>)> {
    let mut all = vec![("globals".to_string(), lua.globals().into())];
    for (prefix, holder) in [("", lua.globals()), ("engine.", host.known.internals.table(lua))] {
        for (name, value) in holder.named() {
            all.push((format!("{prefix}{}", name.text()), value));
            let members = value
                .table()
                .map(Table::named)
                .unwrap_or_default()
                .into_iter()
                .filter(|(_, member)| member.function().is_some());
            all.extend(members.map(|(member, value)| (format!("{prefix}{}.{}", name.text(), member.text()), value)));
        }
    }
    all.retain(|(_, value)| value.address().is_some() && value.str().is_none());
    all
}

/// Changes whenever the object does. It holds addresses, and so must never become state.
fn fingerprint(object: Value) -> u64 {
    match object.see() {
        Seen::Table(table) => {
            let shell = FxBuildHasher.hash_one((table.metatable().map(Table::address), table.is_frozen()));
            let entry = |key: Value, value: Value| {
                let ((key_tag, key_bits, key_extra), (tag, bits, extra)) = (key.identity(), value.identity());
                let words = [
                    key_bits,
                    bits,
                    u64::from(key_extra) << 32 | u64::from(extra),
                    (key_tag as u64) << 32 | tag as u64,
                ];
                xxh3_64(bytemuck::bytes_of(&words))
            };
            table.entries().fold(shell, |sum, (key, value)| sum.wrapping_add(entry(key, value)))
        }
        Seen::Cell(cell) => {
            let (tag, bits, extra) = cell.get().identity();
            xxh3_64(bytemuck::bytes_of(&[bits, u64::from(extra) << 32 | tag as u64]))
        }
        Seen::Buffer(buffer) => xxh3_64(&buffer.to_vec()),
        _ => 0,
    }
}

struct Walk<'a, 'l> {
    lua: &'l Lua,
    known: &'a Known,
    numbered: FxHashMap<usize, Val>,
    strings: Vec<Value<'l>>,
    /// In the order met; `graph.objects` catches up with it.
    objects: Vec<Value<'l>>,
    graph: Graph,
    /// Removed entities that have been met.
    remains: Vec<Table<'l>>,
    scratch: Vec<(Value<'l>, Value<'l>)>,
    is_alive: &'a dyn Fn(reprise_sim::Handle) -> bool,
    /// The first thing met that no snapshot can hold.
    unkeepable: Option<(ObjectId, Value<'l>)>,
}

impl<'a, 'l> Walk<'a, 'l> {
    fn new(lua: &'l Lua, known: &'a Known, is_alive: &'a dyn Fn(reprise_sim::Handle) -> bool) -> Self {
        let (numbered, strings, objects, graph, remains, scratch) = Default::default();
        Self { lua, known, numbered, strings, objects, graph, remains, scratch, is_alive, unkeepable: None }
    }

    #[inline]
    fn value(&mut self, value: Value<'l>) -> Val {
        match value.see() {
            Seen::Nil | Seen::Secret => Val::Nil,
            Seen::Bool(flag) => Val::Bool(flag),
            Seen::Number(number) => Val::number(number),
            Seen::Vector(vector) => Val::vector(vector),
            _ => {
                let (address, entity) = (value.address().unwrap_or_default(), identify(value));
                if let Some(entity) = entity.filter(|entity| (self.is_alive)(entity.handle)) {
                    return Val::Entity(entity.handle.id);
                }
                self.known.numbered.get(&address).or_else(|| self.numbered.get(&address)).copied().unwrap_or_else(
                    || {
                        let number = self.number(value, address);
                        self.numbered.insert(address, number);
                        number
                    },
                )
            }
        }
    }

    fn number(&mut self, value: Value<'l>, address: usize) -> Val {
        if let Some(text) = value.str() {
            self.strings.push(value);
            self.graph.strings.push(text.bytes().into());
            return Val::Text(self.known.counts[0] + self.strings.len() as u32 - 1);
        }
        if let Some((entity, table)) = identify(value).zip(value.table()) {
            self.remains.push(table);
            return Val::Entity(entity.handle.id);
        }
        if let Some(name) = self.known.builtins.get(&address)
            && let Val::Text(name) = self.value(self.lua.str(name).into())
        {
            return Val::Builtin(name);
        }
        self.objects.push(value);
        Val::Object(self.known.counts[1] + self.objects.len() as u32 - 1)
    }

    fn entries<List: FromIterator<(Val, Val)>>(
        &mut self,
        entries: impl Iterator<Item = (Value<'l>, Value<'l>)>,
    ) -> List {
        entries.filter(|(key, _)| key.is_public()).for_each(|entry| self.scratch.push(entry));
        if let [] | [_] = self.scratch[..] {
            return self.scratch.pop().map(|(key, value)| (self.value(key), self.value(value))).into_iter().collect();
        }
        let mut sorted = std::mem::take(&mut self.scratch);
        sort_entries(self.lua, &mut sorted);
        let entries = sorted.drain(..).map(|(key, value)| (self.value(key), self.value(value))).collect();
        self.scratch = sorted;
        entries
    }

    fn object(&mut self, object: Value<'l>) -> Option<Object> {
        Some(match object.see() {
            Seen::Table(table) => Object::Table {
                entries: self.entries(table.entries()),
                metatable: self.value(table.metatable().into()),
                frozen: table.is_frozen(),
            },
            _ if is_spent(object) => Object::Finished { is_wrapped: object.function().is_some() },
            Seen::Function(function) => {
                let code = function.code()?;
                let literal = (*self.known.files.get(&code.tag)?, code.literal() as u32);
                Object::Closure { literal, slots: function.slots().map(|slot| self.value(slot)).collect() }
            }
            Seen::Cell(cell) => Object::Cell(self.value(cell.get())),
            Seen::Buffer(buffer) => Object::Buffer(buffer.to_vec()),
            _ => return None,
        })
    }

    fn entity(&mut self, table: Table<'l>, alive: bool) -> Option<EntityFields> {
        let entity = identify(table.into())?;
        let own: Entries = self.entries(table.entries().filter(|(key, _)| !(alive && is_mirrored(*key))));
        let overrides: Overrides =
            table.get_secret(OVERRIDES).table().map(|overrides| self.entries(overrides.entries())).unwrap_or_default();
        (!alive || !own.is_empty() || !overrides.is_empty()).then_some(EntityFields {
            id: entity.handle.id,
            kind: entity.kind,
            own,
            overrides,
        })
    }

    /// The fields of each living entity that has any, by id, in an empty list.
    fn living_entities(&mut self, host: &Host, mut fields: Vec<EntityFields>) -> Vec<EntityFields> {
        let all = host.entities.all(self.lua, &host.world.borrow());
        let is_own = |(key, _): (Value, Value)| key == OVERRIDES || (key.is_public() && !is_mirrored(key));
        fields.reserve(all.len());
        for (place, (_, table)) in all.iter().enumerate() {
            let coming = |ahead: usize| Some(all.get(place + ahead)?.1);
            look_ahead(|ahead| coming(ahead + 12));
            if table.entries().any(is_own) {
                // Its neighbours are likely to hold what it holds.
                look_ahead(|ahead| coming(ahead)?.get_secret(OVERRIDES).table());
                let soon = coming(3).into_iter().flat_map(|table| [Some(table), table.get_secret(OVERRIDES).table()]);
                let held = soon.flatten().flat_map(|it| it.hashed().take(8));
                held.filter_map(|(_, value)| value.table()).for_each(Table::prefetch);
                fields.extend(self.entity(*table, true));
            }
        }
        fields
    }

    /// Describes everything met, and everything that that holds.
    fn finish(&mut self, entities: &mut Vec<EntityFields>) {
        loop {
            while let Some(&next) = self.objects.get(self.graph.objects.len()) {
                look_ahead(|ahead| self.objects.get(self.graph.objects.len() + ahead)?.table());
                let object = self.object(next).unwrap_or_else(|| {
                    self.unkeepable.get_or_insert((self.known.counts[1] + self.graph.objects.len() as u32, next));
                    Object::Buffer(Vec::new())
                });
                self.graph.objects.push(object);
            }
            let Some(table) = self.remains.pop() else { return };
            entities.extend(self.entity(table, false));
        }
    }
}

/// Tables lie all over memory, so a walk would mostly wait for them. `coming` gives the one that many places ahead.
#[inline]
fn look_ahead<'l>(coming: impl Fn(usize) -> Option<Table<'l>>) {
    coming(12).inspect(|table| table.prefetch());
    coming(6).inspect(|table| table.prefetch_entries());
}

fn refuse(host: &Host, paths: &Paths, (id, value): (ObjectId, Value), made: &[(usize, Place)]) -> Problem {
    let is_script =
        value.function().and_then(|function| function.code()).is_some_and(|code| host.file_of(code.tag).is_some());
    let what = if is_script { "a function that is in none of the game's files" } else { "a coroutine or an iterator" };
    let problem =
        paths.problem(id, |path| format!("{path} keeps {what} past its tick, where it cannot be saved or rewound"));
    let problem = problem.help(
        (!is_script).then(|| "finish it within the tick; for steps that take time, use @std/sequence".to_string()),
    );
    match made.iter().find(|(address, _)| Some(*address) == value.address()) {
        Some((_, place)) => host.placed(problem.in_file("", ""), *place),
        None => problem,
    }
}

impl Base {
    /// Numbers what loading has made.
    pub fn new(lua: &Lua, host: &Host) -> Checked<Self> {
        let (modules, mut known, mut std_hash) = (host.modules.borrow(), Known::default(), Xxh3::new());
        let mut sources: Vec<_> = modules.sources.iter().filter(|source| source.realm == Realm::Game).collect();
        sources.sort_unstable_by_key(|source| &source.name);
        known
            .files
            .extend((0..).zip(&sources).filter_map(|(place, source)| Some((modules.tag_of(&source.name)?, place))));
        known
            .builtins
            .extend(builtins(lua, host).into_iter().rev().filter_map(|(name, value)| Some((value.address()?, name))));
        for source in sources.iter().filter(|source| source.package == STD) {
            std_hash.update(&host.program.package(STD).file(&source.path)?.hash.to_le_bytes());
        }
        let versions = host.program.ids().map(|id| {
            let package = host.program.package(id);
            let hash = if id == STD { std_hash.digest() } else { package.hash };
            Version { id: package.id().into(), version: package.manifest.version.to_string(), hash }
        });
        let mut walk = Walk::new(lua, &known, &|_| false);
        walk.value(host.known.roots.get(lua));
        walk.finish(&mut Vec::new());
        let Walk { numbered, strings, objects, graph, unkeepable, .. } = walk;
        let files = sources.iter().map(|source| (source.name.to_string(), source.outline.clone())).collect();
        let kinds = host.kinds.borrow().all.iter().map(|kind| kind.name.to_string()).collect();
        let blueprint = Rc::new(Blueprint::new(versions.collect(), files, kinds, graph));
        let made = host.fleeting.borrow_mut().unfinished(lua, host);
        if let Some(unkeepable) = unkeepable {
            return Err(refuse(host, &Paths::new(&blueprint, &State::default()), unkeepable, &made));
        }
        let can_change = |object: Value| object.function().is_none() && !object.table().is_some_and(Table::is_frozen);
        let fingerprints =
            (0..).zip(&objects).filter(|(_, it)| can_change(**it)).map(|(id, it)| (id, fingerprint(*it))).collect();
        (known.numbered, known.counts) = (numbered, [strings.len() as u32, objects.len() as u32]);
        let [strings, objects] = [strings, objects].map(|list| Pinned::new(lua, lua.list(list.into_iter())));
        Ok(Self { blueprint, strings, objects, known, fingerprints, spare: Spare::default() })
    }

    /// Gets memory ready for a draft that is soon to be made.
    pub fn prepare(&self, host: &Host) {
        self.spare.grow(host.world.borrow().population());
    }

    /// Copies all state. `made` says where coroutines and iterators came from, in case one is in the way.
    pub fn capture(&self, lua: &Lua, host: &Host, made: &[(usize, Place)]) -> Checked<Draft> {
        let (records, fields) = self.spare.take();
        let world = host.world.borrow().record(records);
        let (living_world, timers, events) = (host.world.borrow(), host.timers.borrow(), host.events.borrow());
        let is_alive = |handle| living_world.alive(handle);
        let mut walk = Walk::new(lua, &self.known, &is_alive);
        let mut state =
            State { world, play: host.play.borrow().clone(), last_timer: timers.last(), ..State::default() };
        for &(id, loaded) in &self.fingerprints {
            let object = self.objects.table(lua).at(id as usize);
            if fingerprint(object) != loaded {
                state.changed.extend(
                    walk.object(object)
                        .filter(|now| *now != self.blueprint.graph.objects[id as usize])
                        .map(|now| (id, now)),
                );
            }
        }
        state.entities = walk.living_entities(host, fields);
        state.timers.extend(timers.iter().map(|(id, &Timer { due, every, entity, action })| {
            let callee = walk.value(host.anchors.get(lua, action.callee));
            let arguments = action.arguments(lua, host).map(|argument| walk.value(argument)).collect();
            (id, Timer { due, every, entity, action: SavedTask { callee, arguments, owner: action.owner } })
        }));
        let mut added: Vec<_> = events
            .handlers
            .iter()
            .flat_map(|(event, all)| all.iter().filter(|it| it.from_play).map(move |it| (event, it)))
            .collect();
        added.sort_by_key(|(event, _)| *event);
        state.handlers.extend(
            added
                .into_iter()
                .map(|(event, it)| (event.to_vec(), it.package, walk.value(host.anchors.get(lua, it.function)))),
        );
        walk.finish(&mut state.entities);
        state.entities.sort_by_key(|entity| entity.id);
        state.births = (0..)
            .zip(&walk.objects)
            .filter(|(_, it)| !matches!(it.see(), Seen::Cell(_)))
            .map(|(place, _)| place)
            .collect();
        state.births.sort_by_cached_key(|place| lua.birth(walk.objects[*place as usize]));
        state.made = walk.graph;
        match walk.unkeepable {
            Some(unkeepable) => {
                state.world.sort();
                Err(refuse(host, &Paths::new(&self.blueprint, &state), unkeepable, made))
            }
            None => Ok(Draft { state, seed: self.blueprint.digests[0], spare: self.spare.clone() }),
        }
    }
}
