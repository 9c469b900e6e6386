//! The code and data of a game at one moment: its packages in load order, and what has been parsed from them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use reprise_luau::Chunk;
use reprise_packages::{Package, Problem, did_you_mean, load_order};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::data_file::DataFile;
use crate::maps::Maps;
use crate::plain::Plain;

/// A package's place in the load order.
pub type PackageId = u16;
/// A file of a package, by its path.
pub type FileId = (PackageId, String);
/// The standard library.
pub const STD: PackageId = 0;
/// The game. The mods follow it.
pub const GAME: PackageId = 1;
const MAX_MODS: usize = 1000;

/// What a player has chosen for packages' settings, by package and name.
pub type Choices = BTreeMap<String, BTreeMap<String, Plain>>;

/// What has been made from files, by the hash of each.
pub struct Cache<T>(RefCell<FxHashMap<u64, Rc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Cache<T> {
    /// What was made for that hash, or else what `make` gives.
    pub fn get_or_make(&self, hash: u64, make: impl FnOnce() -> Result<T, Problem>) -> Result<Rc<T>, Problem> {
        if let Some(made) = self.0.borrow().get(&hash) {
            return Ok(made.clone());
        }
        let made = Rc::new(make()?);
        self.0.borrow_mut().insert(hash, made.clone());
        Ok(made)
    }

    fn keeping(&self, hashes: &FxHashSet<u64>) -> Self {
        let mut kept = self.0.borrow().clone();
        kept.retain(|hash, _| hashes.contains(hash));
        Self(RefCell::new(kept))
    }
}

/// A game with its mods and the standard library. It never changes; an edit makes another.
pub struct Program {
    packages: Vec<Arc<Package>>,
    /// What the player has chosen.
    pub choices: Choices,
    chunks: Cache<Chunk>,
    pub(crate) data: Cache<DataFile>,
    /// The maps that have been read.
    pub maps: Rc<Maps>,
}

impl Program {
    /// Puts the mods in order.
    pub fn new(
        std: Arc<Package>,
        game: Arc<Package>,
        mods: &[Arc<Package>],
        choices: Choices,
    ) -> Result<Self, Problem> {
        if let Some(other) = &game.manifest.game {
            let help = format!("play it with `reprise play {other} --mod {}`", game.id());
            return Err(Problem::new(format!("{} is a mod, not a game", game.id())).help(help));
        }
        if game.id() == std.id() || mods.len() > MAX_MODS {
            return Err(Problem::new("a game cannot be named \"std\" or have more than 1,000 mods"));
        }
        let mods = load_order(&game, mods)?;
        let packages: Vec<_> = [std, game].into_iter().chain(mods).collect();
        Ok(Self {
            maps: Rc::new(Maps::new(&packages)),
            packages,
            choices,
            chunks: Cache::default(),
            data: Cache::default(),
        })
    }

    /// Takes over what `earlier` has already parsed from the files that the two share.
    pub fn following(self, earlier: &Self) -> Self {
        let hashes = self.packages.iter().flat_map(|package| package.files.values()).map(|file| file.hash).collect();
        let maps = if self.maps.hash == earlier.maps.hash { earlier.maps.clone() } else { self.maps };
        Self { chunks: earlier.chunks.keeping(&hashes), data: earlier.data.keeping(&hashes), maps, ..self }
    }

    /// This program less one mod and every mod that needs it.
    pub fn without(&self, id: &str) -> Self {
        let mut gone = vec![id];
        for package in self.mods() {
            if package.manifest.needs.keys().any(|need| gone.contains(&need.as_str())) {
                gone.push(package.id());
            }
        }
        self.with_only(self.packages.iter().filter(|package| !gone.contains(&package.id())).cloned().collect())
    }

    /// This program with only that many of its mods, the first in load order. They need none of the rest.
    pub fn with_first_mods(&self, count: usize) -> Self {
        self.with_only(self.packages[..usize::from(GAME) + 1 + count].to_vec())
    }

    fn with_only(&self, packages: Vec<Arc<Package>>) -> Self {
        let (chunks, data) = Default::default();
        Self { maps: Rc::new(Maps::new(&packages)), packages, choices: self.choices.clone(), chunks, data }
            .following(self)
    }

    /// The standard library, the game, and then the mods in load order.
    pub fn packages(&self) -> &[Arc<Package>] {
        &self.packages
    }

    /// The game.
    pub fn game(&self) -> &Arc<Package> {
        self.package(GAME)
    }

    /// The mods, in load order.
    pub fn mods(&self) -> &[Arc<Package>] {
        &self.packages[usize::from(GAME) + 1..]
    }

    /// Whether a package with that id is among them.
    pub fn has(&self, id: &str) -> bool {
        self.find(id).is_some()
    }

    /// The package at a place of the load order.
    pub fn package(&self, id: PackageId) -> &Arc<Package> {
        &self.packages[usize::from(id)]
    }

    /// The id of that package.
    pub fn id(&self, package: PackageId) -> &str {
        self.package(package).id()
    }

    /// A file as `package:path`.
    pub fn file_name(&self, (package, path): &FileId) -> String {
        format!("{}:{path}", self.id(*package))
    }

    /// The last package that has `bots/<name>.lua`, and that path.
    pub fn find_bot(&self, name: &str) -> Result<FileId, Problem> {
        let path = format!("bots/{name}.lua");
        let package = self.ids().rev().find(|id| self.package(*id).files.contains_key(&path)).ok_or_else(|| {
            let files = self.packages().iter().flat_map(|package| package.files.keys());
            let help = did_you_mean(name, files.filter_map(|file| file.strip_prefix("bots/")?.strip_suffix(".lua")));
            Problem::new(format!("no bot named \"{name}\": there is no {path}")).help(help)
        })?;
        Ok((package, path))
    }

    /// A Lua file, compiled on first use.
    pub fn compile(&self, package: &Package, path: &str) -> Result<Rc<Chunk>, Problem> {
        self.chunks.get_or_make(package.file(path)?.hash, || package.parse(path, Chunk::new))
    }

    /// Every place of the load order.
    pub fn ids(&self) -> std::ops::Range<PackageId> {
        0..self.packages.len() as PackageId
    }

    /// The place of the package with that id.
    pub fn find(&self, name: &str) -> Option<PackageId> {
        self.ids().find(|id| self.package(*id).id() == name)
    }

    /// Looks a name up as the package `author` means it. `package:name` names its package outright; a bare name is
    /// the author's, the game's or the standard library's, and failing those, that of the only mod which has it.
    pub fn resolve<T>(&self, name: &str, author: PackageId, find: impl Fn(PackageId, &str) -> Option<T>) -> Option<T> {
        // For names this short, `split_once` takes as long as the look-up.
        if let Some(colon) = name.bytes().position(|byte| byte == b':') {
            return find(self.find(&name[..colon])?, &name[colon + 1..]);
        }
        [author, GAME, STD].into_iter().find_map(|package| find(package, name)).or_else(|| {
            let mut others = self.ids().filter_map(|package| find(package, name));
            others.next().filter(|_| others.next().is_none())
        })
    }
}
