//! The fields that entities have of their own, when their kind has been edited.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Entries, Val, lookup};
use crate::merge::Merge;
use crate::paths::in_file;
use crate::view::View;

/// A field that a kind has lost, and the new one that may be it under another name.
pub(crate) type Renames<'a> = FxHashMap<&'a str, &'a str>;

/// The named fields of a kind that are no functions.
fn data_fields(view: View<'_>, kind: Val) -> Vec<(&str, Val)> {
    let entries = view.entries(kind).into_iter().flatten().filter(|(_, value)| !view.is_function(*value));
    entries.filter_map(|(key, value)| Some((view.text(*key)?, *value))).collect()
}

impl<'a> Merge<'a> {
    /// For each new kind. A lost field is taken for a gained one of equal value, or else for the first.
    pub(crate) fn find_renamed_fields(&self) -> FxHashMap<usize, Renames<'a>> {
        let mut all = FxHashMap::default();
        for (old_kind, kind) in self.kinds.iter().enumerate().filter_map(|(old, new)| Some((old, usize::from((*new)?))))
        {
            let old = data_fields(self.loaded, self.old_kind_tables[old_kind]);
            let new = data_fields(View::loaded(self.new), self.new_kind_tables[kind]);
            let [old_names, new_names] = [&old, &new].map(|it| FxHashSet::from_iter(it.iter().map(|(name, _)| *name)));
            let gained = || new.iter().filter(|(name, _)| !old_names.contains(name));
            let Some((first, _)) = gained().next() else { continue };
            let by_value: FxHashMap<Val, &str> = gained().map(|(name, value)| (*value, *name)).collect();
            let successor =
                |value: Val| self.counterpart(value).and_then(|it| by_value.get(&it).copied()).unwrap_or(*first);
            let lost = old.iter().filter(|(name, _)| !new_names.contains(name));
            all.insert(kind, lost.map(|(name, value)| (*name, successor(*value))).collect());
        }
        all
    }

    /// The fields of an entity of that new kind. A function that is gone yields to the kind's field of that name.
    pub fn carry_fields(&mut self, fields: &[(Val, Val)], kind: usize) -> Entries {
        for (key, _) in fields {
            self.report_renamed_field(*key, kind);
        }
        let (mut fields, nothing) = (self.carry_entries(fields), self.nothing());
        if let Some(inherited) = self.new_kind_tables.get(kind).and_then(|it| View::loaded(self.new).entries(*it)) {
            fields.retain(|(key, value)| *value != nothing || lookup(inherited, *key) == Val::Nil);
        }
        fields
    }

    /// The value stays under its old name, where a "migrate" handler expects it.
    fn report_renamed_field(&mut self, key: Val, kind: usize) {
        let Some(renames) = self.renamed_fields.get_mut(&kind) else { return };
        let Some((old, new)) = self.played.text(key).and_then(|name| renames.remove_entry(name)) else { return };
        let name = &self.new.kinds[kind];
        let message = format!("the field {old} of {name} is gone and {new} is new, but entities keep their own {old}");
        let help = format!("if it was renamed, copy {old} to {new} in \"migrate\" or \"reloaded\"");
        self.warn(in_file(message, name.split(':').next().unwrap_or_default(), 0).help(help));
    }
}
