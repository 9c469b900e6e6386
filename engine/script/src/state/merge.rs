//! The three-way merge: rewrites a snapshot of the old load as one of the new.
//! Where only the edit changed something, the edit stands. Where play changed it, play wins.

use std::cell::OnceCell;

use reprise_packages::Problem;
use reprise_sim::{EntityId, KindId, Timer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Blueprint;
use super::graph::{EntityFields, Entries, Object, ObjectId, SavedTask, Site, State, Val, View, lookup};
use super::matching::Matching;
use super::pairing::Pairing;
use super::paths::{Paths, in_file, suffix};
use crate::entity::NO_KIND;
use crate::program::PackageId;

const MAX_WARNINGS: usize = 200;

pub(super) struct Merge<'a> {
    /// The old load as it was made, and as play has left it.
    pub loaded: View<'a>,
    played: View<'a>,
    pub new: &'a Blueprint,
    matching: &'a Matching,
    pub pairing: Pairing<'a>,
    /// The old variable of each new one.
    origins: FxHashMap<Site, Site>,
    pub state: State,
    strings: FxHashMap<&'a [u8], u32>,
    /// What has become of old objects that have no counterpart.
    carried: FxHashMap<ObjectId, Val>,
    unfilled: Vec<(ObjectId, usize)>,
    /// Entities that new state refers to, in the order met.
    met: (Vec<EntityId>, FxHashSet<EntityId>),
    paths: OnceCell<Paths>,
    pub warnings: Vec<Problem>,
}

pub(super) fn rebase(old: &Blueprint, mut played: State, new: &Blueprint) -> (State, Vec<Problem>) {
    let (matching, world, play) =
        (Matching::new(old, new), std::mem::take(&mut played.world), std::mem::take(&mut played.play));
    let mut merge = Merge {
        loaded: View::loaded(old),
        played: View::of(old, &played),
        new,
        matching: &matching,
        pairing: Pairing::new(old, new, &matching),
        origins: matching.variables.iter().map(|(old, new)| (*new, *old)).collect(),
        state: State { world, play, last_timer: played.last_timer, ..State::default() },
        strings: FxHashMap::default(),
        carried: FxHashMap::default(),
        unfilled: Vec::new(),
        met: Default::default(),
        paths: OnceCell::new(),
        warnings: Vec::new(),
    };
    for (id, object) in &played.changed {
        merge.merge_object(*id, object);
    }
    merge.state.changed.sort_unstable_by_key(|(id, _)| *id);
    merge.carry_world(&played);
    merge.report_losses(&played);
    let age: FxHashMap<ObjectId, usize> =
        played.births.iter().zip(1..).map(|(place, age)| (old.graph.objects.len() as u32 + place, age)).collect();
    let first = new.graph.objects.len() as ObjectId;
    let born =
        merge.carried.iter().filter_map(|(old, new)| Some((age.get(old), *old, new.object()?.checked_sub(first)?)));
    let mut births: Vec<_> = born.collect();
    births.sort_unstable();
    merge.state.births = births.into_iter().map(|(.., place)| place).collect();
    (merge.state, merge.warnings)
}

