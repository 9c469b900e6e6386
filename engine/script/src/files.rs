//! The files that scripts name: which package's each is, and what a mod has put in its place.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use reprise_geometry::Bounds;
use reprise_luau::{Pinned, Typed};
use reprise_packages::{Layer, LayerContent, Package, Problem, Tile, did_you_mean, join_path};
use reprise_program::{FileId, GAME, PackageId, STD, TileLayer};
use reprise_scene::{Asset, ModelFile, TileArt, TileImage};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::values::{Checked, Named};

/// The endings of pictures.
pub const PICTURES: &[&str] = &["svg", "png"];
/// The endings of models.
pub const MODELS: &[&str] = &["glb", "gltf"];
/// The endings of sounds.
pub const SOUNDS: &[&str] = &["ogg", "wav", "mp3", "flac"];
/// The endings of fonts.
pub const FONTS: &[&str] = &["ttf", "otf"];

/// One file has any number of names, such as `./a.svg` and `x/../a.svg`.
const MAX_REMEMBERED: usize = 4096;

/// A file that a name has led to.
pub struct Found {
    /// Its package and its path.
    pub id: FileId,
    /// `package:path`.
    pub name: String,
    asset: OnceCell<Asset>,
    model: OnceCell<ModelFile>,
    /// The key of its table among the roots, once it has been read as data.
    pub(crate) root: OnceCell<Pinned>,
}

/// The files of one VM. None of this is state.
pub struct Files {
    context: Rc<Context>,
    /// By author and then by name.
    found: RefCell<FxHashMap<PackageId, FxHashMap<String, Rc<Found>>>>,
    replacements: RefCell<FxHashMap<FileId, FileId>>,
}

