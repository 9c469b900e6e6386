//! Each package's data that outlasts a run. What it held at the start is part of the game's state.

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use reprise_packages::Problem;
use reprise_program::Plain;

use crate::values::Checked;

/// Packages' lasting data, by package and key.
pub type Store = BTreeMap<String, BTreeMap<String, Plain>>;

/// The stores as one VM has them.
#[derive(Default)]
pub struct Stores {
    store: RefCell<Store>,
    /// What each package's weighs, once that has been worked out.
    bytes: RefCell<BTreeMap<String, usize>>,
    /// Each package and key that has changed since the changes were last taken.
    changed: RefCell<BTreeSet<(String, String)>>,
}

fn weight(value: &Plain) -> usize {
    let held = match value {
        Plain::Text(bytes) => bytes.len(),
        Plain::Table(entries) => entries.iter().map(|(key, value)| weight(key) + weight(value)).sum(),
        _ => 0,
    };
    size_of::<Plain>() + held
}

impl Stores {
    /// What one package's store may hold.
    pub const MAX_BYTES: usize = 16 << 20;

    /// All that they hold.
    pub fn all(&self) -> Ref<'_, Store> {
        self.store.borrow()
    }

    /// What a package has under a key.
    pub fn get(&self, package: &str, key: &str) -> Option<Ref<'_, Plain>> {
        Ref::filter_map(self.store.borrow(), |store| store.get(package)?.get(key)).ok()
    }

    /// Sets a key, or with `nil` takes it out.
    pub fn set(&self, package: &str, key: &str, value: Plain) -> Checked<()> {
        let (store, bytes) = (&mut *self.store.borrow_mut(), &mut *self.bytes.borrow_mut());
        let room = |key: &str, value: &Plain| key.len() + weight(value);
        let own = store.get(package);
        let weigh_all = || own.into_iter().flatten().map(|(key, value)| room(key, value)).sum();
        let total = bytes.entry(package.into()).or_insert_with(weigh_all);
        let old = own.and_then(|own| own.get(key));
        let others = *total - old.map_or(0, |old| room(key, old));
        let needed = room(key, &value);
        if others + needed > Self::MAX_BYTES {
            return Err(Problem::new("a package's store holds at most 16 MiB"));
        }
        if *old.unwrap_or(&Plain::Nil) != value {
            self.changed.borrow_mut().insert((package.into(), key.into()));
        }
        let own = store.entry(package.into()).or_default();
        if value == Plain::Nil {
            *total = others;
            own.remove(key);
        } else {
            *total = others + needed;
            own.insert(key.into(), value);
        }
        Ok(())
    }

    /// Each key that has changed since the last call, with its value, which may be `nil`.
    pub fn take_changes(&self) -> Store {
        let mut changes = Store::new();
        for (package, key) in self.changed.take() {
            let value = self.get(&package, &key).map(|value| value.clone()).unwrap_or_default();
            changes.entry(package).or_default().insert(key, value);
        }
        changes
    }

    pub(crate) fn capture(&self) -> Store {
        self.store.borrow().clone()
    }

    pub(crate) fn restore(&self, saved: Store) {
        self.store.replace(saved);
        self.bytes.borrow_mut().clear();
    }
}
