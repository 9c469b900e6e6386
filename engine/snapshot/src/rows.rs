//! Which row of an old list is which of the new. A place says little, since one insertion moves every row after it.
//!
//! A pair is *sure* if something that names the row has stayed the same. Any other is a guess: it is still made, since
//! most often it is right and keeps the row's state, but the merge reports it if any state rests on it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::candidates::{Candidates, NEW, OLD, any_number, equally_many, one_each};
use crate::graph::ObjectId;
use crate::side::{Side, Trait, hash};

/// An old row and a new one.
pub(crate) struct RowPair {
    pub old: ObjectId,
    pub new: ObjectId,
    pub is_sure: bool,
}

struct Row {
    contents: u64,
    /// Its `id`, or for a closure its literal. Rows of different families are never paired.
    family: Option<u64>,
    name: Option<u64>,
    traits: Vec<Trait>,
}

/// A column in which no two rows of either list have the same value.
struct KeyColumn {
    column: u64,
    is_text: bool,
    /// How many of its values both lists have.
    matches: usize,
}

/// Two lists, whose rows are known by their places.
struct Lists {
    rows: [Vec<Row>; 2],
    /// The best first: text before numbers, and then by matches.
    keys: Vec<KeyColumn>,
    left: Candidates<usize>,
    /// Each with whether it is sure.
    pairs: Vec<(usize, usize, bool)>,
}

impl Row {
    fn value(&self, column: u64) -> Option<u64> {
        self.traits.iter().find(|it| it.column == column).map(|it| it.value)
    }

    /// How many traits the two share, and how many the one with more has.
    fn overlap(&self, other: &Self) -> [usize; 2] {
        let shared = self.traits.iter().filter(|it| other.traits.binary_search(it).is_ok()).count();
        [shared, self.traits.len().max(other.traits.len())]
    }
}

fn key_columns(rows: &[Vec<Row>; 2]) -> Vec<KeyColumn> {
    let mut counts = FxHashMap::<Trait, [usize; 2]>::default();
    for side in [OLD, NEW] {
        for found in rows[side].iter().flat_map(|row| &row.traits) {
            counts.entry(*found).or_default()[side] += 1;
        }
    }
    let (mut columns, mut repeating) = (FxHashMap::<u64, KeyColumn>::default(), FxHashSet::default());
    for (Trait { column, is_text, .. }, [old, new]) in counts {
        let key = columns.entry(column).or_insert(KeyColumn { column, is_text: true, matches: 0 });
        key.is_text &= is_text;
        key.matches += usize::from(one_each(old, new));
        if old > 1 || new > 1 {
            repeating.insert(column);
        }
    }
    let mut keys: Vec<_> = columns.into_values().filter(|key| !repeating.contains(&key.column)).collect();
    keys.sort_unstable_by_key(|key| std::cmp::Reverse((key.is_text, key.matches, key.column)));
    keys
}

impl Lists {
    fn new(sides: &[Side; 2], lists: [&[ObjectId]; 2]) -> Self {
        // An edit that adds the ids, or drops them, leaves nothing to compare them with.
        let has_ids = [OLD, NEW].iter().all(|it| lists[*it].iter().any(|row| sides[*it].field(*row, "id").is_some()));
        let rows = [OLD, NEW].map(|side| {
            let (list, side) = (lists[side], &sides[side]);
            let describe = |id: &ObjectId| Row {
                contents: side.contents[*id as usize].hash,
                family: side.literal(*id).or_else(|| side.field(*id, "id").filter(|_| has_ids)),
                name: side.field(*id, "name"),
                traits: side.traits(*id),
            };
            list.iter().map(describe).collect()
        });
        let [old, new] = lists.map(|list| (0..list.len()).collect());
        Self { keys: key_columns(&rows), rows, left: Candidates { old, new }, pairs: Vec::new() }
    }

    fn is_as_long(&self) -> bool {
        self.rows[OLD].len() == self.rows[NEW].len()
    }