impl<'a> Merge<'a> {
    pub fn merged(&self) -> View<'_> {
        View::of(self.new, &self.state)
    }

    fn has_package(&self, id: &str) -> bool {
        id.is_empty() || self.new.versions.iter().any(|version| version.id == id)
    }

    /// What goes with a mod that is switched off is not worth a word each.
    pub fn warn(&mut self, warning: Problem) {
        if self.warnings.len() < MAX_WARNINGS && self.has_package(&warning.package) && !self.warnings.contains(&warning)
        {
            self.warnings.push(warning);
        }
    }

    fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| Paths::new(self.loaded.blueprint, &State::default()))
    }

    fn warn_of(&mut self, id: ObjectId, message: impl FnOnce(&str) -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warn(self.paths().problem(id, message));
        }
    }

    fn warn_of_literal(&mut self, literal: Site, what: &str) {
        let (old, about) = (self.loaded.blueprint, self.loaded.blueprint.literal(literal));
        let name = if about.label.is_empty() { "a function".into() } else { format!("the function {}", about.label) };
        self.warn(in_file(
            format!("{name}, which the running game holds, {what}"),
            &old.files[literal.0 as usize].0,
            about.line,
        ));
    }

    fn string(&mut self, bytes: &'a [u8]) -> u32 {
        self.pairing.new_strings.get(bytes).copied().unwrap_or_else(|| {
            *self.strings.entry(bytes).or_insert_with(|| {
                self.state.made.strings.push(bytes.into());
                (self.new.graph.strings.len() + self.state.made.strings.len() - 1) as u32
            })
        })
    }

    pub fn make(&mut self, object: Object) -> Val {
        self.state.made.objects.push(object);
        Val::Object((self.merged().object_count() - 1) as ObjectId)
    }

    /// What stands for a function that is gone.
    fn nothing(&mut self) -> Val {
        Val::Builtin(self.string(b"engine.nothing"))
    }

    /// An old value in the new load's terms.
    pub fn carry(&mut self, value: Val) -> Val {
        match value {
            Val::Text(id) => Val::Text(self.string(self.played.string(id))),
            Val::Builtin(id) => Val::Builtin(self.string(self.played.string(id))),
            Val::Entity(id) if self.met.1.insert(id) => {
                self.met.0.push(id);
                value
            }
            Val::Object(id) => {
                let paired = self.pairing.objects.get(id as usize).copied().flatten().map(Val::Object);
                paired.or_else(|| self.carried.get(&id).copied()).unwrap_or_else(|| {
                    let carried = self.carry_object(id);
                    self.carried.insert(id, carried);
                    carried
                })
            }
            _ => value,
        }
    }

    /// Where a closure of the new code gets a variable: from the new load, or from a slot of the old closure.
    fn source_of(&self, variable: Site, (literal, slots): (Site, &[Val])) -> Option<Result<Val, Val>> {
        let loaded = self
            .pairing
            .new_singletons
            .variables
            .get(&variable)
            .copied()
            .flatten()
            .filter(|_| self.new.is_file_level(variable));
        let place =
            || self.loaded.blueprint.captured(literal).position(|old| self.origins.get(&variable) == Some(&old));
        loaded.map(Ok).or_else(|| Some(Err(slots[place()?])))
    }

    fn carry_object(&mut self, id: ObjectId) -> Val {
        if let Object::Closure { literal, slots } = self.played.object(id) {
            let matched = self.matching.literals.get(literal).copied();
            let lacking = matched.and_then(|new| {
                self.new.captured(new).find(|variable| self.source_of(*variable, (*literal, slots)).is_none())
            });
            if matched.is_none() || lacking.is_some() {
                let successor = self.pairing.successors.get(&id).copied();
                let cause = lacking.map_or("is gone".into(), |it| {
                    format!("now needs the local {}, which it had not captured", self.new.variable(it).name)
                });
                self.warn_of_literal(
                    *literal,
                    &format!(
                        "{cause}; {}",
                        if successor.is_some() { "what took its place runs instead" } else { "it does nothing now" }
                    ),
                );
                return successor.unwrap_or_else(|| self.nothing());
            }
            if self.matching.doubtful.contains(literal) {
                self.warn_of_literal(*literal, "was matched to the edited code by its place alone");
            }
        }
        self.unfilled.push((id, self.state.made.objects.len()));
        self.make(Object::EMPTY)
    }

    fn carry_entries(&mut self, entries: &[(Val, Val)]) -> Entries {
        entries.iter().map(|(key, value)| (self.carry(*key), self.carry(*value))).collect()
    }

    pub fn fill_carried(&mut self) {
        while let Some((id, place)) = self.unfilled.pop() {
            self.state.made.objects[place] = match self.played.object(id) {
                Object::Table { entries, metatable, frozen } => Object::Table {
                    entries: self.carry_entries(entries),
                    metatable: self.carry(*metatable),
                    frozen: *frozen,
                },
                Object::Closure { literal: old, slots } => {
                    let (literal, new) = (self.matching.literals[old], self.new);
                    let slots = new.captured(literal).map(|variable| match self.source_of(variable, (*old, slots)) {
                        Some(Err(slot)) if new.variable(variable).assigned && !self.played.is_cell(slot) => {
                            let value = self.carry(slot);
                            self.make(Object::Cell(value))
                        }
                        source => source.unwrap_or(Ok(Val::Nil)).unwrap_or_else(|slot| self.carry(slot)),
                    });
                    Object::Closure { literal, slots: slots.collect() }
                }
                Object::Cell(value) => Object::Cell(self.carry(*value)),
                leaf @ (Object::Buffer(_) | Object::Finished { .. }) => leaf.clone(),
            };
        }
    }

    /// Merges one value that play has changed. Returns the result, and whether it hides an edit.
    fn merge_value(&mut self, [loaded, played]: [Val; 2], new: Val) -> (Val, bool) {
        let (carried, nothing) = (self.carry(played), self.nothing());
        let yields = carried == nothing && self.played.is_function(played) && View::loaded(self.new).is_function(new);
        if yields { (new, false) } else { (carried, carried != new && self.pairing.counterpart(loaded) != Some(new)) }
    }

    fn hide(&mut self, id: ObjectId, part: String) {
        self.warn_of(id, |path| format!("{path}{part} was edited, but play has changed it too and keeps its value"));
    }

    fn merge_object(&mut self, id: ObjectId, played: &'a Object) {
        let Some(target) = self.pairing.objects[id as usize] else { return };
        let merged = match (self.loaded.object(id), played, View::loaded(self.new).object(target)) {
            (Object::Cell(loaded), Object::Cell(played), Object::Cell(new)) => {
                let (value, hides) = self.merge_value([*loaded, *played], *new);
                hides.then(|| self.hide(id, String::new()));
                Object::Cell(value)
            }
            (
                Object::Table { entries: loaded, metatable: was, frozen: was_frozen },
                Object::Table { entries, metatable, frozen },
                Object::Table { entries: new, metatable: other, frozen: new_frozen },
            ) => {
                let metatable = if metatable == was { *other } else { self.carry(*metatable) };
                Object::Table {
                    entries: self.merge_entries(id, [loaded, entries], new),
                    metatable,
                    frozen: *new_frozen || frozen != was_frozen,
                }
            }
            (Object::Buffer(loaded), Object::Buffer(bytes), Object::Buffer(new))
                if bytes.len() != new.len() || loaded != new =>
            {
                self.warn_of(id, |path| {
                    format!(
                        "the buffer {path} was edited, and play has changed it too; what fits of play's bytes stays"
                    )
                });
                Object::Buffer(bytes.iter().chain(new.iter().skip(bytes.len())).take(new.len()).copied().collect())
            }
            _ => played.clone(),
        };
        self.state.changed.push((target, merged));
    }

    fn merge_entries(&mut self, id: ObjectId, [loaded, played]: [&Entries; 2], new: &Entries) -> Entries {
        let list =
            |entries: &Entries| entries.iter().filter(|(key, _)| key.is_position()).copied().collect::<Entries>();
        let is_list = [loaded, played].iter().any(|entries| lookup(entries, Val::Whole(1)) != Val::Nil);
        let is_whole = |key: Val| is_list && key.is_position();
        let mut merged = new.clone();
        if is_list && list(loaded) != list(played) {
            let unedited = list(loaded)
                .into_iter()
                .map(|(key, row)| Some((key, self.pairing.counterpart(row)?)))
                .collect::<Option<Entries>>();
            (unedited != Some(list(new))).then(|| self.hide(id, " (a list)".into()));
            merged.retain(|(key, _)| !key.is_position());
            merged.splice(0..0, self.carry_entries(&list(played)));
        }
        let [before, after] = [loaded, played].map(|entries| entries.iter().copied().collect::<FxHashMap<Val, Val>>());
        let places: FxHashMap<Val, usize> = merged.iter().map(|(key, _)| *key).zip(0..).collect();
        let deleted = loaded.iter().filter(|(key, _)| !after.contains_key(key)).map(|(key, _)| (*key, Val::Nil));
        for (key, value) in played
            .iter()
            .copied()
            .chain(deleted)
            .filter(|(key, value)| !is_whole(*key) && before.get(key) != Some(value))
        {
            let new_key = self.carry(key);
            let place = places.get(&new_key).copied().unwrap_or_else(|| {
                merged.push((new_key, Val::Nil));
                merged.len() - 1
            });
            let (value, hides) =
                self.merge_value([before.get(&key).copied().unwrap_or_default(), value], merged[place].1);
            (hides && id != 0).then(|| self.hide(id, suffix(self.played, key)));
            merged[place].1 = value;
        }
        merged.retain(|(_, value)| *value != Val::Nil);
        merged
    }

    fn carry_world(&mut self, played: &'a State) {
        let (old, new) = (self.loaded.blueprint, self.new);
        let (old_tables, new_tables) = (self.loaded.kind_tables(), View::loaded(new).kind_tables());
        let by_table: FxHashMap<Val, KindId> = new_tables.iter().copied().zip((0..).map(KindId)).collect();
        let kinds: Vec<Option<KindId>> =
            old_tables.iter().map(|table| by_table.get(&self.pairing.counterpart(*table)?).copied()).collect();
        let packages: Vec<Option<PackageId>> = old
            .versions
            .iter()
            .map(|it| (0..).zip(&new.versions).find(|(_, new)| new.id == it.id).map(|(id, _)| id))
            .collect();
        let old_kinds: FxHashMap<EntityId, KindId> = played
            .timers
            .iter()
            .filter_map(|(_, timer)| timer.entity)
            .filter_map(|id| Some((id, self.living(id)?)))
            .collect();
        let mut counts = vec![[0usize; 2]; kinds.len()];
        let gone = self.state.world.retain(|entity| {
            let carried = kinds[entity.kind.index()].zip(packages[usize::from(entity.owner)]);
            counts[entity.kind.index()][usize::from(carried.is_some())] += 1;
            carried.map(|carried| (entity.kind, entity.owner) = carried).is_some()
        });
        for ((name, kind), [lost, kept]) in old.kinds.iter().zip(&kinds).zip(counts) {
            let (package, renamed) = (
                name.split(':').next().unwrap_or_default(),
                kind.map(|kind| &new.kinds[kind.index()]).filter(|new| *new != name),
            );
            match renamed {
                Some(renamed) if kept > 0 => self.warn(in_file(
                    format!("the kind {name} is gone; its {kept} entities are now of {renamed}, which is like it"),
                    package,
                    0,
                )),
                None if kind.is_none() && lost > 0 => {
                    self.warn(in_file(format!("the kind {name} is gone, and its {lost} entities with it"), package, 0))
                }
                _ => {}
            }
        }
        for (version, _) in old.versions.iter().zip(&packages).filter(|(_, package)| package.is_none()) {
            self.warn(Problem::new(format!(
                "the mod {} is off: its entities, timers and state are gone ({} entities in all)",
                version.id,
                gone.len()
            )));
        }
        self.state.play.started.retain(|id| new.versions.iter().any(|version| version.id == *id));
        for (id, Timer { due, every, entity, action }) in &played.timers {
            let Some(owner) =
                packages[usize::from(action.owner)].filter(|_| entity.is_none_or(|id| self.living(id).is_some()))
            else {
                continue;
            };
            let tables = entity
                .and_then(|id| Some([old_tables[old_kinds.get(&id)?.index()], new_tables[self.living(id)?.index()]]));
            let Some(callee) = self.carry_callee(action.callee, tables) else { continue };
            let arguments = action.arguments.iter().map(|argument| self.carry(*argument)).collect();
            self.state.timers.push((
                *id,
                Timer { due: *due, every: *every, entity: *entity, action: SavedTask { callee, arguments, owner } },
            ));
        }
        for (event, package, function) in &played.handlers {
            let carried = packages[usize::from(*package)]
                .and_then(|package| Some((event.clone(), package, self.carry_callee(*function, None)?)));
            self.state.handlers.extend(carried);
        }
        for entity in &played.entities {
            self.living(entity.id).map(|_| self.carry(Val::Entity(entity.id)));
        }
        let gone: FxHashMap<EntityId, Val> =
            gone.iter().map(|entity| (entity.id, Val::vector(entity.at.pose.pos))).collect();
        let mut done = 0;
        while let Some(id) = {
            self.fill_carried();
            self.met.0.get(done).copied()
        } {
            done += 1;
            let fields =
                played.entities.binary_search_by_key(&id, |it| it.id).ok().map(|place| &played.entities[place]);
            let kind = self.living(id).or_else(|| *kinds.get(fields?.kind.index())?).unwrap_or(NO_KIND);
            let [mut own, overrides] = [fields.map(|it| &it.own[..]), fields.map(|it| &it.overrides[..])]
                .map(|entries| self.carry_fields(entries, new_tables.get(kind.index())));
            own.extend(gone.get(&id).map(|pos| (Val::Text(self.string(b"pos")), *pos)));
            self.state.entities.push(EntityFields { id, kind, own, overrides: overrides.into() });
        }
        self.state.entities.sort_unstable_by_key(|entity| entity.id);
        let templates =
            old_tables.iter().zip(kinds).filter_map(|(old, kind)| Some((kind?, [*old, new_tables[kind?.index()]])));
        self.merge_states(templates.collect());
    }

    fn living(&self, id: EntityId) -> Option<KindId> {
        let entities = &self.state.world.entities;
        entities.binary_search_by_key(&id, |entity| entity.id).ok().map(|place| entities[place].kind)
    }

    /// A function that is gone yields to the kind's field of that name.
    fn carry_fields(&mut self, fields: Option<&[(Val, Val)]>, kind: Option<&Val>) -> Entries {
        let (mut fields, nothing) = (self.carry_entries(fields.unwrap_or_default()), self.nothing());
        let inherited = kind.and_then(|kind| View::loaded(self.new).entries(*kind));
        fields.retain(|(key, value)| {
            *value != nothing || inherited.is_none_or(|inherited| lookup(inherited, *key) == Val::Nil)
        });
        fields
    }

    /// What a timer or a handler calls; `None` if that is gone. A method follows its function to a new name.
    fn carry_callee(&mut self, callee: Val, kind_tables: Option<[Val; 2]>) -> Option<Val> {
        let new = View::loaded(self.new);
        if let Some((name, [old_kind, new_kind])) = self.played.text(callee).zip(kind_tables)
            && let (Val::Object(method), Val::Nil) = (self.loaded.field(old_kind, name), new.field(new_kind, name))
        {
            let renamed = new
                .entries(new_kind)?
                .iter()
                .find(|(_, value)| Some(*value) == self.pairing.counterpart(Val::Object(method)));
            if renamed.is_none() {
                self.warn_of(method, |path| format!("{path} is gone, and so are the timers that called \"{name}\""));
            }
            return renamed.map(|(key, _)| *key);
        }
        Some(self.carry(callee)).filter(|carried| *carried != self.nothing())
    }

    fn report_losses(&mut self, played: &State) {
        for (id, _) in &played.changed {
            if self.pairing.objects[*id as usize].is_none() && !self.carried.contains_key(id) {
                self.warn_of(*id, |path| {
                    format!("{path} is no longer in the code, and what play had put in it is gone")
                });
            }
        }
        let is_loaded_table = |id: &ObjectId| {
            self.loaded.blueprint.graph.objects.get(*id as usize).is_some_and(|it| it.entries().is_some())
        };
        let mut survivors: Vec<ObjectId> = self.carried.keys().copied().filter(is_loaded_table).collect();
        survivors.sort_unstable();
        for id in survivors {
            if self.paths().holder(id).is_none_or(|holder| !self.carried.contains_key(&holder)) {
                self.warn_of(id, |path| {
                    format!("{path} is no longer in the code, but the running game holds it, so it stays as data")
                });
            }
        }
        let (old, only) = (self.loaded.blueprint, &self.pairing.new_singletons.variables);
        let changed: FxHashSet<Val> = self.state.changed.iter().map(|(id, _)| Val::Object(*id)).collect();
        let mut renamed: Vec<_> = self
            .matching
            .variables
            .iter()
            .filter(|(a, b)| old.variable(**a).name != self.new.variable(**b).name)
            .collect();
        renamed.retain(|(_, new)| only.get(new).copied().flatten().is_some_and(|cell| changed.contains(&cell)));
        renamed.sort_unstable();
        for (a, b) in renamed {
            let (was, now) = (old.variable(*a), self.new.variable(*b));
            let message =
                format!("local {} is gone; local {} is used alike, and has taken over its value", was.name, now.name);
            self.warn(in_file(message, &self.new.files[b.0 as usize].0, now.line));
        }
    }
}
