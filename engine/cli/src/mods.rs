//! `reprise mods` and `reprise pack`.

use std::path::PathBuf;
use std::sync::Arc;

use reprise_packages::{Package, Problem};
use reprise_runtime::{Library, Preferences, make_way};

use crate::arguments::Mods;
use crate::outcome::{Outcome, Status, note_copy, say};

pub fn mods(library: &Library, action: &Mods) -> Outcome {
    let (mut preferences, problem) = Preferences::read(&library.home);
    if let Some(problem) = problem {
        eprintln!("warning: {problem}");
    }
    let before = preferences.mods.clone();
    match action {
        Mods::List { game } => list(library, &preferences, game.as_deref())?,
        Mods::Install { path } => {
            let package = library.install(path)?;
            say(format!("installed {} {}", package.id(), package.manifest.version));
            if package.manifest.game.is_some()
                && let Err(problem) = library.switch(&mut preferences, package.id(), true)
            {
                eprintln!("warning: {} stays off: {problem}", package.id());
            }
        }
        Mods::Remove { id } => {
            library.switch(&mut preferences, id, false)?;
            library.uninstall(id)?;
            say(format!("removed {id}"));
        }
        Mods::Enable { id } => library.switch(&mut preferences, id, true)?,
        Mods::Disable { id } if before.contains(id) => library.switch(&mut preferences, id, false)?,
        Mods::Disable { id } => {
            // It is off already, if there is such a mod.
            library.by_id(id)?;
        }
    }
    if preferences.mods != before {
        preferences.write(&library.home)?;
        for id in preferences.mods.difference(&before) {
            say(format!("{id} is on"));
        }
        for id in before.difference(&preferences.mods) {
            say(format!("{id} is off"));
        }
    }
    Ok(Status::Success)
}

fn list(library: &Library, preferences: &Preferences, game: Option<&str>) -> Result<(), Problem> {
    let game = game.map(|name| library.find(name)).transpose()?;
    let (packages, problems) = library.all();
    for problem in &problems {
        eprintln!("warning: {problem}");
    }
    let mut rows = vec![["MOD", "VERSION", "GAME", "STATE", "FROM", "TITLE"].map(String::from)];
    for package in packages {
        let (manifest, id) = (&package.manifest, package.id());
        if let Some(target) =
            manifest.game.as_deref().filter(|target| game.as_ref().is_none_or(|game| game.id() == *target))
        {
            let state = if preferences.mods.contains(id) { "on" } else { "off" };
            let from = if library.installed(id).is_some() { "installed" } else { "bundled" };
            rows.push(
                [id, &manifest.version.to_string(), target, state, from, &manifest.title]
                    .map(|text| text.replace(char::is_control, " ")),
            );
        }
    }
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0) + 2;
    for row in &rows {
        let cells = row.iter().enumerate().map(|(column, text)| format!("{text:0$}", width(column)));
        say(cells.collect::<String>().trim_end());
    }
    Ok(())
}

/// A package without the zips and programs that were made of it in its own folder.
pub fn without_products(package: Arc<Package>) -> Result<Package, Problem> {
    let Package { manifest, origin, mut files, .. } = Arc::unwrap_or_clone(package);
    let is_product = |path: &str| {
        let rest = path.strip_prefix(&manifest.id).unwrap_or("?");
        let is_zip = rest.starts_with('-') && rest.ends_with(".zip") && !rest.contains('/');
        is_zip || ["", ".exe", "-licences.txt"].contains(&rest) || rest.starts_with("-android/")
    };
    files.retain(|path, _| !is_product(path));
    Package::new(&manifest.id, origin, files)
}

pub fn pack(library: &Library, name: &str, output: Option<PathBuf>) -> Outcome {
    let package = without_products(library.find(name)?)?;
    let path = output.unwrap_or_else(|| format!("{}-{}.zip", package.id(), package.manifest.version).into());
    note_copy(&path, make_way(library.storage(), &path, b"PK")?);
    library.write_zip(&package, &path)?;
    say(format!("wrote {}", path.display()));
    Ok(Status::Success)
}
