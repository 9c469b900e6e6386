//! `reprise new`.

use std::fs;

use reprise_packages::{Manifest, Problem};
use reprise_runtime::Library;

use crate::arguments::New;
use crate::outcome::{Outcome, Status, say};

pub fn new(library: &Library, what: &New) -> Outcome {
    let (dir, template, game) = match what {
        New::Game { dir } => (dir, "templates/game", None),
        New::Mod { dir, game } => (dir, "templates/mod", Some(library.find(game)?)),
    };
    let fail =
        |cause: &dyn std::fmt::Display| Problem::new(format!("cannot make a package in {}: {cause}", dir.display()));
    if dir.exists()
        && dir
            .read_dir()
            .map_err(|error| fail(&error))?
            .any(|entry| entry.is_ok_and(|entry| entry.file_name() != ".git"))
    {
        return Err(fail(&"the folder is not empty"));
    }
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
    let editor = [("templates/editor", ""), ("types", ".reprise/"), ("std", ".reprise/std/")].into_iter().flat_map(
        |(folder, prefix)| {
            Library::script_files(folder).into_iter().map(move |(path, bytes)| (format!("{prefix}{path}"), bytes))
        },
    );
    for (path, bytes) in
        Library::script_files(template).into_iter().chain(editor).chain([(Manifest::FILE.into(), manifest.into())])
    {
        let path = dir.join(path);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes))
            .map_err(|error| fail(&error))?;
    }
    let place = dir.display().to_string();
    let is_plain = place.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    let place = if is_plain { place } else { format!("'{}'", place.replace('\'', "'\\''")) };
    say(format!("made {id}; play it, and see each save at once, with: reprise dev {place}"));
    Ok(Status::Success)
}
