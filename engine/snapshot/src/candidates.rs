//! Pairs up two lists by a series of rules, the surest first. What one rule has paired, no later one can take.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// Each old candidate is scored against no more new ones than this, so that the work grows linearly.
const MAX_COMPARED: usize = 32;

/// The side of the code before an edit, as an index.
pub(crate) const OLD: usize = 0;
/// The side of the code after it.
pub(crate) const NEW: usize = 1;

/// Things of the old and the new side that are yet to be paired. Each rule takes out the pairs that it finds.
pub(crate) struct Candidates<T> {
    pub old: Vec<T>,
    pub new: Vec<T>,
}

impl<T: Copy + Eq + Hash> Candidates<T> {
    fn take(&mut self, pairs: Vec<(T, T)>) -> Vec<(T, T)> {
        let (old, new): (FxHashSet<T>, FxHashSet<T>) = pairs.iter().copied().unzip();
        self.old.retain(|it| !old.contains(it));
        self.new.retain(|it| !new.contains(it));
        pairs
    }

    /// Pairs those with equal keys, in order, where `fits` accepts how many each side has of that key.
    pub fn by_key<K: Eq + Hash>(
        &mut self,
        key: impl Fn(T, usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) -> Vec<(T, T)> {
        // A list beside the map, so that the result does not depend on the order of hashes.
        let mut groups = Vec::<[Vec<T>; 2]>::new();
        let mut places = FxHashMap::default();
        for (side, list) in [(OLD, &self.old), (NEW, &self.new)] {
            for &item in list {
                let Some(key) = key(item, side) else { continue };
                let place = *places.entry(key).or_insert(groups.len());
                if place == groups.len() {
                    groups.push(Default::default());
                }
                groups[place][side].push(item);
            }
        }
        let fitting = groups.into_iter().filter(|[old, new]| fits(old.len(), new.len()));
        self.take(fitting.flat_map(|[old, new]| old.into_iter().zip(new)).collect())
    }

    /// Pairs those that score at least `least`, the best first. Only those that share one of their `marks` can score.
    pub fn by_score(
        &mut self,
        least: f32,
        marks: impl Fn(T, usize) -> Vec<u64>,
        score: impl Fn(T, T) -> f32,
    ) -> Vec<(T, T)> {
        if self.old.is_empty() || self.new.is_empty() {
            return Vec::new();
        }
        let mut bearers = FxHashMap::<u64, Vec<usize>>::default();
        for (place, new) in self.new.iter().enumerate() {
            for mark in marks(*new, NEW) {
                bearers.entry(mark).or_default().push(place);
            }
        }
        let mut scored = Vec::new();
        for (place, old) in self.old.iter().enumerate() {
            let lists = marks(*old, OLD).into_iter().filter_map(|mark| bearers.get(&mark)).collect();
            let likely = likeliest(lists, place * self.new.len() / self.old.len());
            let scores = likely.into_iter().map(|new| (score(*old, self.new[new]), *old, self.new[new]));
            scored.extend(scores.filter(|(score, ..)| *score >= least));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut taken_old, mut taken_new) = (FxHashSet::default(), FxHashSet::default());
        let mut pairs = Vec::new();
        for (_, old, new) in scored {
            if !taken_old.contains(&old) && !taken_new.contains(&new) {
                taken_old.insert(old);
                taken_new.insert(new);
                pairs.push((old, new));
            }
        }
        self.take(pairs)
    }
}

/// The places worth comparing, in order, from lists of those that bear each mark. A rare mark says the most. Of the many
/// that bear a common one, those are taken that stand about where the candidate is `expected`.
fn likeliest(mut lists: Vec<&Vec<usize>>, expected: usize) -> Vec<usize> {
    lists.sort_by_key(|list| list.len());
    let mut places = Vec::new();
    for list in lists {
        let room = MAX_COMPARED - places.len();
        let start = list
            .partition_point(|place| *place < expected)
            .saturating_sub(room / 2)
            .min(list.len().saturating_sub(room));
        places.extend(list[start..].iter().take(room));
        places.sort_unstable();
        places.dedup();
    }
    places
}

/// For things that are alike in every way that matters, so that any of them may stand for any other.
pub(crate) fn any_number(_: usize, _: usize) -> bool {
    true
}

/// For a key that is evidence only if it is unique.
pub(crate) fn one_each(old: usize, new: usize) -> bool {
    (old, new) == (1, 1)
}

/// For pairing by order, which an insertion or a deletion would throw out.
pub(crate) fn equally_many(old: usize, new: usize) -> bool {
    old == new
}
