//! Installing and removing packages, and switching mods on and off.

use std::path::Path;
use std::sync::Arc;

use reprise_packages::{Package, Problem, load_order};

use crate::copies::{about, replace, spare};
use crate::{Library, Preferences};

impl Library {
    /// The packages with those ids, and what is wrong with any that cannot be read.
    fn by_ids<'a>(&self, ids: impl IntoIterator<Item = &'a String>) -> (Vec<Arc<Package>>, Vec<Problem>) {
        let (mut packages, mut problems) = (Vec::new(), Vec::new());
        for id in ids {
            match self.by_id(id) {
                Ok(package) => packages.push(package),
                Err(problem) => problems.push(problem),
            }
        }
        (packages, problems)
    }

    /// Every installed or bundled package by id, and what is wrong with those that cannot be read.
    pub fn all(&self) -> (Vec<Arc<Package>>, Vec<Problem>) {
        self.by_ids(&self.ids())
    }

    /// Writes a package as a zip.
    pub fn write_zip(&self, package: &Package, path: &Path) -> Result<(), Problem> {
        replace(self.storage(), path, &[&package.to_zip()?])
    }

    /// Copies a folder or a zip into the user's data, in place of any installed zip of that id, which is set aside.
    pub fn install(&self, path: &Path) -> Result<Arc<Package>, Problem> {
        let (package, storage) = (self.open(path)?, self.storage());
        let (id, is_mod) = (package.id(), package.manifest.game.is_some());
        package.file("main.lua")?;
        if let Some(folder) = self.installed(id).filter(|path| storage.is_folder(path)) {
            let message = format!("{id} is installed as a folder, which may hold your own work; move it away first");
            return Err(about(&folder, message));
        }
        if self.by_id(id).is_ok_and(|other| other.manifest.game.is_some() != is_mod) || id == "std" {
            return Err(Problem::new(format!("the id {id} is taken by another sort of package")));
        }
        let shelf = if is_mod { "mods" } else { "games" };
        let (zip, place) = (package.to_zip()?, self.home.path(format!("{shelf}/{id}.zip")));
        let _lock = self.home.lock()?;
        spare(storage, &place, || storage.read(&place).is_ok_and(|earlier| earlier == zip))?;
        replace(storage, &place, &[&zip])?;
        Ok(package)
    }

    /// Deletes an installed zip. A folder is moved to `removed/` instead, since it may hold someone's own work.
    pub fn uninstall(&self, id: &str) -> Result<(), Problem> {
        let Some(path) = self.installed(id) else {
            self.by_id(id)?;
            return Err(Problem::new(format!("{id} is bundled; it can be switched off, but not removed")));
        };
        let storage = self.storage();
        let removed = if storage.is_folder(&path) {
            let mut places = (1..).map(|copy| self.home.path(format!("removed/{id}-{copy}")));
            storage.rename(&path, &places.find(|place| !storage.exists(place)).unwrap_or_default())
        } else {
            storage.remove(&path)
        };
        removed.map_err(|error| about(&path, format!("cannot remove it: {error}")))
    }

    /// Adds to `mods` each of the `enabled` that is for `game` and can be loaded. Returns why any cannot.
    pub fn add_enabled(&self, game: &Package, mods: &mut Vec<Arc<Package>>, enabled: &[String]) -> Vec<Problem> {
        let named = mods.len();
        let (others, mut problems) = self.by_ids(enabled.iter().filter(|id| mods.iter().all(|it| it.id() != *id)));
        mods.extend(others.into_iter().filter(|it| it.manifest.game.as_deref() == Some(game.id())));
        while let Err(problem) = load_order(game, mods) {
            let Some(place) = mods[named..].iter().position(|it| it.id() == problem.package) else { break };
            let left_out = mods.remove(named + place);
            problems.push(problem.help(format!("{} is left out", left_out.id())));
        }
        problems
    }

    /// Switches a mod on with all that it needs, or off with all that need it. If it cannot be on, nothing changes.
    pub fn switch(&self, preferences: &mut Preferences, id: &str, on: bool) -> Result<(), Problem> {
        if on {
            return self.switch_on(preferences, id);
        }
        let mut going = vec![id.to_string()];
        while let Some(id) = going.pop() {
            preferences.mods.remove(&id);
            let needs_it = |other: &&String| self.by_id(other).is_ok_and(|it| it.manifest.needs.contains_key(&id));
            going.extend(preferences.mods.iter().filter(needs_it).cloned());
        }
        Ok(())
    }

    fn switch_on(&self, preferences: &mut Preferences, id: &str) -> Result<(), Problem> {
        let package = self.by_id(id)?;
        let target = package.manifest.game.clone().ok_or_else(|| Problem::new(format!("{id} is a game, not a mod")))?;
        // A mod may be for a game that is played from a folder, against which nothing can be checked here.
        let Ok(game) = self.by_id(&target) else {
            preferences.mods.insert(id.into());
            return Ok(());
        };
        let others: Vec<_> = preferences.mods.iter().filter(|other| *other != id).cloned().collect();
        let mut mods = Vec::new();
        self.add_enabled(&game, &mut mods, &others);
        let (_, mods) = self.with_needs(package, mods)?;
        preferences.mods.extend(load_order(&game, &mods)?.iter().map(|it| it.id().to_string()));
        Ok(())
    }
}
