//! Which file, function literal and local of the old code is which of the new.
//!
//! An edit changes little, so most things keep either their name or their text, and nearly all keep their place. Each
//! step here narrows the next: matched files bound where literals are looked for, and matched literals say which locals
//! have the same owner and the same users.

use std::collections::VecDeque;

use reprise_outline::Outline;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blueprint::Blueprint;
use crate::candidates::{Candidates, NEW, OLD, any_number, equally_many, one_each};
use crate::graph::Site;
use crate::side::hash;

type Sides<'a> = [&'a Blueprint; 2];

impl Blueprint {
    fn package(&self, file: u32) -> &str {
        self.files[file as usize].0.split('/').next().unwrap_or_default()
    }

    /// The literal that is a whole file.
    fn main(&self, file: u32) -> Site {
        (file, self.files[file as usize].1.literals.len() as u32 - 1)
    }

    fn sites(&self, count: impl Fn(&Outline) -> usize) -> Vec<Site> {
        (0..)
            .zip(&self.files)
            .flat_map(|(file, (_, outline))| (0..count(outline) as u32).map(move |number| (file, number)))
            .collect()
    }

    /// The words of a literal, as marks that only those of the same `group` share.
    fn words(&self, literal: Site, group: &str) -> Vec<u64> {
        self.literal(literal).sketch.iter().map(|word| hash((group, word))).collect()
    }

    /// Every literal, listed in order under each of its keys.
    fn group_literals<I: IntoIterator<Item = Site>>(&self, keys: impl Fn(Site) -> I) -> FxHashMap<Site, Vec<Site>> {
        let mut groups = FxHashMap::<Site, Vec<Site>>::default();
        for literal in self.sites(|outline| outline.literals.len()) {
            for key in keys(literal) {
                groups.entry(key).or_default().push(literal);
            }
        }
        groups
    }
}

/// From the old code to the new.
#[derive(Default)]
pub(crate) struct Matching {
    pub files: Vec<(u32, u32)>,
    pub literals: FxHashMap<Site, Site>,
    /// The new literals that have a match.
    taken: FxHashSet<Site>,
    /// Old literals that were matched by their place alone.
    pub doubtful: FxHashSet<Site>,
    /// Old literals whose match has another name and only a similar text. It may be another function, and so it never
    /// stands in for the old one. It only says where to look for the unchanged functions and the locals inside.
    lookalikes: FxHashSet<Site>,
    pub variables: FxHashMap<Site, Site>,
}

impl Matching {
    pub fn new(old: &Blueprint, new: &Blueprint) -> Self {
        let mut matching = Self::default();
        matching.match_files([old, new]);
        matching.match_literals([old, new]);
        matching.match_variables([old, new]);
        matching
    }

    /// The new code of a function, unless it is gone.
    pub fn successor(&self, literal: Site) -> Option<Site> {
        self.literals.get(&literal).copied().filter(|_| !self.lookalikes.contains(&literal))
    }

    /// By name, and then by likeness within a package, for a file that was renamed.
    fn match_files(&mut self, sides @ [old, new]: Sides) {
        let numbers = |side: &Blueprint| (0..side.files.len() as u32).collect();
        let mut files = Candidates { old: numbers(old), new: numbers(new) };
        self.files = files.by_key(|file, side| Some(&sides[side].files[file as usize].0), one_each);
        let likeness = |a, b| {
            if old.package(a) == new.package(b) {
                old.literal(old.main(a)).likeness(new.literal(new.main(b)))
            } else {
                0.0
            }
        };
        let words = |file, side: usize| sides[side].words(sides[side].main(file), sides[side].package(file));
        self.files.extend(files.by_score(0.5, words, likeness));
    }

    /// From each file inward. Then come the functions that have moved, and what is inside those.
    fn match_literals(&mut self, sides @ [old, new]: Sides) {
        let parent = |side: &Blueprint, site: Site| side.literal(site).parent.map(|parent| (site.0, parent));
        let children = sides.map(|side| side.group_literals(|site| parent(side, site)));
        let mains = self.files.iter().map(|&(a, b)| (old.main(a), new.main(b))).collect();
        self.match_inward(sides, &children, mains);

        // With no place or name to go by, only a text that is unique in its package is enough.
        let [mut old_ones, mut new_ones] = sides.map(|side| side.sites(|outline| outline.literals.len()));
        old_ones.retain(|site| !self.literals.contains_key(site) && parent(old, *site).is_some());
        new_ones.retain(|site| !self.taken.contains(site) && parent(new, *site).is_some());
        let text = |site: Site, side: usize| Some((sides[side].package(site.0), sides[side].literal(site).text));
        let moved = Candidates { old: old_ones, new: new_ones }.by_key(text, one_each);
        self.match_inward(sides, &children, moved);
    }

