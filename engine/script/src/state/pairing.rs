//! Which object of the old load is which of the new: through what holds it, and in a list, by what it holds.

use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Blueprint;
use super::graph::{Entries, Object, ObjectId, Site, Val, View};
use super::matching::{Candidates, Matching, any_number, equally_many, one_each};

/// How many objects deep contents are compared.
const DEPTH: usize = 3;

/// One load, with what is needed to compare its objects with the other's.
struct Side<'a> {
    view: View<'a>,
    /// For each object, a hash of its contents in the new code's terms, and roughly how much it holds.
    contents: Vec<(u64, u32)>,
}

impl<'a> Side<'a> {
    fn new(blueprint: &'a Blueprint, in_new_terms: impl Fn(Site) -> Option<Site>) -> Self {
        let objects = &blueprint.graph.objects;
        let mut side = Self { view: View::loaded(blueprint), contents: vec![(0, 1); objects.len()] };
        for _ in 0..DEPTH {
            let summary = |object: &Object| match object {
                Object::Closure { literal, .. } => (FxBuildHasher.hash_one(in_new_terms(*literal).ok_or(*literal)), 1),
                Object::Buffer(bytes) => (FxBuildHasher.hash_one(bytes), 1),
                _ => object.values().fold((0, 1), |(hash, weight): (u64, u32), value| {
                    let held = value.object().map_or(1, |id| side.contents[id as usize].1);
                    (FxBuildHasher.hash_one((hash, side.digest(value))), weight.saturating_add(held))
                }),
            };
            side.contents = objects.iter().map(summary).collect();
        }
        side
    }

    /// Equal for values of either load that look alike.
    fn digest(&self, value: Val) -> u64 {
        match value {
            Val::Object(id) => self.contents[id as usize].0,
            Val::Text(id) | Val::Builtin(id) => FxBuildHasher.hash_one(self.view.string(id)),
            other => FxBuildHasher.hash_one(other),
        }
    }

    fn entries(&self, id: ObjectId) -> &'a [(Val, Val)] {
        self.view.object(id).entries().map_or(&[], Vec::as_slice)
    }
}

/// What loading made of each variable and of each literal, where it made exactly one.
#[derive(Default)]
pub(super) struct Singletons {
    pub variables: FxHashMap<Site, Option<Val>>,
    literals: FxHashMap<Site, Option<Val>>,
}

impl Singletons {
    fn of(blueprint: &Blueprint) -> Self {
        let mut found = Self::default();
        let note = |all: &mut FxHashMap<Site, Option<Val>>, site, value| {
            _ = all.entry(site).or_insert(Some(value)).take_if(|known| *known != value)
        };
        for (id, object) in (0..).zip(&blueprint.graph.objects) {
            if let Object::Closure { literal, slots } = object {
                note(&mut found.literals, *literal, Val::Object(id));
                blueprint
                    .captured(*literal)
                    .zip(slots)
                    .for_each(|(variable, slot)| note(&mut found.variables, variable, *slot));
            }
        }
        found
    }
}

/// How good a reason there is to pair two objects, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// Each of the two has another suitor, as when an alias has been pointed elsewhere.
    Contested,
    SamePlace,
    SamePlaceAndContents,
    /// They are the same row of a list, or the tables that the same local makes.
    Certain,
}

