//! Which object of the old load is which of the new: through what holds it, and in a list, by what it holds.
//!
//! Both loads are walked in step, from the roots and from each matched local. When two objects are paired, what they
//! hold under the same key or variable is *proposed* as a pair in turn. An object can be reached in several ways, and
//! after an edit those may disagree, so proposals wait in a queue and the strongest claim is granted first. A pair is
//! never undone, and each object has at most one: two states can then never be folded into one.

use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::blueprint::Blueprint;
use crate::candidates::{Candidates, NEW, OLD, any_number, equally_many, one_each};
use crate::graph::{Entries, Object, ObjectId, Site, Val};
use crate::matching::Matching;
use crate::view::View;

/// How many objects deep contents are compared.
const DEPTH: usize = 3;
/// Two tables are compared by this many of their entries.
const SAMPLE: usize = 64;
/// To know whether an object has another rival takes only a few.
const MAX_RIVALS: usize = 8;

/// What an object holds, in short.
#[derive(Clone, Copy)]
struct Contents {
    /// In the new code's terms, so that it is equal for objects of either load that look alike.
    hash: u64,
    /// Roughly how many values.
    weight: u32,
}

/// One load, with what is needed to compare its objects with the other's.
struct Side<'a> {
    view: View<'a>,
    /// By object.
    contents: Vec<Contents>,
    /// For each object, those of the other side that have been proposed for it.
    rivals: FxHashMap<ObjectId, Vec<ObjectId>>,
}

impl<'a> Side<'a> {
    /// Each round hashes an object with the last round's hashes of what it holds. That sees one level deeper each
    /// time, and needs no care for cycles.
    fn new(blueprint: &'a Blueprint, in_new_terms: impl Fn(Site) -> Option<Site>) -> Self {
        let objects = &blueprint.graph.objects;
        let contents = vec![Contents { hash: 0, weight: 1 }; objects.len()];
        let mut side = Self { view: View::loaded(blueprint), contents, rivals: FxHashMap::default() };
        for _ in 0..DEPTH {
            side.contents = objects.iter().map(|object| side.summarise(object, &in_new_terms)).collect();
        }
        side
    }

    fn summarise(&self, object: &Object, in_new_terms: impl Fn(Site) -> Option<Site>) -> Contents {
        let leaf = |hash| Contents { hash, weight: 1 };
        match object {
            Object::Closure { literal, .. } => leaf(FxBuildHasher.hash_one(in_new_terms(*literal).ok_or(*literal))),
            Object::Buffer(bytes) => leaf(FxBuildHasher.hash_one(bytes)),
            _ => object.values().fold(leaf(0), |so_far, value| Contents {
                hash: FxBuildHasher.hash_one((so_far.hash, self.digest(value))),
                weight: so_far.weight.saturating_add(value.object().map_or(1, |id| self.contents[id as usize].weight)),
            }),
        }
    }

    /// Equal for values of either load that look alike.
    fn digest(&self, value: Val) -> u64 {
        match value {
            Val::Object(id) => self.contents[id as usize].hash,
            Val::Text(id) | Val::Builtin(id) => FxBuildHasher.hash_one(self.view.string(id)),
            other => FxBuildHasher.hash_one(other),
        }
    }

    fn entries(&self, id: ObjectId) -> &'a [(Val, Val)] {
        self.view.object(id).entries().map_or(&[], Vec::as_slice)
    }

    /// The table in a variable's cell.
    fn table_in(&self, slot: Val) -> Option<ObjectId> {
        let Object::Cell(held) = self.view.object(slot.object()?) else { return None };
        self.view.entries(*held).and(held.object())
    }

    /// The digest of a row's `id`, or else of its `name`.
    fn label(&self, row: ObjectId) -> Option<u64> {
        let field = |wanted: &str| {
            let is_wanted = |key: Val| self.view.text(key).is_some_and(|key| key.eq_ignore_ascii_case(wanted));
            self.entries(row).iter().find(|(key, _)| is_wanted(*key))
        };
        field("id").or_else(|| field("name")).map(|(_, value)| self.digest(*value))
    }

    fn note_rival(&mut self, own: ObjectId, other: ObjectId) {
        let rivals = self.rivals.entry(own).or_default();
        if rivals.len() < MAX_RIVALS && !rivals.contains(&other) {
            rivals.push(other);
        }
    }

    fn rivals(&self, own: ObjectId) -> &[ObjectId] {
        self.rivals.get(&own).map_or(&[], Vec::as_slice)
    }
}

/// What loading made of each variable or of each literal, where it made exactly one. Only then does a match in the
/// source say which object is which.
#[derive(Default)]
pub(crate) struct Singletons(FxHashMap<Site, Option<Val>>);