    fn record(&mut self, pairs: &[(Site, Site)]) {
        self.taken.extend(pairs.iter().map(|(_, new)| *new));
        self.literals.extend(pairs.iter().copied());
    }

    /// Takes some pairs as matched, and then matches what stands inside each pair, level by level.
    fn match_inward(&mut self, sides: Sides, children: &[FxHashMap<Site, Vec<Site>>; 2], pairs: Vec<(Site, Site)>) {
        self.record(&pairs);
        let mut parents = VecDeque::from(pairs);
        while let Some((old, new)) = parents.pop_front() {
            let of = |side: usize, parent: Site| children[side].get(&parent).map_or(&[][..], Vec::as_slice);
            let pairs = self.match_siblings(sides, [of(OLD, old), of(NEW, new)], self.lookalikes.contains(&old));
            self.record(&pairs);
            parents.extend(pairs);
        }
    }

    fn match_siblings(
        &mut self,
        sides @ [old, new]: Sides,
        [old_ones, new_ones]: [&[Site]; 2],
        is_in_lookalike: bool,
    ) -> Vec<(Site, Site)> {
        let mut left = Candidates {
            old: old_ones.iter().copied().filter(|site| !self.literals.contains_key(site)).collect(),
            new: new_ones.iter().copied().filter(|site| !self.taken.contains(site)).collect(),
        };
        let label = |site: Site, side: usize| &sides[side].literal(site).label;
        let text = |site: Site, side: usize| sides[side].literal(site).text;
        // Unchanged.
        let mut pairs = left.by_key(|site, side| Some((label(site, side), text(site, side))), any_number);
        let likeness = |a: Site, b: Site| old.literal(a).likeness(new.literal(b));
        if !is_in_lookalike {
            // Edited under the same name.
            let words = |site: Site, side: usize| sides[side].words(site, label(site, side));
            pairs.extend(left.by_score(0.5, words, likeness));
            // Rewritten under the same name. That is a guess only if there was a namesake to mistake it for.
            let mut namesakes = FxHashMap::<&String, usize>::default();
            for site in old_ones {
                *namesakes.entry(label(*site, OLD)).or_default() += 1;
            }
            for (a, b) in left.by_key(|site, side| Some(label(site, side)), equally_many) {
                if namesakes[label(a, OLD)] > 1 {
                    self.doubtful.insert(a);
                }
                pairs.push((a, b));
            }
        }
        // Renamed.
        pairs.extend(left.by_key(|site, side| Some(text(site, side)), equally_many));
        for (a, b) in left.by_score(0.6, |site, side| sides[side].words(site, ""), likeness) {
            self.lookalikes.insert(a);
            pairs.push((a, b));
        }
        pairs
    }

    fn match_variables(&mut self, sides @ [old, new]: Sides) {
        let users = sides.map(|side| side.group_literals(|literal| side.captured(literal)));
        let in_new_terms =
            |literal: Site, side: usize| if side == OLD { self.literals.get(&literal).copied() } else { Some(literal) };
        let owner = |site: Site, side: usize| in_new_terms((site.0, sides[side].variable(site).owner), side);
        let users_of = |site: Site, side: usize| users[side].get(&site).map_or(&[][..], Vec::as_slice);
        // From 0 to 1: how far the same functions use the two.
        let overlap = |a: Site, b: Site| {
            let uses_both =
                |user: &&Site| in_new_terms(**user, OLD).is_some_and(|it| users_of(b, NEW).binary_search(&it).is_ok());
            let shared = users_of(a, OLD).iter().filter(uses_both).count();
            shared as f32 / (users_of(a, OLD).len() + users_of(b, NEW).len() - shared).max(1) as f32
        };
        let [old_ones, new_ones] = sides.map(|side| side.sites(|outline| outline.variables.len()));
        let mut left = Candidates { old: old_ones, new: new_ones };

        // The only local of its name in its function.
        let name = |site: Site, side: usize| Some((owner(site, side)?, &sides[side].variable(site).name));
        let mut pairs = left.by_key(name, one_each);

        // Namesakes, in one function or moved to another file, are told apart by who uses them, or else by their order.
        let is_same_scope = |a, b| {
            owner(a, OLD) == owner(b, NEW)
                || (old.is_file_level(a) && new.is_file_level(b) && old.package(a.0) == new.package(b.0))
        };
        let namesakes = |a, b| {
            if old.variable(a).name == new.variable(b).name && is_same_scope(a, b) { overlap(a, b) } else { 0.0 }
        };
        let uses = |site: Site, side: usize| {
            let users = users_of(site, side).iter().filter_map(|user| in_new_terms(*user, side));
            users.map(|user| hash((&sides[side].variable(site).name, user))).collect()
        };
        pairs.extend(left.by_score(0.01, uses, namesakes));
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
