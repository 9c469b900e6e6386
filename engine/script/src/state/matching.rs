//! Which file, function literal and local of the old code is which of the new.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Blueprint;
use super::graph::Site;
use crate::syntax::{Literal, Variable};

/// With more candidates than this on both sides together, they are not compared each with each.
const MAX_COMPARED: usize = 1_000_000;

/// Things of the old and the new side that are yet to be paired. Each rule takes out the pairs that it finds.
pub(super) struct Candidates<T> {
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
        let (mut groups, mut places) = (Vec::<[Vec<T>; 2]>::new(), FxHashMap::default());
        for (side, list) in [&self.old, &self.new].into_iter().enumerate() {
            for (item, key) in list.iter().filter_map(|item| Some((*item, key(*item, side)?))) {
                let place = *places.entry(key).or_insert(groups.len());
                groups.resize_with(groups.len().max(place + 1), Default::default);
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
        let (mut old, mut new) = (FxHashSet::default(), FxHashSet::default());
        let free = scored
            .into_iter()
            .filter(|(_, a, b)| !old.contains(a) && !new.contains(b) && old.insert(*a) && new.insert(*b));
        let pairs = free.map(|(_, a, b)| (a, b)).collect();
        self.take(pairs)
    }
}

pub(super) fn any_number(_: usize, _: usize) -> bool {
    true
}

pub(super) fn one_each(old: usize, new: usize) -> bool {
    (old, new) == (1, 1)
}

pub(super) fn equally_many(old: usize, new: usize) -> bool {
    old == new
}

impl Blueprint {
    pub(super) fn literal(&self, (file, number): Site) -> &Literal {
        &self.files[file as usize].1.literals[number as usize]
    }

    pub(super) fn variable(&self, (file, number): Site) -> &Variable {
        &self.files[file as usize].1.variables[number as usize]
    }

    /// The variable in each slot of a literal's closures.
    pub(super) fn captured(&self, literal: Site) -> impl Iterator<Item = Site> {
        self.literal(literal).slots.iter().map(move |slot| (literal.0, *slot))
    }

    pub(super) fn is_file_level(&self, variable: Site) -> bool {
        self.literal((variable.0, self.variable(variable).owner)).parent.is_none()
    }

    fn package(&self, file: u32) -> &str {
        self.files[file as usize].0.split('/').next().unwrap_or_default()
    }

    fn main(&self, file: u32) -> Site {
        (file, self.files[file as usize].1.literals.len() as u32 - 1)
    }

    fn sites(&self, count: impl Fn(&crate::syntax::Outline) -> usize) -> Vec<Site> {
        (0..)
            .zip(&self.files)
            .flat_map(|(file, (_, outline))| (0..count(outline) as u32).map(move |number| (file, number)))
            .collect()
    }

    /// What each of some literals gives rise to, gathered by that.
    fn gather<I: IntoIterator<Item = Site>>(&self, keys: impl Fn(Site) -> I) -> FxHashMap<Site, Vec<Site>> {
        let mut gathered = FxHashMap::<Site, Vec<Site>>::default();
        for literal in self.sites(|outline| outline.literals.len()) {
            keys(literal).into_iter().for_each(|key| gathered.entry(key).or_default().push(literal));
        }
        gathered
    }
}

/// From the old code to the new.
#[derive(Default)]
pub(super) struct Matching {
    pub files: Vec<(u32, u32)>,
    pub literals: FxHashMap<Site, Site>,
    /// Old literals that were matched by their place alone.
    pub doubtful: FxHashSet<Site>,
    pub variables: FxHashMap<Site, Site>,
}

impl Matching {
    pub fn new(old: &Blueprint, new: &Blueprint) -> Self {
        let (sides, mut matching) = ([old, new], Self::default());
        let mut files =
            Candidates { old: (0..old.files.len() as u32).collect(), new: (0..new.files.len() as u32).collect() };
        matching.files = files.by_key(|file, side| Some(&sides[side].files[file as usize].0), one_each);
        let likeness = |a, b| {
            if old.package(a) == new.package(b) {
                old.literal(old.main(a)).likeness(new.literal(new.main(b)))
            } else {
                0.0
            }
        };
        matching.files.extend(files.by_score(0.5, likeness));
        matching.match_literals(sides);
        matching.match_variables(sides);
        matching
    }

