//! Which object of the old load is which of the new: through what holds it, and in a list, by what it holds.
//!
//! Both loads are walked in step, from the roots and from each matched local. When two objects are paired, what they
//! hold under the same key or variable is *proposed* as a pair in turn. An object can be reached in several ways, and
//! after an edit those may disagree, so proposals wait in a queue and the strongest claim is granted first. A pair is
//! never undone, and each object has at most one: two states can then never be folded into one.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::blueprint::Blueprint;
use crate::candidates::{Candidates, NEW, OLD};
use crate::graph::{Entries, Object, ObjectId, Site, Val};
use crate::guesses::resting_on;
use crate::matching::Matching;
use crate::rows::{RowPair, pair_rows};
use crate::side::{Side, hash};
use crate::view::View;

/// Two kinds are compared by this many of their entries.
const SAMPLE: usize = 64;
/// To know whether an object has another rival takes only a few.
const MAX_RIVALS: usize = 8;

/// For each object of one load, those of the other that have been proposed for it.
#[derive(Default)]
struct Rivals(FxHashMap<ObjectId, Vec<ObjectId>>);

impl Rivals {
    fn note(&mut self, own: ObjectId, other: ObjectId) {
        let rivals = self.0.entry(own).or_default();
        if rivals.len() < MAX_RIVALS && !rivals.contains(&other) {
            rivals.push(other);
        }
    }

    fn of(&self, own: ObjectId) -> &[ObjectId] {
        self.0.get(&own).map_or(&[], Vec::as_slice)
    }
}

/// The table in a variable's cell.
fn table_in(view: View, slot: Val) -> Option<ObjectId> {
    let held = view.through_cell(slot);
    held.object().filter(|_| view.is_cell(slot) && view.entries(held).is_some())
}

/// The objects in a table's list, unless it has none. Numbers with gaps between them are keys like any others.
fn rows_of(entries: &Entries) -> Option<Vec<ObjectId>> {
    let listed = || entries.iter().filter(|(key, _)| key.is_position());
    let count = listed().count();
    let is_list = count > 0 && listed().all(|(key, _)| matches!(key, Val::Whole(place) if *place as usize <= count));
    is_list.then(|| listed().filter_map(|(_, row)| row.object()).collect())
}

