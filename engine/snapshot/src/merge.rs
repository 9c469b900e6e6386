//! The three-way merge: rewrites a delta of the old load as one of the new.
//!
//! The old blueprint is the common ancestor. The edit leads from it to the new blueprint, and play to the delta. Where
//! only the edit changed something, the edit stands, and that takes no work: the new load has it already. So the merge
//! visits only what play has changed, and there play wins, with a warning if that hides an edit.
//!
//! Every value that play holds is *carried* over. An object with a counterpart becomes that. One with none is copied,
//! once, so that what shared it still does. Only what is reached is carried, so garbage stays behind.

use std::cell::OnceCell;
use std::collections::{BTreeSet, VecDeque};

use reprise_packages::Problem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blueprint::Blueprint;
use crate::fields::Renames;
use crate::graph::{Delta, Entries, Object, ObjectId, Site, Val, lookup};
use crate::pairing::Pairing;
use crate::paths::{Paths, in_file, suffix};
use crate::view::View;

const MAX_WARNINGS: usize = 200;

/// A merge that is under way. Whatever holds values outside the graph carries them over before [`Self::finish`].
pub struct Merge<'a> {
    /// The old load as it was made, and as play has left it.
    pub(crate) loaded: View<'a>,
    pub(crate) played: View<'a>,
    pub(crate) new: &'a Blueprint,
    pairing: Pairing<'a>,
    /// The old variable of each new one.
    origins: FxHashMap<Site, Site>,
    pub(crate) old_kind_tables: Vec<Val>,
    pub(crate) new_kind_tables: Vec<Val>,
    /// The new number of each old kind, and of each old package.
    pub(crate) kinds: Vec<Option<u16>>,
    packages: Vec<Option<u16>>,
    /// By new kind, those that have not been reported.
    pub(crate) renamed_fields: FxHashMap<usize, Renames<'a>>,
    /// The rows and the locals that were paired by a guess, and that play has changed or holds.
    guesses: BTreeSet<ObjectId>,
    /// The result.
    pub(crate) delta: Delta,
    strings: FxHashMap<&'a [u8], u32>,
    /// What has become of old objects that have no counterpart.
    carried: FxHashMap<ObjectId, Val>,
    /// Copies that have a number but no contents yet, each with its original. A list and no recursion fills them, so
    /// that neither a cycle nor a long chain matters.
    unfilled: Vec<(ObjectId, usize)>,
    met_entities: FxHashSet<u64>,
    unvisited_entities: VecDeque<u64>,
    paths: OnceCell<Paths>,
    warnings: Vec<Problem>,
}

/// Where a closure of the new code gets a variable.
enum Source {
    /// A file-level local, which all closures share, as the new load has it.
    Loaded(Val),
    /// What the old closure had in its slot.
    Captured(Val),
}

impl<'a> Merge<'a> {
    /// Merges the objects that play has changed. `played` must be valid.
    pub fn new(played: View<'a>, new: &'a Blueprint) -> Self {
        let old = played.blueprint;
        let pairing = Pairing::new(old, new);
        let (old_kind_tables, new_kind_tables) = (View::loaded(old).kind_tables(), View::loaded(new).kind_tables());
        let by_table: FxHashMap<Val, u16> = new_kind_tables.iter().copied().zip(0..).collect();
        let new_kind = |table: &Val| by_table.get(&pairing.counterpart(*table)?).copied();
        let new_package = |id: &str| new.versions.iter().position(|it| it.id == id).map(|place| place as u16);
        let mut merge = Self {
            loaded: View::loaded(old),
            played,
            new,
            origins: pairing.matching.variables.iter().map(|(old, new)| (*new, *old)).collect(),
            kinds: old_kind_tables.iter().map(new_kind).collect(),
            packages: old.versions.iter().map(|version| new_package(&version.id)).collect(),
            pairing,
            old_kind_tables,
            new_kind_tables,
            renamed_fields: FxHashMap::default(),
            guesses: BTreeSet::new(),
            delta: Delta::default(),
            strings: FxHashMap::default(),
            carried: FxHashMap::default(),
            unfilled: Vec::new(),
            met_entities: FxHashSet::default(),
            unvisited_entities: VecDeque::new(),
            paths: OnceCell::new(),
            warnings: Vec::new(),
        };
        merge.renamed_fields = merge.find_renamed_fields();
        for (id, object) in &played.delta.changed {
            merge.merge_object(*id, object);
        }
        merge.delta.changed.sort_unstable_by_key(|(id, _)| *id);
        merge
    }

