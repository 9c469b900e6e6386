//! Where packages are found: in the program itself, among those installed, or at a path.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Manifest, Origin, Package, Problem, Storage, did_you_mean};
use reprise_vm::{Choices, Program};

use crate::{Cartridge, Home, bundled};

const SHELVES: [&str; 2] = ["games", "mods"];
/// No more of a folder's entries are searched for a package.
const MAX_NEIGHBOURS: usize = 200;

fn embedded(folder: &str) -> Result<Package, Problem> {
    let mut files = bundled(&format!("{folder}/"));
    files.retain(|path, _| !path.starts_with('.'));
    Package::new(folder, Origin::Bundled, files)
}

/// One of the engine's own packages, as it is built in: `std` or `shell`.
pub fn bundled_script(name: &str) -> Result<Arc<Package>, Problem> {
    embedded(&format!("scripts/{name}")).map(Arc::new)
}

/// The games and mods within reach.
#[derive(Clone)]
pub struct Library {
    /// Where the user's data and installed packages are.
    pub home: Home,
    /// The one game that the program is for, if it is an exported one.
    pub own_game: Option<Arc<Package>>,
    /// A folder that has the engine's own packages, in place of those that are built in.
    pub scripts: Option<PathBuf>,
    /// Those in the program itself. The first with an id counts.
    built_in: Vec<Arc<Package>>,
}

impl Library {
    /// With a cartridge, it holds that game and its mods alone.
    pub fn new(home: Home, cartridge: Option<Cartridge>) -> Self {
        let content = bundled("content/");
        let folders = content.keys().filter_map(|path| path.strip_suffix("/package.toml"));
        let bundled = folders.filter_map(|folder| embedded(&format!("content/{folder}")).ok()).map(Arc::new);
        let mut built_in = cartridge.map(|it| it.packages).unwrap_or_default();
        let own_game = built_in.first().cloned();
        let belongs =
            |it: &Arc<Package>| own_game.as_ref().is_none_or(|own| it.manifest.game.as_deref() == Some(own.id()));
        built_in.extend(bundled.filter(belongs));
        Self { home, own_game, scripts: None, built_in }
    }

    /// Where files are.
    pub fn storage(&self) -> &dyn Storage {
        self.home.storage()
    }

    /// Reads a folder or a zip.
    pub fn open(&self, path: &Path) -> Result<Arc<Package>, Problem> {
        Package::open(self.storage(), path).map(Arc::new)
    }

    /// One of the engine's own packages: `std` or `shell`.
    pub fn script(&self, name: &str) -> Result<Arc<Package>, Problem> {
        match &self.scripts {
            Some(folder) => self.open(&folder.join(name)),
            None => bundled_script(name),
        }
    }

    /// The folder or the zip in which the package with that id is installed.
    pub fn installed(&self, id: &str) -> Option<PathBuf> {
        let places_on = |shelf| [format!("{shelf}/{id}"), format!("{shelf}/{id}.zip")].map(|it| self.home.path(it));
        SHELVES.into_iter().flat_map(places_on).find(|path| Manifest::is_valid_id(id) && self.storage().exists(path))
    }

    /// The id of every installed or bundled package, in order.
    pub fn ids(&self) -> BTreeSet<String> {
        let bundled = self.built_in.iter().map(|package| package.id().to_string());
        let paths = SHELVES.iter().flat_map(|shelf| self.storage().list(&self.home.path(shelf)));
        let installed = paths.filter_map(|path| Some(path.file_name()?.to_str()?.trim_end_matches(".zip").to_string()));
        bundled.chain(installed).filter(|id| Manifest::is_valid_id(id)).collect()
    }

    /// The installed package with that id, or else the bundled one.
    pub fn by_id(&self, id: &str) -> Result<Arc<Package>, Problem> {
        if let Some(path) = self.installed(id) {
            return self.open(&path);
        }
        self.built_in.iter().find(|package| package.id() == id).cloned().ok_or_else(|| {
            let ids = Vec::from_iter(self.ids());
            let listed = || format!("give a folder, a zip, or one of: {}", ids.join(", "));
            Problem::new(format!("no game or mod named \"{id}\""))
                .help(did_you_mean(id, ids.iter().map(String::as_str)).unwrap_or_else(listed))
        })
    }

    /// The package that a command line means: a folder or a zip if there is one, or else an id.
    pub fn find(&self, name: &str) -> Result<Arc<Package>, Problem> {
        let path = Path::new(name);
        let is_id = Manifest::is_valid_id(name)
            && !self.has_manifest(path)
            && (!self.storage().exists(path) || self.ids().contains(name));
        if is_id { self.by_id(name) } else { self.open(path) }
    }

    fn has_manifest(&self, folder: &Path) -> bool {
        self.storage().exists(&folder.join(Manifest::FILE))
    }

    /// A package of that id for `other` to go with: in a folder of that name near it, or installed or bundled, or in
    /// any folder beside it.
    pub fn find_near(&self, id: &str, other: &Package) -> Result<Arc<Package>, Problem> {
        let (Origin::Path(path), true) = (&other.origin, Manifest::is_valid_id(id)) else { return self.by_id(id) };
        let around = if self.storage().is_folder(path) { path.join("..") } else { path.with_file_name(".") };
        let find_in = |places: &[PathBuf]| {
            let folders = places.iter().take(MAX_NEIGHBOURS).filter(|place| self.has_manifest(place));
            folders.filter_map(|folder| self.open(folder).ok()).find(|package| package.id() == id)
        };
        match find_in(&[around.join(id), around.join("../games").join(id)]) {
            Some(package) => Ok(package),
            None => self.by_id(id).or_else(|problem| find_in(&self.storage().list(&around)).ok_or(problem)),
        }
    }

    /// Puts a game and mods together with the standard library.
    pub fn program(&self, game: Arc<Package>, mods: &[Arc<Package>], choices: Choices) -> Result<Rc<Program>, Problem> {
        Program::new(self.script("std")?, game, mods, choices).map(Rc::new)
    }

    /// The game and the mods that it takes to run a package: for a mod, its game, itself and all that it needs.
    pub fn with_needs(
        &self,
        package: Arc<Package>,
        mut mods: Vec<Arc<Package>>,
    ) -> Result<(Arc<Package>, Vec<Arc<Package>>), Problem> {
        let Some(game) = &package.manifest.game else { return Ok((package, mods)) };
        let (game, mut next) = (self.find_near(game, &package)?, mods.len());
        mods.push(package);
        while let Some(needy) = mods.get(next).cloned() {
            let lacking: Vec<_> = needy
                .manifest
                .needs
                .keys()
                .filter(|id| *id != game.id() && mods.iter().all(|it| it.id() != *id))
                .collect();
            mods.extend(lacking.into_iter().filter_map(|id| self.find_near(id, &needy).ok()));
            next += 1;
        }
        Ok((game, mods))
    }
}
