//! A blueprint's objects with a delta laid over them, and the check that a delta from a file is safe to use.

use rustc_hash::FxHashMap;

use crate::blueprint::Blueprint;
use crate::graph::{Delta, Entries, Graph, Object, ObjectId, Val};

/// All the objects of a game at one moment.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// What loading made.
    pub blueprint: &'a Blueprint,
    /// What play has done since.
    pub delta: &'a Delta,
}

impl<'a> View<'a> {
    /// The objects as loading made them.
    pub fn loaded(blueprint: &'a Blueprint) -> Self {
        const EMPTY: Graph = Graph { strings: Vec::new(), objects: Vec::new() };
        static NOTHING: Delta = Delta { made: EMPTY, births: Vec::new(), changed: Vec::new() };
        Self { blueprint, delta: &NOTHING }
    }

    /// How many objects there are.
    pub fn object_count(self) -> usize {
        self.blueprint.graph.objects.len() + self.delta.made.objects.len()
    }

    /// An object as it is now.
    pub fn object(self, id: ObjectId) -> &'a Object {
        let (loaded, Delta { made, changed, .. }) = (&self.blueprint.graph.objects, self.delta);
        match changed.binary_search_by_key(&id, |(changed, _)| *changed) {
            Ok(place) => &changed[place].1,
            Err(_) => loaded.get(id as usize).unwrap_or_else(|| &made.objects[id as usize - loaded.len()]),
        }
    }

    /// The string of that number.
    pub fn string(self, id: u32) -> &'a [u8] {
        let loaded = &self.blueprint.graph.strings;
        loaded.get(id as usize).unwrap_or_else(|| &self.delta.made.strings[id as usize - loaded.len()])
    }

    /// The text of a value that is a string of UTF-8.
    pub fn text(self, value: Val) -> Option<&'a str> {
        if let Val::Text(id) = value { str::from_utf8(self.string(id)).ok() } else { None }
    }

    pub(crate) fn entries(self, value: Val) -> Option<&'a Entries> {
        self.object(value.object()?).entries()
    }

    pub(crate) fn field(self, table: Val, name: &str) -> Val {
        let found = self.entries(table).into_iter().flatten().find(|(key, _)| self.text(*key) == Some(name));
        found.map_or(Val::Nil, |(_, value)| *value)
    }

    pub(crate) fn is_cell(self, value: Val) -> bool {
        value.object().is_some_and(|id| matches!(self.object(id), Object::Cell(_)))
    }

    /// What a closure's slot stands for.
    pub(crate) fn through_cell(self, slot: Val) -> Val {
        if let Some(Object::Cell(held)) = slot.object().map(|id| self.object(id)) { *held } else { slot }
    }

    pub(crate) fn is_function(self, value: Val) -> bool {
        value.object().is_some_and(|id| matches!(self.object(id), Object::Closure { .. }))
    }

    /// The resolved table of each kind.
    pub(crate) fn kind_tables(self) -> Vec<Val> {
        let roots = self.entries(Val::Object(0)).into_iter().flatten();
        let by_name: FxHashMap<&str, Val> =
            roots.filter_map(|(key, value)| Some((self.text(*key)?.strip_prefix("kind ")?, *value))).collect();
        self.blueprint.kinds.iter().map(|name| by_name.get(name.as_str()).copied().unwrap_or_default()).collect()
    }

    fn exists(self, value: Val) -> bool {
        let strings = self.blueprint.graph.strings.len() + self.delta.made.strings.len();
        match value {
            Val::Text(id) | Val::Builtin(id) => (id as usize) < strings,
            Val::Object(id) => (id as usize) < self.object_count(),
            _ => true,
        }
    }

    /// Whether it refers to something that a script may hold.
    pub fn is_value(self, value: Val) -> bool {
        self.exists(value) && !self.is_cell(value)
    }

    fn is_valid_object(self, object: &Object) -> bool {
        let Object::Closure { literal: (file, literal), slots } = object else {
            return object.values().all(|value| self.is_value(value));
        };
        let Some((_, outline)) = self.blueprint.files.get(*file as usize) else { return false };
        let Some(literal) = outline.literals.get(*literal as usize) else { return false };
        let fits = |(slot, variable): (&Val, &u32)| {
            self.exists(*slot) && (self.is_cell(*slot) || !outline.variables[*variable as usize].assigned)
        };
        literal.slots.len() == slots.len() && slots.iter().zip(&literal.slots).all(fits)
    }

    /// Whether every number in it refers to something, and cells are where, and only where, the code expects them.
    /// What passes can be merged and put into a VM, whoever wrote the file.
    pub fn is_valid(self) -> bool {
        let (loaded, Delta { made, births, changed }) = (&self.blueprint.graph.objects, self.delta);
        let keeps_its_type = |(id, now): &(ObjectId, Object)| {
            !matches!(now, Object::Closure { .. })
                && loaded.get(*id as usize).map(std::mem::discriminant) == Some(std::mem::discriminant(now))
        };
        let mut all = loaded.iter().chain(&made.objects).chain(changed.iter().map(|(_, now)| now));
        self.blueprint.files.iter().all(|(_, outline)| outline.is_valid())
            && loaded.first().is_some_and(|roots| roots.entries().is_some())
            && changed.is_sorted_by(|a, b| a.0 < b.0)
            && changed.iter().all(keeps_its_type)
            && loaded.iter().flat_map(Object::values).all(|value| Self::loaded(self.blueprint).exists(value))
            && all.all(|object| self.is_valid_object(object))
            && births.iter().all(|place| (*place as usize) < made.objects.len())
    }
}