impl Singletons {
    /// Those of the variables, and those of the literals.
    fn of(blueprint: &Blueprint) -> [Self; 2] {
        let (mut variables, mut literals) = (Self::default(), Self::default());
        for (id, object) in (0..).zip(&blueprint.graph.objects) {
            if let Object::Closure { literal, slots } = object {
                literals.note(*literal, Val::Object(id));
                for (variable, slot) in blueprint.captured(*literal).zip(slots) {
                    variables.note(variable, *slot);
                }
            }
        }
        [variables, literals]
    }

    fn note(&mut self, site: Site, value: Val) {
        let known = self.0.entry(site).or_insert(Some(value));
        if *known != Some(value) {
            *known = None;
        }
    }

    pub fn get(&self, site: Site) -> Option<Val> {
        *self.0.get(&site)?
    }

    /// Each of these with the one of the `new` load that its site is matched to.
    fn matched(&self, matches: &FxHashMap<Site, Site>, new: &Self) -> Vec<(Val, Val)> {
        self.0.iter().filter_map(|(site, value)| value.zip(new.get(*matches.get(site)?))).collect()
    }
}

/// How good a reason there is to pair two objects, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// Each of the two has a rival, as when an alias has been pointed elsewhere.
    Contested,
    SamePlace,
    SamePlaceAndContents,
    /// They are the same row of a list, or the tables that the same local makes.
    Certain,
}

/// Of equal claims the larger object goes first, so that a list pairs its rows before a local that happens to point at
/// one of them does.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Proposal {
    claim: Claim,
    weight: u32,
    old: ObjectId,
    new: ObjectId,
}

/// An old entry whose key is an object, and which can be looked up in the new table only once that is paired.
struct Waiting {
    key: ObjectId,
    value: Val,
    new_table: ObjectId,
}

/// From the old load to the new.
pub(crate) struct Pairing<'a> {
    pub matching: Matching,
    sides: [Side<'a>; 2],
    /// By old object.
    pub objects: Vec<Option<ObjectId>>,
    /// By new object.
    taken: Vec<bool>,
    /// For a function that is gone, what loading put in its place.
    pub successors: FxHashMap<ObjectId, Val>,
    pub new_variables: Singletons,
    pub new_strings: FxHashMap<&'a [u8], u32>,
    proposals: BinaryHeap<Proposal>,
    waiting: Vec<Waiting>,
}

impl<'a> Pairing<'a> {
    pub fn new(old: &'a Blueprint, new: &'a Blueprint) -> Self {
        let matching = Matching::new(old, new);
        let [old_variables, old_literals] = Singletons::of(old);
        let [new_variables, new_literals] = Singletons::of(new);
        let mut seeds = old_variables.matched(&matching.variables, &new_variables);
        seeds.extend(old_literals.matched(&matching.literals, &new_literals));
        let mut pairing = Self {
            sides: [Side::new(old, |literal| matching.literals.get(&literal).copied()), Side::new(new, Some)],
            matching,
            objects: vec![None; old.graph.objects.len()],
            taken: vec![false; new.graph.objects.len()],
            successors: FxHashMap::default(),
            new_variables,
            new_strings: new.graph.strings.iter().map(Vec::as_slice).zip(0..).collect(),
            proposals: BinaryHeap::new(),
            waiting: Vec::new(),
        };
        pairing.pair(0, 0);
        pairing.propose_renamed_modules();
        pairing.propose_own_tables(&old_variables);
        for (old, new) in seeds {
            pairing.propose(old, new);
        }
        pairing.grant_proposals();
        pairing.pair_renamed_kinds();
        pairing
    }

    /// An old value in the new load, if it is there.
    pub fn counterpart(&self, value: Val) -> Option<Val> {
        let string = |id| self.new_strings.get(self.sides[OLD].view.string(id)).copied();
        match value {
            Val::Object(id) => self.objects[id as usize].map(Val::Object),
            Val::Text(id) => string(id).map(Val::Text),
            Val::Builtin(id) => string(id).map(Val::Builtin),
            other => Some(other),
        }
    }

    /// The roots hold a module under its file's name, so those of a renamed file do not meet there.
    fn propose_renamed_modules(&mut self) {
        let [old, new] = [OLD, NEW].map(|side| self.sides[side].view);
        for (a, b) in self.matching.files.clone() {
            let (was, now) = (&old.blueprint.files[a as usize].0, &new.blueprint.files[b as usize].0);
            if was != now {
                let module = |view: View, name: &str| view.field(Val::Object(0), &format!("module {name}"));
                self.propose(module(old, was), module(new, now));
            }
        }
    }

