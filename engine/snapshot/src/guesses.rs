//! Which objects of the old load have their partners only by a guess.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::blueprint::Blueprint;
use crate::graph::{Object, ObjectId, Val};

/// For each object that can be reached only through one that was `guessed`, that one. Whatever
/// has a way of its own, such as a file-level local that a guessed row's closure shares, is as sure as that way.
pub(crate) fn resting_on(old: &Blueprint, guessed: &FxHashSet<ObjectId>) -> FxHashMap<ObjectId, ObjectId> {
    let mut resting = FxHashMap::default();
    if guessed.is_empty() {
        return resting;
    }
    let objects = &old.graph.objects;
    let mut is_reached = vec![false; objects.len()];
    // Returns what it has reached, which is no other of the guessed.
    let mut reach = |mut pending: Vec<ObjectId>, own: Option<ObjectId>| {
        let mut reached = Vec::new();
        while let Some(id) = pending.pop() {
            if !is_reached[id as usize] && (own == Some(id) || !guessed.contains(&id)) {
                is_reached[id as usize] = true;
                reached.push(id);
                pending.extend(objects[id as usize].values().filter_map(Val::object));
            }
        }
        reached
    };
    let mut roots = vec![0];
    for object in objects {
        if let Object::Closure { literal, slots } = object {
            let locals = old.captured(*literal).zip(slots).filter(|(variable, _)| old.is_file_level(*variable));
            roots.extend(locals.filter_map(|(_, slot)| slot.object()));
        }
    }
    reach(roots, None);
    let mut in_order = Vec::from_iter(guessed.iter().copied());
    in_order.sort_unstable();
    for guess in in_order {
        resting.extend(reach(vec![guess], Some(guess)).into_iter().map(|id| (id, guess)));
    }
    resting
}
