//! Tiled maps for scripts: a map as data, and a tile layer as a shape and a sprite.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, vec2};
use reprise_geometry::{Outline, Shape, heading};
use reprise_packages::{Figure, Layer, LayerContent, Map, MapObject, Package, Problem, Tile};
use reprise_scene::{TileArt, TileImage};
use reprise_sim::{TilePiece, Tiles};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::plain::Plain;

/// A script can name any number of classes.
const MAX_LAYERS: usize = 4096;

/// The maps that have been read, which last for as long as no Tiled file changes.
pub struct Maps {
    pub(crate) hash: u64,
    /// By `package:path`.
    maps: RefCell<FxHashMap<String, Rc<Map>>>,
    layers: RefCell<FxHashMap<(String, u32, String), Rc<TileLayer>>>,
}

/// The tiles of one class in one layer.
pub struct TileLayer {
    /// The map's package and path.
    file: (String, String),
    map: Rc<Map>,
    place: usize,
    class: String,
    collider: OnceCell<Arc<Tiles>>,
}

impl Maps {
    pub(crate) fn new(packages: &[Arc<Package>]) -> Self {
        let mut hash = Xxh3::new();
        for (path, file) in packages.iter().flat_map(|package| &package.files) {
            if [".tmx", ".tsx", ".tx"].iter().any(|ending| path.ends_with(ending)) {
                hash.update(path.as_bytes());
                hash.update(&file.hash.to_le_bytes());
            }
        }
        Self { hash: hash.digest(), maps: RefCell::default(), layers: RefCell::default() }
    }

    /// A map, parsed on first use.
    pub fn read(&self, package: &Package, path: &str) -> Result<Rc<Map>, Problem> {
        let name = format!("{}:{path}", package.id());
        let known = self.maps.borrow().get(&name).cloned();
        let map = known.map_or_else(|| Map::read(package, path).map(Rc::new), Ok)?;
        self.maps.borrow_mut().insert(name, map.clone());
        Ok(map)
    }

    /// The tiles of one class in the layer at that place of a map.
    pub fn tile_layer(&self, (package, path): (&str, &str), map: Rc<Map>, place: usize, class: &str) -> Rc<TileLayer> {
        let mut layers = self.layers.borrow_mut();
        if layers.len() >= MAX_LAYERS {
            layers.clear();
        }
        let file = (package.to_string(), path.to_string());
        let make = || Rc::new(TileLayer { file, map, place, class: class.into(), collider: OnceCell::new() });
        layers.entry((format!("{package}:{path}"), place as u32, class.into())).or_insert_with(make).clone()
    }
}

fn with_properties(fields: Vec<(&str, Plain)>, properties: &toml::Table) -> Plain {
    Plain::record(fields.into_iter().chain([("properties", Plain::from(&toml::Value::from(properties.clone())))]))
}

fn unless_empty(text: &str) -> Plain {
    (!text.is_empty()).then_some(text).into()
}

fn describe_object(object: &MapObject, package: &str) -> Plain {
    let Figure { form, pos, size, angle, ref points } = object.figure;
    let tile = object.tile.as_ref().map(|tile| {
        let (file, [corner, size], _) = &tile.frames[0];
        let region = [*corner / tile.file_size, *size / tile.file_size].into_iter().flat_map(|part| part.to_array());
        let region = Plain::list(region.map(|part| f64::from(part).into()));
        let scale = object.figure.size / *size * Vec2::select(tile.mirrored, Vec2::NEG_ONE, Vec2::ONE);
        Plain::record([("sprite", format!("{package}:{file}").into()), ("region", region), ("scale", scale.into())])
    });
    let fields = vec![
        ("id", f64::from(object.id).into()),
        ("name", unless_empty(&object.name)),
        ("class", unless_empty(&object.class)),
        ("form", form.into()),
        ("pos", pos.into()),
        ("size", size.into()),
        ("angle", f64::from(angle).into()),
        ("points", (!points.is_empty()).then(|| Plain::list(points.iter().map(|point| (*point).into()))).into()),
        ("tile", tile.into()),
    ];
    with_properties(fields, &object.properties)
}

/// What `data` gives for a map.
pub(crate) fn describe_map(map: &Map, package: &str) -> Plain {
    let layer = |layer: &Layer| {
        let mut fields = vec![
            ("id", f64::from(layer.id).into()),
            ("name", layer.name.as_str().into()),
            ("class", unless_empty(&layer.class)),
            ("offset", layer.offset.into()),
            ("parallax", f64::from(layer.parallax).into()),
            ("opacity", f64::from(layer.opacity).into()),
            ("visible", layer.visible.into()),
            ("tint", layer.tint.clone().into()),
        ];
        match &layer.content {
            LayerContent::Tiles(_, cells) => {
                let mut used = vec![false; map.tiles.len()];
                for cell in cells.iter() {
                    used[*cell as usize] = true;
                }
                let classes = map.tiles.iter().zip(used).filter(|(tile, used)| *used && !tile.class.is_empty());
                let classes: std::collections::BTreeSet<&str> = classes.map(|(tile, _)| tile.class.as_str()).collect();
                fields.push(("tile_classes", Plain::list(classes.into_iter().map(Plain::from))));
            }
            LayerContent::Objects(objects) => {
                fields.push(("objects", Plain::list(objects.iter().map(|it| describe_object(it, package)))))
            }
            LayerContent::Picture(file, size, repeats) => fields.extend([
                ("sprite", format!("{package}:{file}").into()),
                ("size", (*size).into()),
                ("repeat_x", repeats.x.into()),
                ("repeat_y", repeats.y.into()),
            ]),
        }
        with_properties(fields, &layer.properties)
    };
    let layers = Plain::list(map.layers.iter().map(layer));
    with_properties(
        vec![("size", map.size.into()), ("tile_size", map.cell.into()), ("layers", layers)],
        &map.properties,
    )
}