    /// A table that a local's own declaration makes is that local's, whatever else has come to point at it.
    fn propose_own_tables(&mut self, old_variables: &Singletons) {
        let [old, new] = &self.sides;
        for (&a, &b) in &self.matching.variables {
            if old.view.blueprint.variable(a).makes_table
                && new.view.blueprint.variable(b).makes_table
                && let Some(old) = old_variables.get(a).and_then(|slot| old.table_in(slot))
                && let Some(new) = self.new_variables.get(b).and_then(|slot| new.table_in(slot))
            {
                self.proposals.push(Proposal { claim: Claim::Certain, weight: u32::MAX, old, new });
            }
        }
    }

    /// Puts two values in the queue, if they are objects that could be each other.
    fn propose(&mut self, old_value: Val, new_value: Val) {
        let (Val::Object(old), Val::Object(new)) = (old_value, new_value) else { return };
        let is_same_sort = match (self.sides[OLD].view.object(old), self.sides[NEW].view.object(new)) {
            (Object::Cell(_), Object::Cell(_)) => true,
            // A variable that is assigned on one side only is in a cell on that side only.
            (Object::Cell(held), _) => return self.propose(*held, new_value),
            (_, Object::Cell(held)) => return self.propose(old_value, *held),
            (Object::Closure { literal, .. }, Object::Closure { literal: other, .. }) => {
                self.successors.entry(old).or_insert(new_value);
                self.matching.literals.get(literal) == Some(other)
            }
            (before, after) => std::mem::discriminant(before) == std::mem::discriminant(after),
        };
        if !is_same_sort || self.objects[old as usize].is_some() || self.taken[new as usize] {
            return;
        }
        let (before, after) = (self.sides[OLD].contents[old as usize], self.sides[NEW].contents[new as usize]);
        let claim = if before.hash == after.hash { Claim::SamePlaceAndContents } else { Claim::SamePlace };
        self.proposals.push(Proposal { claim, weight: before.weight, old, new });
        self.sides[OLD].note_rival(old, new);
        self.sides[NEW].note_rival(new, old);
    }

    /// Whether both objects could still be paired with another. Such a pair is most likely an alias's, which would
    /// take two objects from their true partners, so it goes to the back of the queue.
    fn is_contested(&self, Proposal { old, new, .. }: &Proposal) -> bool {
        self.sides[OLD].rivals(*old).iter().any(|other| other != new && !self.taken[*other as usize])
            && self.sides[NEW].rivals(*new).iter().any(|other| other != old && self.objects[*other as usize].is_none())
    }

    /// Ends, since a proposal goes back in the queue at most once, and only a new pair makes more.
    fn grant_proposals(&mut self) {
        while !self.proposals.is_empty() {
            while let Some(proposal) = self.proposals.pop() {
                let is_by_place = matches!(proposal.claim, Claim::SamePlace | Claim::SamePlaceAndContents);
                if is_by_place && self.is_contested(&proposal) {
                    self.proposals.push(Proposal { claim: Claim::Contested, ..proposal });
                } else {
                    self.pair(proposal.old, proposal.new);
                }
            }
            self.propose_waiting();
        }
    }

    fn propose_waiting(&mut self) {
        let mut tables = FxHashMap::<ObjectId, FxHashMap<Val, Val>>::default();
        for entry in std::mem::take(&mut self.waiting) {
            let Some(key) = self.objects[entry.key as usize] else {
                self.waiting.push(entry);
                continue;
            };
            let by_key = || self.sides[NEW].entries(entry.new_table).iter().copied().collect();
            let other = tables.entry(entry.new_table).or_insert_with(by_key).get(&Val::Object(key)).copied();
            self.propose(entry.value, other.unwrap_or_default());
        }
    }

    /// Pairs two objects unless either has a partner by now, and proposes what they hold.
    fn pair(&mut self, old: ObjectId, new: ObjectId) {
        if self.objects[old as usize].is_some() || self.taken[new as usize] {
            return;
        }
        self.objects[old as usize] = Some(new);
        self.taken[new as usize] = true;
        let [before, after] = [OLD, NEW].map(|side| self.sides[side].view);
        match (before.object(old), after.object(new)) {
            (Object::Cell(a), Object::Cell(b)) => self.propose(*a, *b),
            (Object::Closure { literal, slots }, Object::Closure { literal: other, slots: others }) => {
                for (variable, slot) in before.blueprint.captured(*literal).zip(slots) {
                    let matched = self.matching.variables.get(&variable).copied();
                    if let Some(place) = after.blueprint.captured(*other).position(|it| Some(it) == matched) {
                        self.propose(*slot, others[place]);
                    }
                }
            }
            (Object::Table { entries, metatable, .. }, Object::Table { entries: others, metatable: other, .. }) => {
                self.propose(*metatable, *other);
                self.pair_entries(entries, others, new);
            }
            _ => {}
        }
    }

