//! A VM's own side of its blueprint: which Lua object has which number, and how loading left it.

use std::hash::BuildHasher;
use std::rc::Rc;

use reprise_luau::{Lua, Pinned, PinnedSlots, Slot, Table, Typed, Value};
use reprise_snapshot::{Blueprint, ObjectId, Paths, Val, View};
use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64;

use super::capture::Capture;
use crate::context::Context;
use crate::coroutines::Unfinished;
use crate::modules::{Modules, Source};
use crate::values::Checked;

/// What loading made.
pub(crate) struct Baseline {
    pub blueprint: Rc<Blueprint>,
    /// A list of the blueprint's strings, and one of its objects. They also keep those alive, and so their addresses.
    pub(super) strings: Pinned,
    pub(super) objects: PinnedSlots,
    /// The blueprint's files.
    pub(super) sources: Vec<Rc<Source>>,
    pub(super) numbers: Numbers,
    /// Each object that can change, with a hash of how loading left it.
    fingerprints: Vec<(ObjectId, u64)>,
}

/// What a walk does not have to describe.
#[derive(Default)]
pub(super) struct Numbers {
    /// The strings and objects that have numbers, by address.
    pub by_address: FxHashMap<usize, Val>,
    pub strings: u32,
    pub objects: u32,
    /// The names of the engine's own functions and tables, by address.
    pub builtins: FxHashMap<usize, String>,
    /// The place among the blueprint's files of each function's tag.
    pub files: FxHashMap<usize, u32>,
}

/// The engine's functions and tables, each under the names by which saves know it.
pub(super) fn builtins<'l>(lua: &'l Lua, context: &Context) -> Vec<(String, Value<'l>)> {
    let mut all = vec![("globals".to_string(), lua.globals().into())];
    for (prefix, holder) in [("", lua.globals()), ("engine.", context.internals(lua))] {
        for (name, value) in holder.named() {
            all.push((format!("{prefix}{}", name.text()), value));
            for (member, value) in value.table().map(Table::named).unwrap_or_default() {
                if value.function().is_some() {
                    all.push((format!("{prefix}{}.{}", name.text(), member.text()), value));
                }
            }
        }
    }
    all.retain(|(_, value)| value.address().is_some() && value.str().is_none());
    all
}

fn hash_of<const COUNT: usize>(values: [Value; COUNT]) -> u64 {
    let words = values.map(Value::identity).map(|(tag, bits, extra)| [bits, u64::from(extra) << 32 | tag as u64]);
    xxh3_64(bytemuck::cast_slice(&words))
}

/// Changes whenever the object does. It holds addresses, and so must never become state.
fn fingerprint(object: Slot) -> u64 {
    let value = match object {
        Slot::Cell(cell) => return hash_of([cell.get()]),
        Slot::Value(value) => value,
    };
    match value.typed() {
        Typed::Table(table) => {
            let shell = FxBuildHasher.hash_one((table.metatable().map(Table::address), table.is_frozen()));
            // A sum, since the order of the entries may change when they do not.
            table.entries().fold(shell, |sum, (key, value)| sum.wrapping_add(hash_of([key, value])))
        }
        Typed::Buffer(buffer) => xxh3_64(&buffer.to_vec()),
        _ => 0,
    }
}

fn can_change(object: Slot) -> bool {
    object.value().function().is_none() && !object.value().table().is_some_and(Table::is_frozen)
}

impl Baseline {
    /// Numbers all that the roots reach. `unfinished` says where coroutines came from, in case one is among that.
    pub fn new(
        lua: &Lua,
        context: &Context,
        modules: &Modules,
        kinds: Vec<String>,
        unfinished: &[Unfinished],
    ) -> Checked<Self> {
        let (sources, versions) = modules.capture()?;
        let files = sources.iter().map(|source| source.tag).zip(0..).collect();
        let mut numbers = Numbers { files, ..Numbers::default() };
        for (name, value) in builtins(lua, context) {
            // Of two names for one function, the first counts.
            numbers.builtins.entry(value.address().unwrap_or_default()).or_insert(name);
        }

        let mut walk = Capture::new(lua, &numbers, &|_| false);
        walk.value(context.roots(lua).into());
        walk.describe_all();
        let Capture { by_address, strings, objects, graph, unsavable, .. } = walk;
        let outlines = sources.iter().map(|source| (source.name.to_string(), source.script.outline().clone()));
        let blueprint = Rc::new(Blueprint::new(versions, outlines.collect(), kinds, graph));
        if let Some(unsavable) = unsavable {
            return Err(unsavable.explain(modules, &Paths::new(View::loaded(&blueprint), []), unfinished));
        }

        numbers.by_address = by_address;
        (numbers.strings, numbers.objects) = (strings.len() as u32, objects.len() as u32);
        let changeable = (0..).zip(&objects).filter(|(_, object)| can_change(**object));
        Ok(Self {
            fingerprints: changeable.map(|(id, object)| (id, fingerprint(*object))).collect(),
            strings: Pinned::new(lua, lua.list(strings.into_iter())),
            objects: PinnedSlots::new(lua, &objects),
            blueprint,
            sources,
            numbers,
        })
    }

    /// Begins a capture with the numbered objects that play has changed. A fingerprint finds those without a sort of
    /// each table's keys.
    pub fn capture<'a, 'l>(
        &'a self,
        lua: &'l Lua,
        is_alive: &'a dyn Fn(reprise_sim::Handle) -> bool,
    ) -> Capture<'a, 'l> {
        let mut capture = Capture::new(lua, &self.numbers, is_alive);
        for &(id, loaded) in &self.fingerprints {
            let object = self.objects.get(lua, id as usize);
            if fingerprint(object) != loaded
                && let Some(now) = capture.describe(object)
                && now != self.blueprint.graph.objects[id as usize]
            {
                capture.changed.push((id, now));
            }
        }
        capture
    }
}