    /// Pairs the rows of a family that have equal keys. `key` gets a row and its place.
    fn take<K: Eq + std::hash::Hash>(
        &mut self,
        key: impl Fn(&Row, usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) -> Vec<(usize, usize)> {
        let rows = &self.rows;
        self.left.by_key(|place, side| Some((rows[side][place].family, key(&rows[side][place], place)?)), fits)
    }

    fn record(&mut self, pairs: Vec<(usize, usize)>, is_sure: impl Fn(&Self, usize, usize) -> bool) {
        for (old, new) in pairs {
            self.pairs.push((old, new, is_sure(self, old, new)));
        }
    }

    /// Whether two rows have the same text in every column that could name them.
    fn agree_in_text(&self, old: usize, new: usize) -> bool {
        let (old, new) = (&self.rows[OLD][old], &self.rows[NEW][new]);
        let is_contradicted = |it: &&Trait| it.is_text && new.value(it.column).is_some_and(|value| value != it.value);
        old.traits.iter().filter(is_contradicted).all(|it| self.keys.iter().all(|key| key.column != it.column))
    }

    fn pair_all(&mut self) {
        let named = self.take(|row, _| row.family, one_each);
        self.record(named, |_, _, _| true);
        self.pair_unchanged();
        let named = self.take(|row, _| row.name, one_each);
        self.record(named, |_, _, _| true);
        if let Some(&KeyColumn { column, is_text, .. }) = self.keys.first() {
            let keyed = self.take(|row, _| row.value(column), one_each);
            // A number may be unique by chance, and may have been edited into another row's.
            let is_in_place = |lists: &Self, old, new| old == new && lists.is_as_long();
            self.record(keyed, |it, old, new| (is_text || is_in_place(it, old, new)) && it.agree_in_text(old, new));
        }
        self.pair_edited();
    }

    fn pair_unchanged(&mut self) {
        if self.is_as_long() {
            let in_place = self.take(|row, place| Some((place, row.contents)), one_each);
            self.record(in_place, |_, _, _| true);
        }
        let moved = self.take(|row, _| Some(row.contents), equally_many);
        // With nothing to name the rows, one may as well have been edited into what another was.
        let is_named = self.keys.first().is_some_and(|key| key.is_text);
        let is_sure = is_named || !self.is_as_long() || self.left.old.is_empty();
        self.record(moved, |_, _, _| is_sure);
        // Of some equal rows, any could be the one that has come or gone.
        let equal = self.take(|row, _| Some(row.contents), any_number);
        self.record(equal, |_, _, _| false);
    }

    fn pair_edited(&mut self) {
        // If all others are where they were, and these were one row or all alike, they have been edited in place.
        let are_alike = |places: &[usize], side: usize| {
            places.array_windows().all(|[a, b]| self.rows[side][*a].contents == self.rows[side][*b].contents)
        };
        let is_in_place = self.is_as_long()
            && self.pairs.iter().all(|(old, new, _)| old == new)
            && are_alike(&self.left.old, OLD)
            && are_alike(&self.left.new, NEW);
        if self.left.old.len() != self.left.new.len() {
            let rows = &self.rows;
            let likeness = |old: usize, new: usize| {
                let (old, new) = (&rows[OLD][old], &rows[NEW][new]);
                let ([shared, all], are_namesakes) =
                    (old.overlap(new), old.name.zip(new.name).is_none_or(|(a, b)| a == b));
                if old.family == new.family && are_namesakes { shared as f32 / all.max(1) as f32 } else { 0.0 }
            };
            let marks = |place: usize, side: usize| rows[side][place].traits.iter().map(hash).collect();
            let alike = self.left.by_score(0.5, marks, likeness);
            self.record(alike, |_, _, _| false);
        }
        let in_order = self.take(|_, _| Some(()), equally_many);
        self.record(in_order, |it, old, new| {
            let [shared, all] = it.rows[OLD][old].overlap(&it.rows[NEW][new]);
            is_in_place && it.agree_in_text(old, new) && all - shared <= (all / 2).max(1)
        });
    }
}

/// Pairs the objects of two lists.
pub(crate) fn pair_rows(sides: &[Side; 2], [old, new]: [&[ObjectId]; 2]) -> Vec<RowPair> {
    // Most lists have the same rows in the same order, and need no closer look.
    let mark = |side: &Side, row: ObjectId| side.field(row, "id").unwrap_or(side.contents[row as usize].hash);
    if old.len() == new.len() && old.iter().zip(new).all(|(a, b)| mark(&sides[OLD], *a) == mark(&sides[NEW], *b)) {
        return old.iter().zip(new).map(|(old, new)| RowPair { old: *old, new: *new, is_sure: true }).collect();
    }
    let mut lists = Lists::new(sides, [old, new]);
    lists.pair_all();
    lists.pairs.into_iter().map(|(a, b, is_sure)| RowPair { old: old[a], new: new[b], is_sure }).collect()
}