    fn match_literals(&mut self, sides @ [old, new]: [&Blueprint; 2]) {
        let children = sides.map(|side| side.gather(|site| side.literal(site).parent.map(|parent| (site.0, parent))));
        let mut parents: VecDeque<(Site, Site)> = self.files.iter().map(|&(a, b)| (old.main(a), new.main(b))).collect();
        self.literals.extend(parents.iter().copied());
        let (literal, mut taken) = (|site: Site, side: usize| sides[side].literal(site), FxHashSet::default());
        let likeness = |a: Site, b: Site| old.literal(a).likeness(new.literal(b));
        for is_last_round in [false, true] {
            while let Some((a, b)) = parents.pop_front() {
                let [mut old_ones, mut new_ones] =
                    [children[0].get(&a), children[1].get(&b)].map(|list| list.cloned().unwrap_or_default());
                old_ones.retain(|site| !self.literals.contains_key(site));
                new_ones.retain(|site| !taken.contains(site));
                let mut inner = Candidates { old: old_ones, new: new_ones };
                let mut pairs =
                    inner.by_key(|site, side| Some((&literal(site, side).label, literal(site, side).text)), any_number);
                let namesakes = |a, b| if old.literal(a).label == new.literal(b).label { likeness(a, b) } else { 0.0 };
                pairs.extend(inner.by_score(0.5, namesakes));
                let by_place = inner.by_key(|site, side| Some(&literal(site, side).label), equally_many);
                // A function with no namesake cannot have been mistaken for one.
                let siblings = children[0].get(&a).map_or(&[][..], Vec::as_slice);
                let has_namesake = |it: &Site| {
                    siblings.iter().any(|other| other != it && old.literal(*other).label == old.literal(*it).label)
                };
                self.doubtful.extend(by_place.iter().map(|(a, _)| *a).filter(has_namesake));
                pairs.extend(by_place);
                pairs.extend(inner.by_key(|site, side| Some(literal(site, side).text), equally_many));
                pairs.extend(inner.by_score(0.6, likeness));
                taken.extend(pairs.iter().map(|(_, b)| *b));
                self.literals.extend(pairs.iter().copied());
                parents.extend(pairs);
            }
            if !is_last_round {
                // What is left may have moved to another function or file.
                let [mut old_ones, mut new_ones] = sides.map(|side| side.sites(|outline| outline.literals.len()));
                old_ones.retain(|site| !self.literals.contains_key(site) && old.literal(*site).parent.is_some());
                new_ones.retain(|site| !taken.contains(site) && new.literal(*site).parent.is_some());
                let key = |site: Site, side: usize| Some((sides[side].package(site.0), literal(site, side).text));
                parents.extend(Candidates { old: old_ones, new: new_ones }.by_key(key, one_each));
                taken.extend(parents.iter().map(|(_, b)| *b));
                self.literals.extend(parents.iter().copied());
            }
        }
    }

    fn match_variables(&mut self, sides @ [old, new]: [&Blueprint; 2]) {
        let users = sides.map(|side| side.gather(|literal| side.captured(literal)));
        let in_new_terms =
            |literal: Site, side: usize| if side == 0 { self.literals.get(&literal).copied() } else { Some(literal) };
        let owner = |site: Site, side: usize| in_new_terms((site.0, sides[side].variable(site).owner), side);
        let users_of = |site: Site, side: usize| users[side].get(&site).map_or(&[][..], Vec::as_slice);
        // From 0 to 1: how far the same functions use the two.
        let overlap = |a: Site, b: Site| {
            let shared = users_of(a, 0)
                .iter()
                .filter(|user| in_new_terms(**user, 0).is_some_and(|user| users_of(b, 1).contains(&user)))
                .count();
            shared as f32 / (users_of(a, 0).len() + users_of(b, 1).len() - shared).max(1) as f32
        };
        let [old_ones, new_ones] = sides.map(|side| side.sites(|outline| outline.variables.len()));
        let mut left = Candidates { old: old_ones, new: new_ones };
        let name = |site: Site, side: usize| Some((owner(site, side)?, &sides[side].variable(site).name));
        let mut pairs = left.by_key(name, one_each);
        let is_same_scope = |a, b| {
            owner(a, 0) == owner(b, 1)
                || (old.is_file_level(a) && new.is_file_level(b) && old.package(a.0) == new.package(b.0))
        };
        let namesakes = |a, b| {
            if old.variable(a).name == new.variable(b).name && is_same_scope(a, b) { overlap(a, b) } else { 0.0 }
        };
        pairs.extend(left.by_score(0.01, namesakes));
        pairs.extend(left.by_key(name, equally_many));
        // A local with the same first value and the same users, under another name, has been renamed.
        let role = |site: Site, side: usize| {
            let mut users =
                users_of(site, side).iter().map(|user| in_new_terms(*user, side)).collect::<Option<Vec<_>>>()?;
            users.sort_unstable();
            Some((owner(site, side)?, sides[side].variable(site).first_value, users))
        };
        pairs.extend(left.by_key(role, one_each));
        self.variables = pairs.into_iter().collect();
    }
}
