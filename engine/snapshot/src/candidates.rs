//! Pairs up two lists by a series of rules, the surest first. What one rule has paired, no later one can take.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

/// With more possible pairs than this, candidates are not compared each with each.
const MAX_COMPARED: usize = 1_000_000;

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

    /// Pairs those that score at least `least`, the best first.
    pub fn by_score(&mut self, least: f32, score: impl Fn(T, T) -> f32) -> Vec<(T, T)> {
        if self.old.len() * self.new.len() > MAX_COMPARED {
            return Vec::new();
        }
        let every = self.old.iter().flat_map(|old| self.new.iter().map(|new| (score(*old, *new), *old, *new)));
        let mut scored: Vec<_> = every.filter(|(score, ..)| *score >= least).collect();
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