    /// The delta of the new load, and what could not be carried over.
    pub fn finish(mut self) -> (Delta, Vec<Problem>) {
        self.fill_carried();
        self.report_lost_changes();
        self.report_orphans();
        self.report_guesses();
        // Copies keep their order of birth. One of an object that the old load made is older than any of play's.
        let first_old = self.loaded.object_count() as ObjectId;
        let first_new = self.new.graph.objects.len() as ObjectId;
        let age: FxHashMap<ObjectId, usize> =
            self.played.delta.births.iter().map(|place| first_old + place).zip(1..).collect();
        let birth = |(old, new): (&ObjectId, &Val)| Some((age.get(old), *old, new.object()?.checked_sub(first_new)?));
        let mut births: Vec<_> = self.carried.iter().filter_map(birth).collect();
        births.sort_unstable();
        self.delta.births = births.into_iter().map(|(.., place)| place).collect();
        (self.delta, self.warnings)
    }

    /// The load that it is from, and the one that it is to.
    pub fn blueprints(&self) -> [&'a Blueprint; 2] {
        [self.loaded.blueprint, self.new]
    }

    /// The new number of a kind, unless it is gone.
    pub fn kind(&self, old: usize) -> Option<u16> {
        *self.kinds.get(old)?
    }

    /// The new place of a package in the load order, unless it is off.
    pub fn package(&self, old: u16) -> Option<u16> {
        self.packages[usize::from(old)]
    }

