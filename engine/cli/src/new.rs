//! `reprise new`.

use std::path::Path;
use std::{fs, io};

use reprise_packages::{File, Manifest, Problem};
use reprise_runtime::{Library, bundled};

use crate::arguments::New;
use crate::outcome::{Outcome, Status, say};

/// Refuses a folder that holds anything but a repository.
pub fn check_empty(dir: &Path) -> io::Result<()> {
    let is_used = dir.exists() && dir.read_dir()?.any(|entry| entry.is_ok_and(|entry| entry.file_name() != ".git"));
    if is_used { Err(io::Error::other("the folder is not empty")) } else { Ok(()) }
}

pub fn write_files(dir: &Path, files: impl IntoIterator<Item = (String, File)>) -> io::Result<()> {
    files.into_iter().try_for_each(|(path, file)| {
        let path = dir.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, file))
    })
}

pub fn new(library: &Library, what: &New) -> Outcome {
    let (dir, template, game) = match what {
        New::Game { dir } => (dir, "templates/game", None),
        New::Mod { dir, game } => (dir, "templates/mod", Some(library.find(game)?)),
    };
    let fail =
        |cause: &dyn std::fmt::Display| Problem::new(format!("cannot make a package in {}: {cause}", dir.display()));
    check_empty(dir).map_err(|cause| fail(&cause))?;
    let name = std::path::absolute(dir)
        .ok()
        .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        .unwrap_or_default();
    let id = name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if !Manifest::is_valid_id(&id) || id == "std" || game.as_ref().is_some_and(|game| game.id() == id) {
        return Err(fail(&"its name becomes its id, which must be 1 to 64 letters and neither std nor its game's"));
    }
    if let Some(other) = game.as_ref().filter(|game| game.manifest.game.is_some()) {
        return Err(fail(&format!("--game must name a game, and {} is a mod", other.id())));
    }
    let mut manifest =
        format!("id = \"{id}\"\ntitle = {}\nversion = \"0.1.0\"\n", toml::Value::from(name.replace('_', " ")));
    manifest.extend(game.iter().map(|game| format!("game = \"{}\"\n", game.id())));
    // The editor's files go in folders whose names start with a dot, which are no part of a package.
    let folders = [(template, ""), ("templates/editor", ""), ("types", ".reprise/"), ("std", ".reprise/std/")];
    let files = folders.into_iter().flat_map(|(folder, prefix)| {
        bundled(&format!("scripts/{folder}/")).into_iter().map(move |(path, file)| (format!("{prefix}{path}"), file))
    });
    write_files(dir, files.chain([(Manifest::FILE.into(), File::new(manifest))])).map_err(|error| fail(&error))?;
    let place = dir.display().to_string();
    let is_plain = place.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    let place = if is_plain { place } else { format!("'{}'", place.replace('\'', "'\\''")) };
    say(format!("made {id}; play it, and see each save at once, with: reprise dev {place}"));
    Ok(Status::Success)
}
