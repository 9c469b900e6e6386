//! The merge of each entity's copy of its kind's `state`.
//!
//! Spawning copies `state`, so an entity's fields are no objects of the blueprint, and pairing knows nothing of them.
//! But the old `state` is their common ancestor all the same. A field that still looks like it is one that play has
//! not changed, and so takes the edit.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Entries, Object, Val, lookup};
use crate::merge::Merge;
use crate::paths::{in_file, suffix};
use crate::view::View;

/// Deeper than this, a copy is one value.
const MAX_DEPTH: usize = 64;

/// A kind's `state` before and after an edit, both in the new load's terms.
#[derive(Clone, Copy)]
pub struct EditedState {
    kind: u16,
    templates: [Val; 2],
}

/// A deep copy that is under way.
#[derive(Default)]
struct Copies {
    by_original: FxHashMap<Val, Val>,
    /// Each original whose copy is still empty, with the place of that.
    unfilled: Vec<(Val, usize)>,
}

/// Whether spawning copies a value, rather than sharing it.
fn is_copied(view: View, value: Val) -> bool {
    matches!(value.object().map(|id| view.object(id)), Some(Object::Table { frozen: false, .. }))
}

/// Whether two values have the same contents at every depth. A pair that is met again is taken to be alike, which
/// ends a cycle; if it is not, its first visit says so.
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

impl<'a> Merge<'a> {
    /// The edit to the `state` of each new kind that `is_present`, where there is one.
    pub fn edited_states(&mut self, is_present: impl Fn(u16) -> bool) -> FxHashMap<u16, EditedState> {
        let state = |view: View, kind: Val| Some(view.field(kind, "state")).filter(|it| view.entries(*it).is_some());
        let empty = self.make(Object::Table { entries: Vec::new(), metatable: Val::Nil, frozen: false });
        let mut edited = FxHashMap::default();
        for old_kind in 0..self.kinds.len() {
            let Some(kind) = self.kinds[old_kind].filter(|kind| is_present(*kind)) else { continue };
            let old = match state(self.loaded, self.old_kind_tables[old_kind]) {
                Some(old) => self.copy(self.loaded, old),
                None => empty,
            };
            let new = state(View::loaded(self.new), self.new_kind_tables[usize::from(kind)]).unwrap_or(empty);
            if !are_alike(self.merged(), old, new) {
                edited.insert(kind, EditedState { kind, templates: [old, new] });
            }
        }
        edited
    }

    /// Makes the edit in an entity's fields, which have been carried over, wherever play has not changed them.
    pub fn merge_state(&mut self, fields: &mut Entries, edit: EditedState) {
        for path in self.merge_copy(fields, edit.templates, 0) {
            let name = &self.new.kinds[usize::from(edit.kind)];
            let message =
                format!("state{path} of {name} was edited, but entities whose own has changed in play keep theirs");
            self.warn(in_file(message, name.split(':').next().unwrap_or_default(), 0));
        }
    }

    /// Copies what spawning would copy of a value of the old load or the new.
    fn copy(&mut self, source: View<'a>, value: Val) -> Val {
        let mut copies = Copies::default();
        let root = self.copy_or_share(source, value, &mut copies);
        while let Some((table, place)) = copies.unfilled.pop() {
            let Some(Object::Table { entries, metatable, .. }) = table.object().map(|id| source.object(id)) else {
                continue;
            };
            let mut copied = Entries::with_capacity(entries.len());
            for (key, value) in entries {
                copied.push((self.share(source, *key), self.copy_or_share(source, *value, &mut copies)));
            }
            let metatable = self.share(source, *metatable);
            self.delta.made.objects[place] = Object::Table { entries: copied, metatable, frozen: false };
        }
        self.fill_carried();
        root
    }

    fn copy_or_share(&mut self, source: View<'a>, value: Val, copies: &mut Copies) -> Val {
        if !is_copied(source, value) {
            return self.share(source, value);
        }
        if let Some(copy) = copies.by_original.get(&value) {
            return *copy;
        }
        copies.unfilled.push((value, self.delta.made.objects.len()));
        let copy = self.make(Object::PLACEHOLDER);
        copies.by_original.insert(value, copy);
        copy
    }

    fn share(&mut self, source: View<'a>, value: Val) -> Val {
        if std::ptr::eq(source.blueprint, self.new) { value } else { self.carry(value) }
    }

    /// Returns the paths of the edits that play hides.
    fn merge_copy(&mut self, own: &mut Entries, templates: [Val; 2], depth: usize) -> Vec<String> {
        let [old, new] = templates.map(|table| self.merged().entries(table).cloned().unwrap_or_default());
        let by_key = [&old, &new, &*own].map(|entries| FxHashMap::<Val, Val>::from_iter(entries.iter().copied()));
        let added = new.iter().filter(|(key, _)| !by_key[0].contains_key(key));
        let (mut hidden, mut replaced, mut replacements) = (Vec::new(), FxHashSet::default(), Entries::new());
        for key in old.iter().chain(added).map(|(key, _)| *key) {
            let view = self.merged();
            let all @ [was, now, has] = by_key.each_ref().map(|entries| entries.get(&key).copied().unwrap_or_default());
            if are_alike(view, was, now) || are_alike(view, has, now) {
                continue;
            }
            let (is_untouched, name) = (are_alike(view, has, was), suffix(view, key));
            // A table is edited in place where it can be, since something else may hold it. A list that play has
            // changed cannot be: its places have shifted.
            let is_record = |it: Val| view.entries(it).is_some_and(|it| lookup(it, Val::Whole(1)) == Val::Nil);
            let is_in_place = all.into_iter().all(|it| is_copied(view, it))
                && (is_untouched || all.into_iter().all(is_record))
                && depth < MAX_DEPTH;
            let own_place = has.object().and_then(|id| (id as usize).checked_sub(self.new.graph.objects.len()));
            if is_in_place && let Some(place) = own_place {
                // Taken out while it is merged, so that a cycle finds no table there.
                let mut table = std::mem::replace(&mut self.delta.made.objects[place], Object::PLACEHOLDER);
                if let Object::Table { entries, .. } = &mut table {
                    let inner = self.merge_copy(entries, [was, now], depth + 1);
                    hidden.extend(inner.into_iter().map(|path| format!("{name}{path}")));
                }
                self.delta.made.objects[place] = table;
            } else if is_untouched {
                replaced.insert(key);
                if now != Val::Nil {
                    replacements.push((key, self.copy(View::loaded(self.new), now)));
                }
            } else {
                hidden.push(name);
            }
        }
        own.retain(|(key, _)| !replaced.contains(key));
        own.append(&mut replacements);
        hidden
    }
}