/// From the old load to the new.
pub(super) struct Pairing<'a> {
    matching: &'a Matching,
    sides: [Side<'a>; 2],
    pub objects: Vec<Option<ObjectId>>,
    taken: Vec<bool>,
    /// For a function that is gone, what loading put in its place.
    pub successors: FxHashMap<ObjectId, Val>,
    pub new_singletons: Singletons,
    pub new_strings: FxHashMap<&'a [u8], u32>,
    /// An object may be proposed through each thing that holds it. Of equal claims the larger object goes first,
    /// so that a list pairs its rows before a local that happens to point at one of them does.
    proposals: BinaryHeap<(Claim, u32, ObjectId, ObjectId)>,
    /// For each object of each side, those of the other that have been proposed for it.
    suitors: [FxHashMap<ObjectId, Vec<ObjectId>>; 2],
    /// Entries under object keys, each with the new table, waiting for the key to be paired.
    waiting: Vec<(ObjectId, Val, ObjectId)>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a Blueprint, new: &'a Blueprint, matching: &'a Matching) -> Self {
        let mut pairing = Self {
            matching,
            sides: [Side::new(old, |literal| matching.literals.get(&literal).copied()), Side::new(new, Some)],
            objects: vec![None; old.graph.objects.len()],
            taken: vec![false; new.graph.objects.len()],
            successors: FxHashMap::default(),
            new_singletons: Singletons::of(new),
            new_strings: new.graph.strings.iter().map(Vec::as_slice).zip(0..).collect(),
            proposals: BinaryHeap::new(),
            suitors: Default::default(),
            waiting: Vec::new(),
        };
        pairing.pair(0, 0);
        for &(a, b) in matching.files.iter().filter(|(a, b)| old.files[*a as usize].0 != new.files[*b as usize].0) {
            let module =
                |side: usize, name: &str| pairing.sides[side].view.field(Val::Object(0), &format!("module {name}"));
            pairing.propose(module(0, &old.files[a as usize].0), module(1, &new.files[b as usize].0));
        }
        let only = Singletons::of(old);
        let variables = only.variables.iter().map(|(site, value)| {
            (value, matching.variables.get(site).and_then(|to| pairing.new_singletons.variables.get(to)))
        });
        let literals = only.literals.iter().map(|(site, value)| {
            (value, matching.literals.get(site).and_then(|to| pairing.new_singletons.literals.get(to)))
        });
        for (site, to) in
            matching.variables.iter().filter(|(a, b)| old.variable(**a).makes_table && new.variable(**b).makes_table)
        {
            let table = |side: usize, slot: Option<&Option<Val>>| {
                let view = pairing.sides[side].view;
                let Object::Cell(held) = view.object((*slot?)?.object()?) else { return None };
                view.entries(*held).and(held.object())
            };
            let both = table(0, only.variables.get(site)).zip(table(1, pairing.new_singletons.variables.get(to)));
            pairing.proposals.extend(both.map(|(a, b)| (Claim::Certain, u32::MAX, a, b)));
        }
        let seeds: Vec<(Val, Val)> = variables.chain(literals).filter_map(|(a, b)| a.zip(*b?)).collect();
        seeds.into_iter().for_each(|(a, b)| pairing.propose(a, b));
        pairing.settle();
        pairing.pair_renamed_kinds();
        pairing
    }

    /// An old value in the new load, if it is there.
    pub fn counterpart(&self, value: Val) -> Option<Val> {
        let string = |id| self.new_strings.get(self.sides[0].view.string(id)).copied();
        match value {
            Val::Object(id) => self.objects[id as usize].map(Val::Object),
            Val::Text(id) => string(id).map(Val::Text),
            Val::Builtin(id) => string(id).map(Val::Builtin),
            other => Some(other),
        }
    }

    fn propose(&mut self, old: Val, new: Val) {
        let [before, after] =
            [(0, old), (1, new)].map(|(side, value)| value.object().map(|id| self.sides[side].view.object(id)));
        let is_same_sort = match (before, after) {
            // A variable that is assigned on one side only is in a cell on that side only.
            (Some(Object::Cell(held)), Some(other)) if !matches!(other, Object::Cell(_)) => {
                return self.propose(*held, new);
            }
            (Some(other), Some(Object::Cell(held))) if !matches!(other, Object::Cell(_)) => {
                return self.propose(old, *held);
            }
            (Some(Object::Closure { literal, .. }), Some(Object::Closure { literal: other, .. })) => {
                self.successors.entry(old.object().unwrap_or_default()).or_insert(new);
                self.matching.literals.get(literal) == Some(other)
            }
            (Some(before), Some(after)) => std::mem::discriminant(before) == std::mem::discriminant(after),
            _ => false,
        };
        if let (true, Val::Object(a), Val::Object(b)) = (is_same_sort, old, new) {
            let ((before, weight), (after, _)) =
                (self.sides[0].contents[a as usize], self.sides[1].contents[b as usize]);
            if self.objects[a as usize].is_none() && !self.taken[b as usize] {
                self.proposals.push((
                    if before == after { Claim::SamePlaceAndContents } else { Claim::SamePlace },
                    weight,
                    a,
                    b,
                ));
                for (suitors, (own, other)) in self.suitors.iter_mut().zip([(a, b), (b, a)]) {
                    let suitors = suitors.entry(own).or_default();
                    suitors.extend((suitors.len() < 8 && !suitors.contains(&other)).then_some(other));
                }
            }
        }
    }

    fn settle(&mut self) {
        while !self.proposals.is_empty() {
            while let Some((claim, weight, old, new)) = self.proposals.pop() {
                let old_has_choice = self.suitors[0]
                    .get(&old)
                    .is_some_and(|all| all.iter().any(|it| *it != new && !self.taken[*it as usize]));
                let new_has_choice = self.suitors[1]
                    .get(&new)
                    .is_some_and(|all| all.iter().any(|it| *it != old && self.objects[*it as usize].is_none()));
                match claim {
                    Claim::SamePlace | Claim::SamePlaceAndContents if old_has_choice && new_has_choice => {
                        self.proposals.push((Claim::Contested, weight, old, new))
                    }
                    _ => self.pair(old, new),
                }
            }
            let mut tables = FxHashMap::<ObjectId, FxHashMap<Val, Val>>::default();
            for (key, value, table) in std::mem::take(&mut self.waiting) {
                let Some(key) = self.objects[key as usize] else {
                    self.waiting.push((key, value, table));
                    continue;
                };
                let entries =
                    tables.entry(table).or_insert_with(|| self.sides[1].entries(table).iter().copied().collect());
                let other = entries.get(&Val::Object(key)).copied().unwrap_or_default();
                self.propose(value, other);
            }
        }
    }

    fn pair(&mut self, old: ObjectId, new: ObjectId) {
        if self.objects[old as usize].is_some() || std::mem::replace(&mut self.taken[new as usize], true) {
            return;
        }
        self.objects[old as usize] = Some(new);
        let [before, after] = [&self.sides[0], &self.sides[1]].map(|side| side.view);
        match (before.object(old), after.object(new)) {
            (Object::Cell(a), Object::Cell(b)) => self.propose(*a, *b),
            (Object::Closure { literal, slots }, Object::Closure { literal: other, slots: others }) => {
                for (variable, slot) in before.blueprint.captured(*literal).zip(slots) {
                    let place = after
                        .blueprint
                        .captured(*other)
                        .position(|it| self.matching.variables.get(&variable) == Some(&it));
                    self.propose(*slot, place.map_or(Val::Nil, |place| others[place]));
                }
            }
            (Object::Table { entries, metatable, .. }, Object::Table { entries: others, metatable: other, .. }) => {
                self.propose(*metatable, *other);
                self.pair_entries(entries, others, new);
            }
            _ => {}
        }
    }

    fn pair_entries(&mut self, old: &Entries, new: &Entries, table: ObjectId) {
        if old.iter().all(|(_, value)| value.object().is_none()) {
            return;
        }
        let by_key: FxHashMap<Val, Val> = new.iter().copied().collect();
        let is_list = old.iter().any(|(key, _)| *key == Val::Whole(1)) && by_key.contains_key(&Val::Whole(1));
        for &(key, value) in
            old.iter().filter(|(key, value)| value.object().is_some() && !(is_list && key.is_position()))
        {
            match key {
                Val::Object(key) => self.waiting.push((key, value, table)),
                _ => self.propose(
                    value,
                    self.counterpart(key).and_then(|key| by_key.get(&key)).copied().unwrap_or_default(),
                ),
            }
        }
        if is_list {
            let rows = |entries: &Entries| {
                (0..)
                    .zip(entries)
                    .filter(|(_, (key, _))| key.is_position())
                    .filter_map(|(place, (_, row))| Some((place, row.object()?)))
                    .collect()
            };
            self.pair_rows(Candidates { old: rows(old), new: rows(new) });
        }
    }

    /// From 0 to 1: the share of their entries that two tables have alike.
    fn likeness(&self, a: ObjectId, b: ObjectId) -> f32 {
        let [before, after] = &self.sides;
        let (old, new) = (before.entries(a), after.entries(b));
        let is_shared = |(key, value): &&(Val, Val)| {
            new.iter()
                .take(64)
                .any(|(k, v)| before.digest(*key) == after.digest(*k) && before.digest(*value) == after.digest(*v))
        };
        old.iter().take(64).filter(is_shared).count() as f32 / old.len().max(new.len()).clamp(1, 64) as f32
    }

    fn pair_rows(&mut self, mut rows: Candidates<(usize, ObjectId)>) {
        let (sides, is_as_long) = (&self.sides, rows.old.len() == rows.new.len());
        let contents = |row: ObjectId, side: usize| sides[side].contents[row as usize].0;
        let mut pairs = rows.by_key(|(place, row), side| is_as_long.then(|| (place, contents(row, side))), one_each);
        pairs.extend(rows.by_key(|(_, row), side| Some(contents(row, side)), any_number));
        let label = |row: ObjectId, side: usize| {
            let field = |wanted: &str| {
                sides[side]
                    .entries(row)
                    .iter()
                    .find(|(key, _)| sides[side].view.text(*key).is_some_and(|key| key.eq_ignore_ascii_case(wanted)))
            };
            field("id").or_else(|| field("name")).map(|(_, value)| sides[side].digest(*value))
        };
        pairs.extend(rows.by_key(|(_, row), side| label(row, side), equally_many));
        if rows.old.len() != rows.new.len() {
            let are_strangers = |a, b| label(a, 0).zip(label(b, 1)).is_some_and(|(a, b)| a != b);
            pairs.extend(
                rows.by_score(0.5, |(_, a), (_, b)| if are_strangers(a, b) { 0.0 } else { self.likeness(a, b) }),
            );
        }
        pairs.extend(rows.by_key(|_, _| Some(()), equally_many));
        for ((_, old), (_, new)) in pairs {
            let is_table =
                [(0, old), (1, new)].iter().all(|(side, id)| self.sides[*side].view.object(*id).entries().is_some());
            if is_table {
                self.proposals.push((Claim::Certain, 0, old, new))
            } else {
                self.propose(Val::Object(old), Val::Object(new))
            }
        }
    }

    /// A kind that is gone has been renamed if a new kind of its package is mostly like it.
    fn pair_renamed_kinds(&mut self) {
        let [old, new] = [0, 1].map(|side| {
            let view = self.sides[side].view;
            let packages = view.blueprint.kinds.iter().map(|name| name.split(':').next());
            packages
                .zip(view.kind_tables())
                .filter_map(|(package, table)| Some((package, table.object()?)))
                .collect::<Vec<_>>()
        });
        let mut left = Candidates {
            old: old.into_iter().filter(|(_, table)| self.objects[*table as usize].is_none()).collect(),
            new: new.into_iter().filter(|(_, table)| !self.taken[*table as usize]).collect(),
        };
        let pairs = left.by_score(0.6, |(a, old), (b, new)| if a == b { self.likeness(old, new) } else { 0.0 });
        pairs.into_iter().for_each(|((_, old), (_, new))| self.propose(Val::Object(old), Val::Object(new)));
        self.settle();
    }
}
