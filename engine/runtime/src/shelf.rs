//! Installing and removing packages, and switching mods on and off.

use std::path::Path;
use std::sync::Arc;

use reprise_packages::{Package, Problem, load_order};

use crate::disk::{about, replace, spare};
use crate::{Library, Preferences};

impl Library {
    /// Every installed or bundled package by id, and what is wrong with those that cannot be read.
    pub fn all(&self) -> (Vec<Arc<Package>>, Vec<Problem>) {
        let mut problems = Vec::new();
        (
            self.ids().iter().filter_map(|id| self.by_id(id).map_err(|problem| problems.push(problem)).ok()).collect(),
            problems,
        )
    }

    /// Writes a package as a zip.
    pub fn write_zip(package: &Package, path: &Path) -> Result<(), Problem> {
        replace(path, &[&package.to_zip()?])
    }

    /// Copies a folder or a zip into the user's data, in place of any installed zip of that id, which is set aside.
    pub fn install(&self, path: &Path) -> Result<Arc<Package>, Problem> {
        let package = Package::open(path)?;
        package.file("main.lua")?;
        if let Some(folder) = self.installed(package.id()).filter(|path| path.is_dir()) {
            return Err(about(
                &folder,
                format!("{} is installed as a folder, which may hold your own work; move it away first", package.id()),
            ));
        }
        if self.by_id(package.id()).is_ok_and(|other| other.manifest.game.is_some() != package.manifest.game.is_some())
            || package.id() == "std"
        {
            return Err(Problem::new(format!("the id {} is taken by another sort of package", package.id())));
        }
        let shelf = if package.manifest.game.is_some() { "mods" } else { "games" };
        let (zip, place) = (package.to_zip()?, self.home.path(format!("{shelf}/{}.zip", package.id())));
        let _lock = self.home.lock()?;
        spare(&place, || std::fs::read(&place).is_ok_and(|earlier| earlier == zip))?;
        replace(&place, &[&zip]).map(|()| Arc::new(package))
    }

    /// Deletes an installed zip. A folder is moved to `removed/` instead, since it may hold someone's own work.
    pub fn uninstall(&self, id: &str) -> Result<(), Problem> {
        let Some(path) = self.installed(id) else {
            return self
                .by_id(id)
                .and(Err(Problem::new(format!("{id} is bundled; it can be switched off, but not removed"))));
        };
        let bin = (1..)
            .map(|copy| self.home.path(format!("removed/{id}-{copy}")))
            .find(|place| !place.exists())
            .unwrap_or_default();
        let moved = || std::fs::create_dir_all(self.home.path("removed")).and_then(|()| std::fs::rename(&path, bin));
        if path.is_dir() { moved() } else { std::fs::remove_file(&path) }
            .map_err(|error| about(&path, format!("cannot remove it: {error}")))
    }

    /// Adds to `mods` each of the `enabled` that is for `game` and can be loaded. Returns why any cannot.
    pub fn add_enabled(&self, game: &Package, mods: &mut Vec<Arc<Package>>, enabled: &[String]) -> Vec<Problem> {
        let (mut problems, named) = (Vec::new(), mods.len());
        let others = enabled.iter().filter(|id| mods.iter().all(|it| it.id() != *id));
        let others: Vec<_> =
            others.filter_map(|id| self.by_id(id).map_err(|problem| problems.push(problem)).ok()).collect();
        mods.extend(others.into_iter().filter(|it| it.manifest.game.as_deref() == Some(game.id())));
        while let Err(problem) = load_order(game, mods) {
            let Some(place) = mods[named..].iter().position(|it| it.id() == problem.package) else { break };
            problems.push(problem.help(format!("{} is left out", mods.remove(named + place).id())));
        }
        problems
    }

    /// Switches a mod on with all that it needs, or off with all that need it. If it cannot be on, nothing changes.
    pub fn switch(&self, preferences: &mut Preferences, id: &str, on: bool) -> Result<(), Problem> {
        if !on {
            let mut going = vec![id.to_string()];
            while let Some(id) = going.pop() {
                preferences.mods.remove(&id);
                going.extend(
                    preferences
                        .mods
                        .iter()
                        .filter(|other| self.by_id(other).is_ok_and(|it| it.manifest.needs.contains_key(&id)))
                        .cloned(),
                );
            }
            return Ok(());
        }
        let package = self.by_id(id)?;
        let target = package.manifest.game.clone().ok_or_else(|| Problem::new(format!("{id} is a game, not a mod")))?;
        // A mod may be for a game that is played from a folder, against which nothing can be checked here.
        let Ok(game) = self.by_id(&target) else { return Ok(_ = preferences.mods.insert(id.into())) };
        let mut mods = Vec::new();
        self.add_enabled(
            &game,
            &mut mods,
            &preferences.mods.iter().filter(|other| *other != id).cloned().collect::<Vec<_>>(),
        );
        let (_, mods) = self.with_needs(package, mods)?;
        preferences.mods.extend(load_order(&game, &mods)?.iter().map(|it| it.id().to_string()));
        Ok(())
    }
}
