//! The one order in which a game's mods load, whatever order they were named in.

use std::sync::Arc;

use crate::{Manifest, Package, Problem};

/// Sorts mods so that each follows what it `needs` and comes `after`, and otherwise by id.
pub fn load_order(game: &Package, mods: &[Arc<Package>]) -> Result<Vec<Arc<Package>>, Problem> {
    let mut waiting = mods.to_vec();
    waiting.sort_by(|a, b| a.id().cmp(b.id()));
    waiting.dedup_by(|a, b| a.id() == b.id() && a.hash == b.hash);
    for package in &waiting {
        check(package, game, &waiting)
            .map_err(|message| Problem::new(message).in_file(package.id(), Manifest::FILE))?;
    }
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let blocker = |package: &Package| {
            let mut earlier = package.manifest.needs.keys().chain(&package.manifest.after);
            earlier.find_map(|id| waiting.iter().position(|other| other.id() == id))
        };
        let Some(ready) = waiting.iter().position(|package| blocker(package).is_none()) else {
            let walk: Vec<usize> =
                std::iter::successors(Some(0), |at| blocker(&waiting[*at])).take(2 * waiting.len() + 1).collect();
            let tail = &walk[waiting.len()..];
            let length = tail[1..].iter().position(|at| *at == tail[0]).unwrap_or(0) + 2;
            let cycle: Vec<&str> = tail[..length].iter().map(|at| waiting[*at].id()).collect();
            let message = format!("these mods each wait for the next: {}", cycle.join(" → "));
            return Err(Problem::new(message).in_file(cycle[0], Manifest::FILE));
        };
        order.push(waiting.remove(ready));
    }
    Ok(order)
}

fn check(package: &Package, game: &Package, mods: &[Arc<Package>]) -> Result<(), String> {
    let (id, manifest) = (package.id(), &package.manifest);
    let find = |id: &str| mods.iter().map(Arc::as_ref).chain([game]).find(|other| other.id() == id);
    match &manifest.game {
        None => return Err(format!("{id} is a game; a mod's manifest says game = \"{}\"", game.id())),
        Some(other) if other != game.id() => return Err(format!("{id} is a mod for {other}, not for {}", game.id())),
        Some(_) => {}
    }
    if [game.id(), "std"].contains(&id) || mods.iter().filter(|other| other.id() == id).count() > 1 {
        return Err(format!("two different packages have the id {id}"));
    }
    for (need, range) in &manifest.needs {
        let found = &find(need).ok_or_else(|| format!("{id} needs {need} {range}, which is not on"))?.manifest.version;
        if !range.matches(found) {
            return Err(format!("{id} needs {need} {range}, but {need} is {found}"));
        }
    }
    match manifest.conflicts.iter().find(|other| find(other).is_some()) {
        Some(other) => Err(format!("{id} conflicts with {other}; switch one of them off")),
        None => Ok(()),
    }
}