fn flag(tile: &Tile, name: &str) -> Option<bool> {
    tile.properties.get(name).and_then(toml::Value::as_bool)
}

/// A tile's collision shapes where its flips put them. With none drawn, it fills its cell.
fn pieces(tile: &Tile, cell: Vec2) -> Result<Vec<TilePiece>, Problem> {
    let one_way = flag(tile, "one_way").unwrap_or(false);
    let piece = |outline: Outline, offset| {
        Ok(TilePiece { shape: Shape::new(&outline).map_err(Problem::new)?, offset, one_way })
    };
    let Some(figures) = &tile.figures else {
        return piece(Outline::Box(cell.extend(0.0)), cell / 2.0).map(|whole| vec![whole]);
    };
    let swapped = |point: Vec2| if tile.transposed { vec2(point.y, point.x) } else { point };
    let size = swapped(tile.frames[0].1[1]);
    let placed = |point: Vec2| {
        Vec2::select(tile.mirrored, size - swapped(point), swapped(point)) + tile.offset + vec2(0.0, cell.y - size.y)
    };
    let solid = figures.iter().filter(|figure| !["point", "text"].contains(&figure.form)).map(|figure| {
        let half = figure.size / 2.0;
        let points = match figure.form {
            "ellipse" if half.x == half.y => return piece(Outline::Circle(half.x), placed(figure.pos)),
            "ellipse" | "capsule" => {
                (0..12).map(|step| heading(f64::from(step) * std::f64::consts::TAU / 12.0).as_vec2() * half).collect()
            }
            "rectangle" => vec![-half, vec2(half.x, -half.y), half, vec2(-half.x, half.y)],
            _ => figure.points.clone(),
        };
        let turn = heading(figure.angle.into()).as_vec2();
        piece(
            Outline::Polygon(
                points.into_iter().map(|point| placed(figure.pos + turn.rotate(point)) - cell / 2.0).collect(),
            ),
            cell / 2.0,
        )
    });
    solid.collect()
}

impl TileLayer {
    fn cells(&self) -> (usize, Arc<[u32]>) {
        match &self.map.layers[self.place].content {
            LayerContent::Tiles(columns, cells) => (*columns, cells.clone()),
            _ => (0, Arc::default()),
        }
    }

    /// Its number in the map.
    pub fn id(&self) -> u32 {
        self.map.layers[self.place].id
    }

    /// The id of its map's package.
    pub fn package(&self) -> &str {
        &self.file.0
    }

    /// Places a problem in its map.
    pub fn blame(&self, problem: Problem) -> Problem {
        problem.in_file(&self.file.0, &self.file.1)
    }

    /// Its tiles' shapes, made on first use.
    pub fn collider(&self) -> Result<Arc<Tiles>, Problem> {
        if let Some(collider) = self.collider.get() {
            return Ok(collider.clone());
        }
        let collides =
            |tile: &Tile| !tile.frames.is_empty() && tile.class == self.class && flag(tile, "collides") != Some(false);
        let tiles =
            self.map.tiles.iter().map(|tile| if collides(tile) { pieces(tile, self.map.cell) } else { Ok(Vec::new()) });
        let tiles = tiles
            .collect::<Result<_, Problem>>()
            .map_err(|problem| self.blame(Problem::new(format!("a tile's collision shape: {}", problem.message))))?;
        let (columns, cells) = self.cells();
        Ok(self.collider.get_or_init(|| Arc::new(Tiles::new(self.map.cell, columns, cells, tiles))).clone())
    }

    /// The whole layer's pictures, whatever their class.
    pub fn art(&self, image: impl Fn(&Tile) -> Result<Option<TileImage>, Problem>) -> Result<TileArt, Problem> {
        let reach = |tile: &Tile| {
            tile.frames.first().map_or(0.0, |frame| frame.1[1].max_element() + tile.offset.abs().max_element())
        };
        let overhang = (self.map.tiles.iter().map(reach).fold(0.0, f32::max) - self.map.cell.min_element()).max(0.0);
        let tiles = self.map.tiles.iter().map(image).collect::<Result<_, Problem>>()?;
        let (columns, cells) = self.cells();
        Ok(TileArt { cell: self.map.cell, columns, cells, tiles, overhang })
    }
}