    /// A key names its value, but a place in a list does not: one insertion moves every row after it.
    fn pair_entries(&mut self, old: &Entries, new: &Entries, new_table: ObjectId) {
        if old.iter().all(|(_, value)| value.object().is_none()) {
            return;
        }
        let by_key: FxHashMap<Val, Val> = new.iter().copied().collect();
        let is_list = old.iter().any(|(key, _)| *key == Val::Whole(1)) && by_key.contains_key(&Val::Whole(1));
        for &(key, value) in old {
            if value.object().is_none() || (is_list && key.is_position()) {
                continue;
            }
            if let Val::Object(key) = key {
                self.waiting.push(Waiting { key, value, new_table });
            } else if let Some(other) = self.counterpart(key).and_then(|key| by_key.get(&key)) {
                self.propose(value, *other);
            }
        }
        if is_list {
            let rows = |entries: &Entries| {
                let listed = entries.iter().enumerate().filter(|(_, (key, _))| key.is_position());
                listed.filter_map(|(place, (_, row))| Some((place, row.object()?))).collect()
            };
            self.pair_rows(Candidates { old: rows(old), new: rows(new) });
        }
    }

    /// From 0 to 1: the share of their entries that two tables have alike.
    fn likeness(&self, a: ObjectId, b: ObjectId) -> f32 {
        let [before, after] = &self.sides;
        let (old, new) = (before.entries(a), after.entries(b));
        let is_shared = |(key, value): &&(Val, Val)| {
            let is_alike = |(other_key, other_value): &(Val, Val)| {
                before.digest(*key) == after.digest(*other_key) && before.digest(*value) == after.digest(*other_value)
            };
            new.iter().take(SAMPLE).any(is_alike)
        };
        old.iter().take(SAMPLE).filter(is_shared).count() as f32 / old.len().max(new.len()).clamp(1, SAMPLE) as f32
    }

    /// Each row comes with its place.
    fn pair_rows(&mut self, mut rows: Candidates<(usize, ObjectId)>) {
        let (sides, is_as_long) = (&self.sides, rows.old.len() == rows.new.len());
        let contents = |row: ObjectId, side: usize| sides[side].contents[row as usize].hash;
        // Unchanged and in place, so that equal rows keep their own; then unchanged but moved.
        let mut pairs = rows.by_key(|(place, row), side| is_as_long.then(|| (place, contents(row, side))), one_each);
        pairs.extend(rows.by_key(|(_, row), side| Some(contents(row, side)), any_number));
        // Edited, under the same id or name.
        pairs.extend(rows.by_key(|(_, row), side| sides[side].label(row), equally_many));
        // Edited while others came or went, so that only likeness can tell.
        if rows.old.len() != rows.new.len() {
            let are_strangers = |a, b| sides[OLD].label(a).zip(sides[NEW].label(b)).is_some_and(|(a, b)| a != b);
            let likeness = |(_, a), (_, b)| if are_strangers(a, b) { 0.0 } else { self.likeness(a, b) };
            pairs.extend(rows.by_score(0.5, likeness));
        }
        // As many are left on each side, so each was edited in its place.
        pairs.extend(rows.by_key(|_, _| Some(()), equally_many));
        for ((_, old), (_, new)) in pairs {
            let is_table = |side: usize, id| self.sides[side].view.object(id).entries().is_some();
            if is_table(OLD, old) && is_table(NEW, new) {
                self.proposals.push(Proposal { claim: Claim::Certain, weight: 0, old, new });
            } else {
                self.propose(Val::Object(old), Val::Object(new));
            }
        }
    }

    /// A kind that is gone has been renamed if a new kind of its package is mostly like it.
    fn pair_renamed_kinds(&mut self) {
        let [old, new] = [OLD, NEW].map(|side| {
            let view = self.sides[side].view;
            let packages = view.blueprint.kinds.iter().map(|name| name.split(':').next());
            let kinds = packages.zip(view.kind_tables());
            kinds.filter_map(|(package, table)| Some((package, table.object()?))).collect::<Vec<_>>()
        });
        let mut left = Candidates {
            old: old.into_iter().filter(|(_, table)| self.objects[*table as usize].is_none()).collect(),
            new: new.into_iter().filter(|(_, table)| !self.taken[*table as usize]).collect(),
        };
        let pairs = left.by_score(0.6, |(a, old), (b, new)| if a == b { self.likeness(old, new) } else { 0.0 });
        for ((_, old), (_, new)) in pairs {
            self.propose(Val::Object(old), Val::Object(new));
        }
        self.grant_proposals();
    }
}
