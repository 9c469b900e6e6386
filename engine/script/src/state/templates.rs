//! The merge of each entity's copy of its kind's `state`, whose common ancestor is the old `state` itself.

use reprise_sim::KindId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{EntityFields, Entries, Object, Val, View, lookup};
use super::merge::Merge;
use super::paths::{in_file, suffix};

/// Deeper than this, a copy is one value.
const MAX_DEPTH: usize = 64;

/// Whether spawning copies a value, rather than sharing it.
fn is_copied(view: View, value: Val) -> bool {
    matches!(value.object().map(|id| view.object(id)), Some(Object::Table { frozen: false, .. }))
}

fn are_alike(view: View, a: Val, b: Val) -> bool {
    let (mut pending, mut seen) = (vec![(a, b)], FxHashSet::default());
    while let Some((a, b)) = pending.pop() {
        if a != b && seen.insert((a, b)) {
            let Some((first, second)) = view.entries(a).zip(view.entries(b)).filter(|(a, b)| a.len() == b.len()) else {
                return false;
            };
            let second: FxHashMap<Val, Val> = second.iter().copied().collect();
            pending.extend(first.iter().map(|(key, value)| (*value, second.get(key).copied().unwrap_or_default())));
        }
    }
    true
}

impl Merge<'_> {
    /// Copies what spawning would copy. With `from_old`, the value is of the old load.
    fn copy(&mut self, value: Val, from_old: bool) -> Val {
        let (source, mut copies) = (if from_old { self.loaded } else { View::loaded(self.new) }, FxHashMap::default());
        let mut pending = Vec::new();
        let mut copy_of = |merge: &mut Self, value: Val, pending: &mut Vec<(Val, usize)>| match is_copied(source, value)
        {
            true => *copies.entry(value).or_insert_with(|| {
                pending.push((value, merge.state.made.objects.len()));
                merge.make(Object::EMPTY)
            }),
            false => merge.shared(value, from_old),
        };
        let root = copy_of(self, value, &mut pending);
        while let Some((table, place)) = pending.pop() {
            let Some(Object::Table { entries, metatable, .. }) = table.object().map(|id| source.object(id)) else {
                continue;
            };
            let entries = entries
                .iter()
                .map(|(key, value)| (self.shared(*key, from_old), copy_of(self, *value, &mut pending)))
                .collect();
            self.state.made.objects[place] =
                Object::Table { entries, metatable: self.shared(*metatable, from_old), frozen: false };
        }
        self.fill_carried();
        root
    }

    fn shared(&mut self, value: Val, from_old: bool) -> Val {
        if from_old { self.carry(value) } else { value }
    }

    /// Returns the paths of the edits that play hides.
    fn merge_copy(&mut self, own: &mut Entries, [old, new]: [Val; 2], depth: usize) -> Vec<String> {
        let [old, new] = [old, new].map(|table| self.merged().entries(table).cloned().unwrap_or_default());
        let (mut hidden, added) = (Vec::new(), new.iter().filter(|(key, _)| lookup(&old, *key) == Val::Nil));
        for key in old.iter().chain(added).map(|(key, _)| *key) {
            let ([was, now, has], view) = ([&old, &new, &*own].map(|entries| lookup(entries, key)), self.merged());
            let is_record = |value: Val| {
                is_copied(view, value) && view.entries(value).is_some_and(|it| lookup(it, Val::Whole(1)) == Val::Nil)
            };
            let own_place = has.object().and_then(|id| (id as usize).checked_sub(self.new.graph.objects.len()));
            let (is_edited, is_untouched, name) = (
                !are_alike(view, was, now) && !are_alike(view, has, now),
                are_alike(view, has, was),
                suffix(view, key),
            );
            let is_in_place = [was, now, has].into_iter().all(|it| is_copied(view, it))
                && (is_untouched || [was, now, has].into_iter().all(is_record));
            match own_place.filter(|_| is_in_place && depth < MAX_DEPTH) {
                _ if !is_edited => {}
                Some(place) => {
                    // Taken out while it is merged, so that a cycle finds no table there.
                    let mut table = std::mem::replace(&mut self.state.made.objects[place], Object::EMPTY);
                    if let Object::Table { entries, .. } = &mut table {
                        hidden.extend(
                            self.merge_copy(entries, [was, now], depth + 1)
                                .into_iter()
                                .map(|inner| format!("{name}{inner}")),
                        );
                    }
                    self.state.made.objects[place] = table;
                }
                None if is_untouched => {
                    own.retain(|(known, _)| *known != key);
                    own.extend((now != Val::Nil).then(|| (key, self.copy(now, false))));
                }
                None => hidden.push(name),
            }
        }
        hidden
    }

    /// `kinds` has the old and the new table of each kind that lives on.
    pub(super) fn merge_states(&mut self, kinds: Vec<(KindId, [Val; 2])>) {
        let (mut edited, present) =
            (FxHashMap::default(), self.state.world.entities.iter().map(|it| it.kind).collect::<FxHashSet<_>>());
        let empty = self.make(Object::Table { entries: Vec::new(), metatable: Val::Nil, frozen: false });
        for (kind, [old, new]) in kinds.into_iter().filter(|(kind, _)| present.contains(kind)) {
            let state =
                |view: View, kind: Val| Some(view.field(kind, "state")).filter(|state| view.entries(*state).is_some());
            let old = state(self.loaded, old).map_or(empty, |old| self.copy(old, true));
            let new = state(View::loaded(self.new), new).unwrap_or(empty);
            if !are_alike(self.merged(), old, new) {
                edited.insert(kind, [old, new]);
            }
        }
        let living: Vec<_> =
            self.state.world.entities.iter().filter_map(|it| Some((it.id, it.kind, *edited.get(&it.kind)?))).collect();
        let listed = self.state.entities.len();
        for (id, kind, templates) in living {
            let place = self.state.entities[..listed].binary_search_by_key(&id, |it| it.id).unwrap_or_else(|_| {
                self.state.entities.push(EntityFields { id, kind, own: Vec::new(), overrides: Default::default() });
                self.state.entities.len() - 1
            });
            let mut own = std::mem::take(&mut self.state.entities[place].own);
            for path in self.merge_copy(&mut own, templates, 0) {
                let name = &self.new.kinds[kind.index()];
                let message =
                    format!("state{path} of {name} was edited, but entities whose own has changed in play keep theirs");
                self.warn(in_file(message, name.split(':').next().unwrap_or_default(), 0));
            }
            self.state.entities[place].own = own;
        }
    }
}
