//! The files that scripts name: which package's each is, and what a mod has put in its place.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use reprise_packages::{Package, Problem, did_you_mean, join_path};
use reprise_scene::{Asset, ModelFile};
use rustc_hash::FxHashMap;

use crate::data::FileId;
use crate::fields::MODELS;
use crate::host::Host;
use crate::program::{GAME, PackageId};

/// One file has any number of names, such as `./a.svg` and `x/../a.svg`.
const MAX_REMEMBERED: usize = 4096;

/// A file that a name has led to.
pub(crate) struct Found {
    pub id: FileId,
    /// `package:path`.
    pub name: String,
    asset: OnceCell<Asset>,
    model: OnceCell<ModelFile>,
    /// The key of its table among the roots, once it has been read as data.
    pub root: OnceCell<String>,
}

/// What has been found, by author and then by name.
#[derive(Default)]
pub(crate) struct Files(FxHashMap<PackageId, FxHashMap<String, Rc<Found>>>);

impl Host {
    /// The file that `author` means by `name`.
    pub fn find_file(&self, name: &str, author: PackageId) -> Result<Rc<Found>, Problem> {
        let Files(files) = &mut *self.files.borrow_mut();
        let known = files.entry(author).or_default();
        if let Some(found) = known.get(name) {
            return Ok(found.clone());
        }
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        let (id, (asset, model, root)) = (self.search(name, author)?, Default::default());
        let found = Found { name: format!("{}:{}", self.program.package(id.0).id(), id.1), id, asset, model, root };
        Ok(known.entry(name.into()).or_insert(found.into()).clone())
    }

    fn search(&self, name: &str, author: PackageId) -> Result<FileId, Problem> {
        let find = |package, path: &str| {
            join_path("", path)
                .filter(|path| self.program.package(package).files.contains_key(path))
                .map(|path| (package, path))
        };
        self.program.resolve(name, author, find).ok_or_else(|| {
            let known = self.program.packages().iter().flat_map(|package| package.files.keys()).map(String::as_str);
            let path = name.rsplit(':').next().unwrap_or(name);
            let outside = join_path("", path)
                .is_none()
                .then(|| "a path starts at its package's root and stays inside".to_string());
            Problem::new(format!("no file named \"{name}\"")).help(outside.or_else(|| did_you_mean(path, known)))
        })
    }

    /// The picture, sound or font that `author` means by `name`, or what a mod has put in its place.
    pub fn asset(&self, name: &str, author: PackageId, types: &[&str]) -> Result<Asset, Problem> {
        let found = self.find_file(name, author)?;
        let asset = found.asset.get_or_init(|| {
            let loading = self.loading.borrow();
            let (id, path) = loading.replacements.get(&found.id).unwrap_or(&found.id);
            let (package, file) = (self.program.package(*id), &self.program.package(*id).files[path]);
            Asset { name: format!("{}:{path}", package.id()).into(), hash: file.hash, bytes: Rc::new(file.clone()) }
        });
        let ending = asset.name.as_bytes().rsplit(|byte| *byte == b'.').next().unwrap_or_default();
        if !types.iter().any(|wanted| wanted.as_bytes().eq_ignore_ascii_case(ending)) {
            return Err(Problem::new(format!("\"{name}\" is not a file of type {}", types.join(", "))));
        }
        Ok(asset.clone())
    }

    /// The model that `author` means by `name`.
    pub fn model(&self, name: &str, author: PackageId) -> Result<ModelFile, Problem> {
        let asset = self.asset(name, author, MODELS)?;
        let open = || {
            let (id, path) = asset.name.split_once(':').unwrap_or_default();
            model_file(self.program.package(self.program.find(id).unwrap_or(GAME)), path, asset.clone())
        };
        Ok(self.find_file(name, author)?.model.get_or_init(open).clone())
    }
}

/// A model with the way to the buffers and images of its package, any of which it may name.
pub(crate) fn model_file(package: &Arc<Package>, path: &str, asset: Asset) -> ModelFile {
    let is_part = |path: &str| [".bin", ".png", ".jpg", ".jpeg"].iter().any(|end| path.to_lowercase().ends_with(end));
    let parts = package.files.iter().filter(|(path, _)| is_part(path));
    let hash = parts.fold(asset.hash, |hash, (_, file)| hash.rotate_left(7) ^ file.hash);
    let (package, folder) = (package.clone(), path.rsplit_once('/').unwrap_or_default().0.to_string());
    let siblings = move |path: &str| {
        let file = package.files.get(&join_path(&folder, path)?)?;
        Some(Asset { name: path.into(), hash: file.hash, bytes: Rc::new(file.clone()) })
    };
    ModelFile { asset: Asset { hash, ..asset }, siblings: Rc::new(siblings) }
}
