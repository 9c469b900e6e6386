//! The files that hold games' stores. Only the keys that play has changed are written, over what a file holds by then,
//! so neither a run that began without the rest nor another process can lose any.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use reprise_packages::Problem;
use reprise_vm::{Plain, Store};

use crate::Home;
use crate::container::{self, Stored};
use crate::copies::{read_or_set_aside, spare};

impl Stored for Store {
    const SORT: u8 = b'd';
    const VERSION: u32 = 1;
}

/// Sets each key that `changes` has, and takes out those that it has as `nil`.
pub(crate) fn apply(changes: &Store, store: &mut Store) {
    for (package, changes) in changes {
        let own = store.entry(package.clone()).or_default();
        for (key, value) in changes {
            match value {
                Plain::Nil => own.remove(key),
                _ => own.insert(key.clone(), value.clone()),
            };
        }
    }
}

fn value<'a>(store: &'a Store, package: &str, key: &str) -> &'a Plain {
    store.get(package).and_then(|own| own.get(key)).unwrap_or(&Plain::Nil)
}

/// Whether two values are the same, NaN included.
fn is_same(a: &Plain, b: &Plain) -> bool {
    a == b || container::pack(a) == container::pack(b)
}

#[derive(Default)]
struct File {
    /// As this process last read or wrote each key.
    known: Store,
    unwritten: Store,
    /// The packages and keys that another process has written too, and for which a copy has been kept.
    contested: BTreeSet<(String, String)>,
}

impl File {
    fn write(&mut self, home: &Home, game: &str) -> Result<(), Problem> {
        let (path, _lock) = (path(home, game), home.lock()?);
        let found = container::read::<Store>(home.storage(), &path).ok();
        let mut overwritten = BTreeSet::new();
        for (package, changes) in &self.unwritten {
            for (key, own) in changes {
                let theirs = found.as_ref().map_or(&Plain::Nil, |found| value(found, package, key));
                if ![&Plain::Nil, own, value(&self.known, package, key)].iter().any(|it| is_same(it, theirs)) {
                    overwritten.insert((package.clone(), key.clone()));
                }
            }
        }
        spare(home.storage(), &path, || found.is_some() && overwritten.is_subset(&self.contested))?;
        let mut store = found.unwrap_or_else(|| self.known.clone());
        apply(&self.unwritten, &mut store);
        container::write(home.storage(), &path, &store)?;
        self.contested.append(&mut overwritten);
        apply(&std::mem::take(&mut self.unwritten), &mut self.known);
        Ok(())
    }
}

fn path(home: &Home, game: &str) -> PathBuf {
    home.path(format!("stores/{game}.store"))
}

/// What games have put in `store`, by game.
#[derive(Default)]
pub struct Stores(BTreeMap<String, File>);

impl Stores {
    /// That of a game and all its mods, with whatever is yet to be written. A file that cannot be read is set aside
    /// and reported.
    pub fn read(&mut self, home: &Home, game: &str) -> (Store, Option<Problem>) {
        let (mut store, problem) = read_or_set_aside::<Store>(home.storage(), &path(home, game), container::read);
        let file = self.0.entry(game.into()).or_default();
        file.known = store.clone();
        apply(&file.unwritten, &mut store);
        (store, problem)
    }

    /// Takes in what a game has changed.
    pub fn note(&mut self, game: &str, changes: Store) {
        let unwritten = &mut self.0.entry(game.into()).or_default().unwritten;
        for (package, changes) in changes {
            unwritten.entry(package).or_default().extend(changes);
        }
    }

    /// Writes all changes. Those that cannot be written stay for the next try.
    pub fn write(&mut self, home: &Home) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (game, file) in self.0.iter_mut().filter(|(_, file)| !file.unwritten.is_empty()) {
            if let Err(problem) = file.write(home, game) {
                problems.push(problem);
            }
        }
        problems
    }
}