impl Files {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        Self { context, found: RefCell::default(), replacements: RefCell::default() }
    }

    /// The file that `author` means by `name`.
    pub fn find(&self, name: &str, author: PackageId) -> Checked<Rc<Found>> {
        let all = &mut *self.found.borrow_mut();
        let known = all.entry(author).or_default();
        if let Some(found) = known.get(name) {
            return Ok(found.clone());
        }
        if known.len() >= MAX_REMEMBERED {
            known.clear();
        }
        let id = self.search(name, author)?;
        let (asset, model, root) = Default::default();
        let found = Rc::new(Found { name: self.context.program.file_name(&id), id, asset, model, root });
        known.insert(name.into(), found.clone());
        Ok(found)
    }

    fn search(&self, name: &str, author: PackageId) -> Checked<FileId> {
        let program = &self.context.program;
        let find = |package, path: &str| {
            let path = join_path("", path)?;
            program.package(package).files.contains_key(&path).then_some((package, path))
        };
        program.resolve(name, author, find).ok_or_else(|| {
            let known = program.packages().iter().flat_map(|package| package.files.keys()).map(String::as_str);
            let path = name.rsplit(':').next().unwrap_or(name);
            let help = match join_path("", path) {
                Some(_) => did_you_mean(path, known),
                None => Some("a path starts at its package's root and stays inside".into()),
            };
            Problem::new(format!("no file named \"{name}\"")).help(help)
        })
    }

    /// Has one picture, sound or font stand for another.
    pub fn replace(&self, old: &Found, new: &Found, author: PackageId) -> Checked<()> {
        let sort = |file: &Found| {
            let path = file.id.1.to_lowercase();
            [PICTURES, SOUNDS, FONTS].iter().position(|endings| endings.iter().any(|it| path.ends_with(it)))
        };
        if sort(old).is_none() || sort(old) != sort(new) {
            return Err(Problem::new("replace swaps a picture, a sound or a font for another; use patch for a table"));
        }
        if let Some((earlier, _)) = self.replacements.borrow_mut().insert(old.id.clone(), new.id.clone()) {
            self.context.note_conflict(old.name.clone(), earlier, author);
        }
        Ok(())
    }

    /// The picture, sound or font that `author` means by `name`, or what a mod has put in its place.
    pub fn asset(&self, name: &str, author: PackageId, types: &[&str]) -> Checked<Asset> {
        let found = self.find(name, author)?;
        let asset = found.asset.get_or_init(|| {
            let (program, replacements) = (&self.context.program, self.replacements.borrow());
            let id = replacements.get(&found.id).unwrap_or(&found.id);
            let file = &program.package(id.0).files[&id.1];
            Asset { name: program.file_name(id).into(), hash: file.hash, bytes: Rc::new(file.clone()) }
        });
        let ending = asset.name.as_bytes().rsplit(|byte| *byte == b'.').next().unwrap_or_default();
        if !types.iter().any(|wanted| wanted.as_bytes().eq_ignore_ascii_case(ending)) {
            return Err(Problem::new(format!("\"{name}\" is not a file of type {}", types.join(", "))));
        }
        Ok(asset.clone())
    }

    /// The asset that the running code means by a value.
    #[inline]
    pub fn given_asset(&self, given: Named, types: &[&str]) -> Checked<Asset> {
        self.asset(&given.text()?, self.context.author(given.lua), types)
    }

    /// The model that `author` means by `name`.
    pub fn model(&self, name: &str, author: PackageId) -> Checked<ModelFile> {
        let (program, asset) = (&self.context.program, self.asset(name, author, MODELS)?);
        let open = || {
            let (id, path) = asset.name.split_once(':').unwrap_or_default();
            model_file(program.package(program.find(id).unwrap_or(GAME)), path, asset.clone())
        };
        Ok(self.find(name, author)?.model.get_or_init(open).clone())
    }

    fn find_tile_layer(&self, (package, path): &FileId, layer: Named, class: &str) -> Checked<Rc<TileLayer>> {
        let (package, maps) = (self.context.program.package(*package), &self.context.program.maps);
        let map = maps.read(package, path)?;
        let is_meant = |candidate: &Layer| match layer.value.typed() {
            Typed::Number(id) => f64::from(candidate.id) == id,
            Typed::Str(name) => name.bytes() == candidate.name.as_bytes(),
            _ => false,
        };
        let place = map.layers.iter().position(|it| is_meant(it) && matches!(it.content, LayerContent::Tiles(..)));
        let place = place.ok_or_else(|| layer.wrong(&format!("the name or the id of a tile layer of {path}")))?;
        Ok(maps.tile_layer((package.id(), path), map, place, class))
    }

    /// The number of the tile layer that is given by its number or its name.
    pub fn tile_layer_id(&self, map: &Found, layer: Named, class: &str) -> Checked<u32> {
        Ok(self.find_tile_layer(&map.id, layer, class)?.id())
    }

    /// What a value from `tile_layer` stands for; `None` for any other value.
    pub(crate) fn tile_layer(&self, given: Named) -> Checked<Option<Rc<TileLayer>>> {
        let lua = given.lua;
        let Some(table) = given.value.table().filter(|it| it.field(lua, "type") == lua.str("tiles").into()) else {
            return Ok(None);
        };
        let part = |name| Named { lua, name, value: table.field(lua, name) };
        let map = self.find(&part("map").text()?, GAME)?;
        let class = part("class").optional(Named::text)?.unwrap_or_default();
        self.find_tile_layer(&map.id, part("layer"), &class).map(Some)
    }

    /// The pictures of a whole layer, whatever their class.
    pub(crate) fn tile_art(&self, layer: &TileLayer) -> Checked<Rc<TileArt>> {
        let image = |tile: &Tile| {
            let mut frames = Vec::new();
            for (file, [corner, size], time) in &tile.frames {
                let asset = self.asset(&format!("{}:{file}", layer.package()), STD, PICTURES);
                let asset = asset.map_err(|problem| layer.blame(problem))?;
                frames.push((asset, Bounds { min: *corner, max: *corner + *size }, *time));
            }
            let Tile { offset, transposed, mirrored, .. } = *tile;
            Ok((!frames.is_empty()).then_some(TileImage { frames, offset, transposed, mirrored }))
        };
        layer.art(image).map(Rc::new)
    }
}

/// A model with the way to the buffers and images of its package, any of which it may name.
pub fn model_file(package: &Arc<Package>, path: &str, asset: Asset) -> ModelFile {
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
