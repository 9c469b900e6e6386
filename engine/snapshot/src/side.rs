//! One load, with short forms of its objects by which they are compared with the other load's.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::blueprint::Blueprint;
use crate::graph::{Object, ObjectId, Site, Val};
use crate::view::View;

/// How many objects deep contents are compared. A row's closure's variable's cell is four.
const DEPTH: usize = 5;
/// An object's traits come from this many values, the nearest first.
const MAX_TRAITS: usize = 64;

/// What an object holds, in short.
#[derive(Clone, Copy)]
pub(crate) struct Contents {
    /// In the new code's terms, so that it is equal for objects of either load that look alike.
    pub hash: u64,
    /// Roughly how many values.
    pub weight: u32,
}

/// A plain value that an object holds: in a field, in a variable that it has captured, or further in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Trait {
    /// A hash of the way to it. In a table of rows, that is its column.
    pub column: u64,
    pub value: u64,
    pub is_text: bool,
}

pub(crate) struct Side<'a> {
    pub view: View<'a>,
    /// By object.
    pub contents: Vec<Contents>,
    /// For each closure, a hash of its literal in the new code's terms.
    literals: FxHashMap<ObjectId, u64>,
}

pub(crate) fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl<'a> Side<'a> {
    /// Each round hashes an object with the last round's hashes of what it holds. That sees one level deeper each
    /// time, and needs no care for cycles.
    pub fn new(blueprint: &'a Blueprint, in_new_terms: impl Fn(Site) -> Option<Site>) -> Self {
        let objects = &blueprint.graph.objects;
        let literal_of = |(id, object): (ObjectId, &Object)| match object {
            Object::Closure { literal, .. } => Some((id, hash(in_new_terms(*literal).ok_or(*literal)))),
            _ => None,
        };
        let mut side = Self {
            view: View::loaded(blueprint),
            contents: vec![Contents { hash: 0, weight: 1 }; objects.len()],
            literals: (0..).zip(objects).filter_map(literal_of).collect(),
        };
        for _ in 0..DEPTH {
            side.contents = (0..).zip(objects).map(|(id, object)| side.summarise(id, object)).collect();
        }
        side
    }

    fn summarise(&self, id: ObjectId, object: &Object) -> Contents {
        let leaf = |hash| Contents { hash, weight: 1 };
        match object {
            // A sum, since an edit may change the order of the slots.
            Object::Closure { .. } => {
                let own = self.own_variables(id).map(|(name, value)| hash((name, self.digest(value))));
                leaf(own.fold(self.literals[&id], u64::wrapping_add))
            }
            Object::Buffer(bytes) => leaf(hash(bytes)),
            _ => object.values().fold(leaf(0), |so_far, value| Contents {
                hash: hash((so_far.hash, self.digest(value))),
                weight: so_far.weight.saturating_add(value.object().map_or(1, |id| self.contents[id as usize].weight)),
            }),
        }
    }

    /// What tells a closure from the others of its literal: the variables that it has captured from calls, by name.
    /// File-level locals are the same for all of them.
    fn own_variables(&self, id: ObjectId) -> impl Iterator<Item = (&'a str, Val)> + use<'a> {
        let view = self.view;
        let closure = match view.object(id) {
            Object::Closure { literal, slots } => Some(view.blueprint.captured(*literal).zip(slots)),
            _ => None,
        };
        let own = closure.into_iter().flatten().filter(move |(variable, _)| !view.blueprint.is_file_level(*variable));
        own.map(move |(variable, slot)| (view.blueprint.variable(variable).name.as_str(), view.through_cell(*slot)))
    }

    /// Equal for values of either load that look alike.
    pub fn digest(&self, value: Val) -> u64 {
        match value {
            Val::Object(id) => self.contents[id as usize].hash,
            Val::Text(id) | Val::Builtin(id) => hash(self.view.string(id)),
            other => hash(other),
        }
    }

    pub fn entries(&self, id: ObjectId) -> &'a [(Val, Val)] {
        self.view.object(id).entries().map_or(&[], Vec::as_slice)
    }

    /// A hash of its literal, if it is a closure.
    pub fn literal(&self, id: ObjectId) -> Option<u64> {
        self.literals.get(&id).copied()
    }

    /// The digest of a table's field, whose name may be in any letter case.
    pub fn field(&self, id: ObjectId, name: &str) -> Option<u64> {
        let is_wanted = |key: Val| self.view.text(key).is_some_and(|key| key.eq_ignore_ascii_case(name));
        self.entries(id).iter().find(|(key, _)| is_wanted(*key)).map(|(_, value)| self.digest(*value))
    }

    /// In order, and each once.
    pub fn traits(&self, id: ObjectId) -> Vec<Trait> {
        let (mut traits, mut pending) = (Vec::new(), VecDeque::from([(0, id)]));
        let mut room = MAX_TRAITS;
        while let Some((way, id)) = pending.pop_front() {
            let fields = self.entries(id).iter().map(|(key, value)| (hash((way, self.digest(*key))), *value));
            // The closures of one call share its variables, and so the way through each is left out.
            let variables = self.own_variables(id).map(|(name, value)| (hash(name), value));
            for (column, value) in fields.chain(variables).take(room) {
                room -= 1;
                match value {
                    Val::Object(inner) => pending.push_back((column, inner)),
                    _ => {
                        traits.push(Trait { column, value: self.digest(value), is_text: matches!(value, Val::Text(_)) })
                    }
                }
            }
        }
        traits.sort_unstable();
        traits.dedup();
        traits
    }
}