    pub(crate) fn merged(&self) -> View<'_> {
        View { blueprint: self.new, delta: &self.delta }
    }

    /// Adds a warning, unless it is about a mod that is off: what goes with one is not worth a word each.
    pub fn warn(&mut self, warning: Problem) {
        let is_on = warning.package.is_empty() || self.new.versions.iter().any(|it| it.id == warning.package);
        if is_on && self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| Paths::new(self.loaded, []))
    }

    fn warn_of(&mut self, id: ObjectId, message: impl FnOnce(&str) -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warn(self.paths().problem(id, message));
        }
    }

    fn warn_of_literal(&mut self, literal: Site, what: &str) {
        let old = self.loaded.blueprint;
        let (file, about) = (&old.files[literal.0 as usize].0, old.literal(literal));
        let name = if about.label.is_empty() { "a function".into() } else { format!("the function {}", about.label) };
        self.warn(in_file(format!("{name}, which the running game holds, {what}"), file, about.line));
    }

    fn warn_of_hidden_edit(&mut self, id: ObjectId, part: &str) {
        self.warn_of(id, |path| format!("{path}{part} was edited, but play has changed it too and keeps its value"));
    }

    /// The number of a string in the result.
    pub fn string(&mut self, bytes: &'a [u8]) -> u32 {
        if let Some(known) = self.pairing.new_strings.get(bytes).or_else(|| self.strings.get(bytes)) {
            return *known;
        }
        let number = (self.new.graph.strings.len() + self.delta.made.strings.len()) as u32;
        self.delta.made.strings.push(bytes.into());
        self.strings.insert(bytes, number);
        number
    }

    pub(crate) fn make(&mut self, object: Object) -> Val {
        let id = self.merged().object_count() as ObjectId;
        self.delta.made.objects.push(object);
        Val::Object(id)
    }

    /// What stands for a function that is gone.
    pub(crate) fn nothing(&mut self) -> Val {
        Val::Builtin(self.string(b"engine.nothing"))
    }

    /// A value of the old load in the new, if it is there.
    pub(crate) fn counterpart(&self, value: Val) -> Option<Val> {
        self.pairing.counterpart(value)
    }

    /// The partner of an object that play has changed or holds.
    fn rely_on_partner(&mut self, id: ObjectId) -> Option<ObjectId> {
        let partner = (*self.pairing.objects.get(id as usize)?)?;
        if let Some(row) = self.pairing.guesses.get(&id) {
            self.guesses.insert(*row);
        }
        Some(partner)
    }

    /// An old value in the new load's terms.
    pub fn carry(&mut self, value: Val) -> Val {
        match value {
            Val::Text(id) => Val::Text(self.string(self.played.string(id))),
            Val::Builtin(id) => Val::Builtin(self.string(self.played.string(id))),
            Val::Entity(id) => {
                if self.met_entities.insert(id) {
                    self.unvisited_entities.push_back(id);
                }
                value
            }
            Val::Object(id) => {
                let paired = self.rely_on_partner(id).map(Val::Object);
                if let Some(known) = paired.or_else(|| self.carried.get(&id).copied()) {
                    return known;
                }
                let carried = self.carry_object(id);
                self.carried.insert(id, carried);
                carried
            }
            _ => value,
        }
    }

    /// The next entity that a carried value refers to. Each comes once, and to carry its fields may lead to more.
    pub fn next_entity(&mut self) -> Option<u64> {
        self.fill_carried();
        self.unvisited_entities.pop_front()
    }

    fn source_of(&self, variable: Site, old_literal: Site, old_slots: &[Val]) -> Option<Source> {
        if self.new.is_file_level(variable)
            && let Some(loaded) = self.pairing.new_variables.get(variable)
        {
            return Some(Source::Loaded(loaded));
        }
        let origin = *self.origins.get(&variable)?;
        let place = self.loaded.blueprint.captured(old_literal).position(|old| old == origin)?;
        Some(Source::Captured(old_slots[place]))
    }

    /// Why a closure cannot run the new code, if it cannot.
    fn obstacle(&self, literal: Site, slots: &[Val]) -> Option<String> {
        let Some(matched) = self.pairing.matching.successor(literal) else { return Some("is gone".into()) };
        let lacking = self.new.captured(matched).find(|it| self.source_of(*it, literal, slots).is_none())?;
        Some(format!("now needs the local {}, which it had not captured", self.new.variable(lacking).name))
    }

    fn carry_object(&mut self, id: ObjectId) -> Val {
        if let Object::Closure { literal, slots } = self.played.object(id) {
            if let Some(cause) = self.obstacle(*literal, slots) {
                let successor = self.pairing.successors.get(&id).copied();
                let outcome =
                    if successor.is_some() { "what took its place runs instead" } else { "it does nothing now" };
                self.warn_of_literal(*literal, &format!("{cause}; {outcome}"));
                return successor.unwrap_or_else(|| self.nothing());
            }
            if self.pairing.matching.doubtful.contains(literal) {
                self.warn_of_literal(*literal, "was matched to the edited code by its place alone");
            }
        }
        self.unfilled.push((id, self.delta.made.objects.len()));
        self.make(Object::PLACEHOLDER)
    }

    pub(crate) fn carry_entries(&mut self, entries: &[(Val, Val)]) -> Entries {
        entries.iter().map(|(key, value)| (self.carry(*key), self.carry(*value))).collect()
    }

    fn carry_closure(&mut self, old_literal: Site, old_slots: &[Val]) -> Object {
        let (literal, new) = (self.pairing.matching.literals[&old_literal], self.new);
        let mut slots = Vec::new();
        for variable in new.captured(literal) {
            slots.push(match self.source_of(variable, old_literal, old_slots) {
                // The edit has added the variable's first assignment, so now it needs a cell.
                Some(Source::Captured(slot)) if new.variable(variable).assigned && !self.played.is_cell(slot) => {
                    let value = self.carry(slot);
                    self.make(Object::Cell(value))
                }
                Some(Source::Captured(slot)) => self.carry(slot),
                Some(Source::Loaded(slot)) => slot,
                None => unreachable!("a closure that lacks a variable is not carried"),
            });
        }
        Object::Closure { literal, slots }
    }

    pub(crate) fn fill_carried(&mut self) {
        while let Some((id, place)) = self.unfilled.pop() {
            self.delta.made.objects[place] = match self.played.object(id) {
                Object::Table { entries, metatable, frozen } => Object::Table {
                    entries: self.carry_entries(entries),
                    metatable: self.carry(*metatable),
                    frozen: *frozen,
                },
                Object::Closure { literal, slots } => self.carry_closure(*literal, slots),
                Object::Cell(value) => Object::Cell(self.carry(*value)),
                leaf @ (Object::Buffer(_) | Object::Finished { .. }) => leaf.clone(),
            };
        }
    }

    /// Merges one value that play has changed. Returns the result, and whether it hides an edit.
    fn merge_value(&mut self, [loaded, played]: [Val; 2], new: Val) -> (Val, bool) {
        let (carried, nothing) = (self.carry(played), self.nothing());
        // A function that is gone is worth less than the one which the new code puts there.
        if carried == nothing && self.played.is_function(played) && View::loaded(self.new).is_function(new) {
            return (new, false);
        }
        let is_edited = self.pairing.counterpart(loaded) != Some(new);
        (carried, is_edited && carried != new)
    }

    fn merge_object(&mut self, id: ObjectId, played: &'a Object) {
        let Some(target) = self.rely_on_partner(id) else { return };
        let merged = match (self.loaded.object(id), played, View::loaded(self.new).object(target)) {
            (Object::Cell(loaded), Object::Cell(played), Object::Cell(new)) => {
                let (value, hides) = self.merge_value([*loaded, *played], *new);
                if hides {
                    self.warn_of_hidden_edit(id, "");
                }
                Object::Cell(value)
            }
            (
                Object::Table { entries: loaded, metatable: old_metatable, frozen: was_frozen },
                Object::Table { entries, metatable, frozen },
                Object::Table { entries: new, metatable: new_metatable, frozen: new_frozen },
            ) => {
                let metatable = if metatable == old_metatable { *new_metatable } else { self.carry(*metatable) };
                let entries = self.merge_entries(id, [loaded, entries], new);
                Object::Table { entries, metatable, frozen: *new_frozen || frozen != was_frozen }
            }
            (Object::Buffer(loaded), Object::Buffer(bytes), Object::Buffer(new))
                if bytes.len() != new.len() || loaded != new =>
            {
                let outcome = "what fits of play's bytes stays";
                self.warn_of(id, |path| {
                    format!("the buffer {path} was edited, and play has changed it too; {outcome}")
                });
                Object::Buffer(bytes.iter().chain(new.iter().skip(bytes.len())).take(new.len()).copied().collect())
            }
            _ => played.clone(),
        };
        self.delta.changed.push((target, merged));
    }

    /// Named entries merge one by one. A list merges as a whole, since its places shift: to take some from play and
    /// some from the edit could repeat a row or lose one.
    fn merge_entries(&mut self, id: ObjectId, [loaded, played]: [&Entries; 2], new: &Entries) -> Entries {
        let list = |all: &Entries| all.iter().filter(|(key, _)| key.is_position()).copied().collect::<Entries>();
        let is_list = [loaded, played].iter().any(|entries| lookup(entries, Val::Whole(1)) != Val::Nil);
        let mut merged = new.clone();
        if is_list && list(loaded) != list(played) {
            let in_new_terms = |(key, row): (Val, Val)| Some((key, self.pairing.counterpart(row)?));
            let unedited: Option<Entries> = list(loaded).into_iter().map(in_new_terms).collect();
            if unedited != Some(list(new)) {
                self.warn_of_hidden_edit(id, " (a list)");
            }
            merged.retain(|(key, _)| !key.is_position());
            merged.splice(0..0, self.carry_entries(&list(played)));
        }
        let [before, after] = [loaded, played].map(|entries| entries.iter().copied().collect::<FxHashMap<Val, Val>>());
        let places: FxHashMap<Val, usize> = merged.iter().map(|(key, _)| *key).zip(0..).collect();
        let deleted = loaded.iter().filter(|(key, _)| !after.contains_key(key)).map(|(key, _)| (*key, Val::Nil));
        for (key, value) in played.iter().copied().chain(deleted) {
            let was = before.get(&key).copied();
            if (is_list && key.is_position()) || was == Some(value) {
                continue;
            }
            let new_key = self.carry(key);
            let place = places.get(&new_key).copied().unwrap_or(merged.len());
            if place == merged.len() {
                merged.push((new_key, Val::Nil));
            }
            let (value, hides) = self.merge_value([was.unwrap_or_default(), value], merged[place].1);
            // The roots are the engine's, and no script has a name for them.
            if hides && id != 0 {
                self.warn_of_hidden_edit(id, &suffix(self.played, key));
            }
            merged[place].1 = value;
        }
        merged.retain(|(_, value)| *value != Val::Nil);
        merged
    }

    /// What a timer or a handler calls; `None` if that is gone. The name of a method of an `old_kind` follows its
    /// function to a new name.
    pub fn carry_callee(&mut self, callee: Val, old_kind: Option<usize>) -> Option<Val> {
        let new = View::loaded(self.new);
        if let Some((name, old_kind)) = self.played.text(callee).zip(old_kind)
            && let Val::Object(method) = self.loaded.field(self.old_kind_tables[old_kind], name)
            && let new_kind = self.new_kind_tables[usize::from(self.kind(old_kind)?)]
            && new.field(new_kind, name) == Val::Nil
        {
            let counterpart = self.pairing.counterpart(Val::Object(method));
            let renamed = new.entries(new_kind)?.iter().find(|(_, value)| Some(*value) == counterpart);
            if renamed.is_none() {
                self.warn_of(method, |path| format!("{path} is gone, and so are the timers that called \"{name}\""));
            }
            return renamed.map(|(key, _)| *key);
        }
        let carried = self.carry(callee);
        (carried != self.nothing()).then_some(carried)
    }

    fn report_lost_changes(&mut self) {
        for (id, _) in &self.played.delta.changed {
            if self.pairing.objects[*id as usize].is_none() && !self.carried.contains_key(id) {
                self.warn_of(*id, |path| {
                    format!("{path} is no longer in the code, and what play had put in it is gone")
                });
            }
        }
    }

    fn report_guesses(&mut self) {
        for id in std::mem::take(&mut self.guesses) {
            if let Some(&[old, new]) = self.pairing.renamed_locals.get(&id) {
                let (was, now) = (&self.loaded.blueprint.variable(old).name, self.new.variable(new));
                let message =
                    format!("local {was} is gone; local {} is used alike, and has taken over its value", now.name);
                self.warn(in_file(message, &self.new.files[new.0 as usize].0, now.line));
            } else {
                let outcome = "its state goes there; an id would make it sure";
                self.warn_of(id, |path| {
                    format!("{path} was matched to a row of the edited list by a guess, and {outcome}")
                });
            }
        }
    }

    /// Tables that the old code made and the new does not. Of a tree of them, only the top is told of.
    fn report_orphans(&mut self) {
        let loaded = &self.loaded.blueprint.graph.objects;
        let is_loaded_table = |id: &ObjectId| loaded.get(*id as usize).is_some_and(|it| it.entries().is_some());
        let mut orphans: Vec<ObjectId> = self.carried.keys().copied().filter(is_loaded_table).collect();
        orphans.sort_unstable();
        for id in orphans {
            if self.paths().parent(id).is_none_or(|parent| !self.carried.contains_key(&parent)) {
                self.warn_of(id, |path| {
                    format!("{path} is no longer in the code, but the running game holds it, so it stays as data")
                });
            }
        }
    }
}