/// How a row of the old load has fared in the lists that hold it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum RowFate {
    Deleted,
    Guessed,
    Sure,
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
    rivals: [Rivals; 2],
    /// By an object that is a key and has no partner yet: each value under it, with the new table to look that up in.
    waiting: FxHashMap<ObjectId, Vec<(Val, ObjectId)>>,
    /// The entries of those tables.
    new_entries: FxHashMap<(ObjectId, Val), Val>,
    rows: FxHashMap<ObjectId, RowFate>,
    /// By the old cell of each local that was taken as renamed: that local, and the new one.
    pub renamed_locals: FxHashMap<ObjectId, [Site; 2]>,
    /// For each old object whose partner rests on a guess, the row or the cell that the guess is about.
    pub guesses: FxHashMap<ObjectId, ObjectId>,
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
            rivals: Default::default(),
            waiting: FxHashMap::default(),
            new_entries: FxHashMap::default(),
            rows: FxHashMap::default(),
            renamed_locals: FxHashMap::default(),
            guesses: FxHashMap::default(),
        };
        pairing.pair(0, 0);
        pairing.propose_renamed_modules();
        pairing.propose_own_tables(&old_variables);
        for (old, new) in seeds {
            pairing.propose(old, new);
        }
        pairing.grant_proposals();
        pairing.pair_renamed_kinds();
        pairing.note_renamed_locals(&old_variables);
        let mut guessed = pairing.guessed_rows();
        guessed.extend(pairing.renamed_locals.keys());
        pairing.guesses = resting_on(old, &guessed);
        pairing
    }

    fn note_renamed_locals(&mut self, old_variables: &Singletons) {
        let [old, new] = [OLD, NEW].map(|side| self.sides[side].view);
        for (&a, &b) in &self.matching.variables {
            let is_renamed = old.blueprint.variable(a).name != new.blueprint.variable(b).name;
            let Some(slot) = old_variables.get(a).filter(|_| is_renamed) else { continue };
            let held = old.through_cell(slot);
            if let Some(function) = held.object().filter(|_| old.is_function(held)) {
                // Its text says whether a function has been renamed, and that one is used alike says nothing.
                self.successors.remove(&function);
            } else if let Some(cell) = slot.object().filter(|_| old.is_cell(slot)) {
                self.renamed_locals.insert(cell, [a, b]);
            }
        }
    }

    /// A row that has left its list may still be paired through an alias, which now points at some other row.
    fn guessed_rows(&self) -> FxHashSet<ObjectId> {
        let contents = |side: usize, id: ObjectId| self.sides[side].contents[id as usize].hash;
        let is_guess = |old: ObjectId, fate| match (fate, self.objects[old as usize]) {
            (RowFate::Guessed, Some(_)) => true,
            (RowFate::Deleted, Some(new)) => contents(OLD, old) != contents(NEW, new),
            _ => false,
        };
        self.rows.iter().filter(|(old, fate)| is_guess(**old, **fate)).map(|(old, _)| *old).collect()
    }

    fn note_fate(&mut self, row: ObjectId, fate: RowFate) {
        if self.rows.get(&row).is_none_or(|known| *known < fate) {
            self.rows.insert(row, fate);
        }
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
                && let Some(old) = old_variables.get(a).and_then(|slot| table_in(old.view, slot))
                && let Some(new) = self.new_variables.get(b).and_then(|slot| table_in(new.view, slot))
            {
                self.proposals.push(Proposal { claim: Claim::Certain, weight: u32::MAX, old, new });
                self.rows.insert(old, RowFate::Sure);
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
                self.matching.successor(*literal) == Some(*other)
            }
            (before, after) => std::mem::discriminant(before) == std::mem::discriminant(after),
        };
        if !is_same_sort || self.objects[old as usize].is_some() || self.taken[new as usize] {
            return;
        }
        let (before, after) = (self.sides[OLD].contents[old as usize], self.sides[NEW].contents[new as usize]);
        let claim = if before.hash == after.hash { Claim::SamePlaceAndContents } else { Claim::SamePlace };
        self.proposals.push(Proposal { claim, weight: before.weight, old, new });
        self.rivals[OLD].note(old, new);
        self.rivals[NEW].note(new, old);
    }

    /// Whether both objects could still be paired with another. Such a pair is most likely an alias's, which would
    /// take two objects from their true partners, so it goes to the back of the queue.
    fn is_contested(&self, Proposal { old, new, .. }: &Proposal) -> bool {
        self.rivals[OLD].of(*old).iter().any(|other| other != new && !self.taken[*other as usize])
            && self.rivals[NEW].of(*new).iter().any(|other| other != old && self.objects[*other as usize].is_none())
    }

    /// Whether the old one is a row, and the two have different ids.
    fn are_strangers(&self, Proposal { old, new, .. }: &Proposal) -> bool {
        let ids = || self.sides[OLD].field(*old, "id").zip(self.sides[NEW].field(*new, "id"));
        self.rows.contains_key(old) && ids().is_some_and(|(old, new)| old != new)
    }

    /// Ends, since a proposal goes back in the queue at most once, and only a new pair makes more.
    fn grant_proposals(&mut self) {
        while let Some(proposal) = self.proposals.pop() {
            let is_by_place = matches!(proposal.claim, Claim::SamePlace | Claim::SamePlaceAndContents);
            if is_by_place && self.is_contested(&proposal) {
                self.proposals.push(Proposal { claim: Claim::Contested, ..proposal });
            } else if proposal.claim == Claim::Certain || !self.are_strangers(&proposal) {
                self.pair(proposal.old, proposal.new);
            }
        }
    }

    /// Pairs two objects unless either has a partner by now, and proposes what they hold.
    fn pair(&mut self, old: ObjectId, new: ObjectId) {
        if self.objects[old as usize].is_some() || self.taken[new as usize] {
            return;
        }
        self.objects[old as usize] = Some(new);
        self.taken[new as usize] = true;
        for (value, table) in self.waiting.remove(&old).unwrap_or_default() {
            self.propose(value, self.new_entries.get(&(table, Val::Object(new))).copied().unwrap_or_default());
        }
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
        let lists = rows_of(old).zip(rows_of(new));
        let by_object = new.iter().filter(|(key, _)| key.object().is_some());
        self.new_entries.extend(by_object.map(|(key, value)| ((new_table, *key), *value)));
        for &(key, value) in old {
            if value.object().is_none() || (lists.is_some() && key.is_position()) {
                continue;
            }
            match (self.counterpart(key), key) {
                (Some(key), _) => self.propose(value, by_key.get(&key).copied().unwrap_or_default()),
                (None, Val::Object(key)) => self.waiting.entry(key).or_default().push((value, new_table)),
                (None, _) => {}
            }
        }
        if let Some((old, new)) = lists {
            self.propose_rows(&old, &new);
        }
    }

    fn propose_rows(&mut self, old_rows: &[ObjectId], new_rows: &[ObjectId]) {
        for row in old_rows {
            self.note_fate(*row, RowFate::Deleted);
        }
        for RowPair { old, new, is_sure } in pair_rows(&self.sides, [old_rows, new_rows]) {
            self.note_fate(old, if is_sure { RowFate::Sure } else { RowFate::Guessed });
            let is_table = |side: usize, id| self.sides[side].view.object(id).entries().is_some();
            if is_table(OLD, old) && is_table(NEW, new) {
                self.proposals.push(Proposal { claim: Claim::Certain, weight: 0, old, new });
            } else {
                self.propose(Val::Object(old), Val::Object(new));
            }
        }
    }

    /// A hash of each of the first entries of a table.
    fn sample(&self, id: ObjectId, side: usize) -> Vec<u64> {
        let side = &self.sides[side];
        side.entries(id)
            .iter()
            .take(SAMPLE)
            .map(|(key, value)| hash((side.digest(*key), side.digest(*value))))
            .collect()
    }

    /// From 0 to 1: the share of their entries that two tables have alike.
    fn likeness(&self, old: ObjectId, new: ObjectId) -> f32 {
        let (old, new) = (self.sample(old, OLD), self.sample(new, NEW));
        old.iter().filter(|entry| new.contains(entry)).count() as f32 / old.len().max(new.len()).max(1) as f32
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
        let marks = |(_, table), side| self.sample(table, side);
        let pairs = left.by_score(0.6, marks, |(a, old), (b, new)| if a == b { self.likeness(old, new) } else { 0.0 });
        for ((_, old), (_, new)) in pairs {
            self.propose(Val::Object(old), Val::Object(new));
        }
        self.grant_proposals();
    }
}
