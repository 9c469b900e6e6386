//! Tiled maps (TMX), with their tilesets and templates, as plain data. Groups are flattened into their layers.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Arc;

use glam::{BVec2, IVec2, Vec2, vec2};
use tiled::{LayerType, ObjectShape, PropertyValue, TileLayer};

use crate::map_guard::{MAX_CELLS, inspect, too_large};
use crate::{Package, Problem, join_path};

/// A shape drawn in Tiled, as points around an origin.
#[derive(Clone, Debug)]
pub struct Figure {
    /// `rectangle`, `ellipse`, `capsule`, `polygon`, `polyline`, `point` or `text`.
    pub form: &'static str,
    /// The middle of a figure that has a size; else its first point.
    pub pos: Vec2,
    /// Its width and height, if it has them.
    pub size: Vec2,
    /// Its turn about `pos`, in radians.
    pub angle: f32,
    /// The corners of a polygon or a polyline, from `pos`.
    pub points: Vec<Vec2>,
}

/// One tile of a tileset in one orientation.
#[derive(Clone, Debug, Default)]
pub struct Tile {
    /// Its class in the tileset.
    pub class: String,
    /// Its properties in the tileset.
    pub properties: toml::Table,
    /// Each frame's file, the corner and the size of its pixels there, and its milliseconds.
    pub frames: Vec<(String, [Vec2; 2], u32)>,
    /// The size of the first frame's whole file.
    pub file_size: Vec2,
    /// The tileset's drawing offset.
    pub offset: Vec2,
    /// Swaps x and y, before any mirroring.
    pub transposed: bool,
    /// Mirrors each axis.
    pub mirrored: BVec2,
    /// Its collision shapes, from its top left corner and before any flip; `None` if it has none drawn.
    pub figures: Option<Vec<Figure>>,
}

/// An object of an object layer.
#[derive(Clone, Debug)]
pub struct MapObject {
    /// Its number, which edits keep.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its class, or its tile's.
    pub class: String,
    /// Its properties over its tile's, and the words of a text object as `text`.
    pub properties: toml::Table,
    /// Its shape and place in the map.
    pub figure: Figure,
    /// Its tile.
    pub tile: Option<Tile>,
}

/// What a layer holds.
#[derive(Debug)]
pub enum LayerContent {
    /// How many cells are in a row, and the cells row by row, each an index into [`Map::tiles`].
    Tiles(usize, Arc<[u32]>),
    /// Objects.
    Objects(Vec<MapObject>),
    /// A file, its size, and whether it repeats along each axis.
    Picture(String, Vec2, BVec2),
}

/// A layer, with its groups' offset, opacity, parallax and visibility worked in.
#[derive(Debug)]
pub struct Layer {
    /// Its number, which edits keep.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its class.
    pub class: String,
    /// Its properties.
    pub properties: toml::Table,
    /// Where its top left corner is.
    pub offset: Vec2,
    /// Its horizontal parallax factor.
    pub parallax: f32,
    /// From 0 to 1.
    pub opacity: f32,
    /// Whether it shows.
    pub visible: bool,
    /// As `#rrggbbaa`.
    pub tint: Option<String>,
    /// What it holds.
    pub content: LayerContent,
}

/// An orthogonal map.
#[derive(Debug, Default)]
pub struct Map {
    /// The size of a cell.
    pub cell: Vec2,
    /// The size of the map, in pixels.
    pub size: Vec2,
    /// Its properties.
    pub properties: toml::Table,
    /// From the bottom one up.
    pub layers: Vec<Layer>,
    /// The first is the empty cell, and has no frames.
    pub tiles: Vec<Tile>,
}

fn hex(color: tiled::Color) -> String {
    format!("#{:02x}{:02x}{:02x}{:02x}", color.red, color.green, color.blue, color.alpha)
}

fn property(value: &PropertyValue) -> toml::Value {
    match value {
        PropertyValue::BoolValue(flag) => (*flag).into(),
        // Through text, so that the 0.1 which was typed stays 0.1.
        PropertyValue::FloatValue(number) => number.to_string().parse::<f64>().unwrap_or_default().into(),
        PropertyValue::IntValue(number) => (*number).into(),
        PropertyValue::ObjectValue(id) => (*id).into(),
        PropertyValue::ColorValue(color) => hex(*color).into(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.clone().into(),
        PropertyValue::ListValue(items) => items.iter().map(property).collect::<Vec<_>>().into(),
        PropertyValue::ClassValue { properties: fields, .. } => properties(fields).into(),
    }
}

fn properties(properties: &tiled::Properties) -> toml::Table {
    properties.iter().map(|(name, value)| (name.clone(), property(value))).collect()
}

fn inside(path: &Path) -> Result<String, Problem> {
    let help = || "keep tilesets, templates and pictures in the package's folder".to_string();
    join_path("", &path.to_string_lossy())
        .ok_or_else(|| Problem::new(format!("{} is outside the package", path.display())).help(help()))
}

/// `anchor` is the point of its box, in fractions, that Tiled gives as its position.
fn figure(object: &tiled::ObjectData, anchor: Vec2) -> Figure {
    let corners = |points: &[(f32, f32)]| points.iter().copied().map(Vec2::from).collect();
    let (form, size, points) = match &object.shape {
        ObjectShape::Rect { width, height } => ("rectangle", vec2(*width, *height), Vec::new()),
        ObjectShape::Ellipse { width, height } => ("ellipse", vec2(*width, *height), Vec::new()),
        ObjectShape::Capsule { width, height } => ("capsule", vec2(*width, *height), Vec::new()),
        ObjectShape::Text { width, height, .. } => ("text", vec2(*width, *height), Vec::new()),
        ObjectShape::Polygon { points } => ("polygon", Vec2::ZERO, corners(points)),
        ObjectShape::Polyline { points } => ("polyline", Vec2::ZERO, corners(points)),
        ObjectShape::Point(..) => ("point", Vec2::ZERO, Vec::new()),
    };
    let angle = object.rotation.to_radians();
    Figure {
        form,
        pos: vec2(object.x, object.y) + Vec2::from_angle(angle).rotate((0.5 - anchor) * size),
        size,
        angle,
        points,
    }
}

fn tile(set: &tiled::Tileset, id: u32, [flip_h, flip_v, transposed]: [bool; 3]) -> Result<Tile, Problem> {
    let missing = |id| Problem::new(format!("the tileset \"{}\" has no picture for tile {id}", set.name));
    let source = |id: u32| {
        let own = set.get_tile(id).ok_or_else(|| missing(id))?;
        let image = own.image.as_ref().or(set.image.as_ref()).ok_or_else(|| missing(id))?;
        let whole = IVec2::new(image.width, image.height).as_vec2();
        let size = vec2(set.tile_width as f32, set.tile_height as f32);
        let cell = vec2((id % set.columns.max(1)) as f32, (id / set.columns.max(1)) as f32);
        let pixels = match (&own.image, &own.image_rect) {
            (None, _) => [cell * (size + set.spacing as f32) + set.margin as f32, size],
            (Some(_), Some(part)) => {
                [IVec2::new(part.x, part.y).as_vec2(), IVec2::new(part.width, part.height).as_vec2()]
            }
            (Some(_), None) => [Vec2::ZERO, whole],
        };
        Ok::<_, Problem>((inside(&image.source)?, pixels, whole))
    };
    let own = set.get_tile(id).ok_or_else(|| missing(id))?;
    let shown = own.animation.iter().flatten().map(|frame| (frame.tile_id, frame.duration)).collect::<Vec<_>>();
    let frames = if shown.is_empty() { vec![(id, 0)] } else { shown };
    let drawn = own.collision.as_ref().map(|layer| layer.object_data()).filter(|objects| !objects.is_empty());
    Ok(Tile {
        class: own.user_type.clone(),
        properties: properties(&own.properties),
        file_size: source(frames[0].0)?.2,
        frames: frames
            .into_iter()
            .map(|(id, time)| source(id).map(|(file, pixels, _)| (file, pixels, time)))
            .collect::<Result<_, _>>()?,
        offset: IVec2::new(set.offset_x, set.offset_y).as_vec2(),
        transposed,
        mirrored: BVec2::new(flip_h, flip_v),
        figures: drawn.map(|objects| objects.iter().map(|object| figure(object, Vec2::ZERO)).collect()),
    })
}

fn object(object: tiled::Object, offset: Vec2) -> Result<MapObject, Problem> {
    use tiled::ObjectAlignment as At;
    let shown = object.get_tile();
    let anchor = shown.as_ref().map_or(Vec2::ZERO, |tile| match tile.get_tileset().object_alignment {
        At::TopLeft => vec2(0.0, 0.0),
        At::Top => vec2(0.5, 0.0),
        At::TopRight => vec2(1.0, 0.0),
        At::Left => vec2(0.0, 0.5),
        At::Center => vec2(0.5, 0.5),
        At::Right => vec2(1.0, 0.5),
        At::BottomLeft | At::Unspecified => vec2(0.0, 1.0),
        At::Bottom => vec2(0.5, 1.0),
        At::BottomRight => vec2(1.0, 1.0),
    });
    let tile = shown.map(|it| tile(it.get_tileset(), it.id(), [it.flip_h, it.flip_v, it.flip_d])).transpose()?;
    let mut fields = tile.as_ref().map(|tile| tile.properties.clone()).unwrap_or_default();
    let mut figure = figure(&object, anchor);
    if let ObjectShape::Text { text, .. } = &object.shape {
        fields.insert("text".into(), text.clone().into());
    }
    fields.extend(properties(&object.properties));
    figure.pos += offset;
    let class =
        tile.as_ref().filter(|_| object.user_type.is_empty()).map_or(&object.user_type, |tile| &tile.class).clone();
    Ok(MapObject { id: object.id(), name: object.name.clone(), class, properties: fields, figure, tile })
}

#[derive(Default)]
struct Flattening {
    map: Map,
    numbers: HashMap<(usize, u32, [bool; 3]), u32>,
    cells: u64,
}

impl Flattening {
    /// Returns the layer's first cell, which is not the origin in an infinite map, and its content.
    fn tiles(&mut self, layer: TileLayer) -> Result<(IVec2, LayerContent), Problem> {
        let (first, end) = match &layer {
            TileLayer::Finite(layer) => (IVec2::ZERO, IVec2::new(layer.width() as i32, layer.height() as i32)),
            TileLayer::Infinite(layer) => {
                let corners = layer.chunks().map(|(place, _)| IVec2::from(place).saturating_mul(IVec2::splat(16)));
                let spans = corners.map(|corner| (corner, corner.saturating_add(IVec2::splat(16))));
                spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
            }
        };
        let size = end.saturating_sub(first).max(IVec2::ZERO);
        self.cells += size.as_u64vec2().max(glam::U64Vec2::ONE).element_product();
        if self.cells > MAX_CELLS {
            return Err(too_large());
        }
        let mut cells = Vec::with_capacity(size.element_product() as usize);
        let mut last = None;
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let Some(it) = layer.get_tile(x, y) else {
                cells.push(0);
                continue;
            };
            let key = (it.tileset_index(), it.id(), [it.flip_h, it.flip_v, it.flip_d]);
            let number = match last {
                Some((known, number)) if known == key => number,
                _ => {
                    if !self.numbers.contains_key(&key) {
                        self.numbers.insert(key, self.map.tiles.len() as u32);
                        self.map.tiles.push(tile(it.get_tileset(), key.1, key.2)?);
                    }
                    let number = self.numbers[&key];
                    last = Some((key, number));
                    number
                }
            };
            cells.push(number);
        }
        Ok((first, LayerContent::Tiles(size.x as usize, cells.into())))
    }

    fn add(
        &mut self,
        layer: tiled::Layer,
        (offset, parallax, opacity, visible): (Vec2, f32, f32, bool),
    ) -> Result<(), Problem> {
        let mut offset = offset + vec2(layer.offset_x, layer.offset_y);
        let parallax = parallax * layer.parallax_x;
        let opacity = opacity * layer.opacity;
        let visible = visible && layer.visible;
        let content = match layer.layer_type() {
            LayerType::Group(group) => {
                for inner in group.layers() {
                    self.add(inner, (offset, parallax, opacity, visible))?;
                }
                return Ok(());
            }
            LayerType::Objects(objects) => {
                LayerContent::Objects(objects.objects().map(|it| object(it, offset)).collect::<Result<_, _>>()?)
            }
            LayerType::Image(picture) => {
                let Some(image) = &picture.image else { return Ok(()) };
                let size = IVec2::new(image.width, image.height).as_vec2();
                LayerContent::Picture(inside(&image.source)?, size, BVec2::new(picture.repeat_x, picture.repeat_y))
            }
            LayerType::Tiles(tiles) => {
                let (first, content) = self.tiles(tiles)?;
                offset += first.as_vec2() * self.map.cell;
                content
            }
        };
        self.map.layers.push(Layer {
            id: layer.id(),
            name: layer.name.clone(),
            class: layer.user_type.clone(),
            properties: properties(&layer.properties),
            offset,
            parallax,
            opacity,
            visible,
            tint: layer.tint_color.map(hex),
            content,
        });
        Ok(())
    }
}

impl Map {
    /// Reads a map of a package. What it refers to must be in the same package.
    pub fn read(package: &Package, path: &str) -> Result<Self, Problem> {
        let refusal = RefCell::new(None);
        let open = |file: &Path| {
            let text = inside(file).and_then(|file| package.parse(&file, |text| inspect(text).map(|()| text)));
            match text {
                Ok(text) => Ok(Cursor::new(text)),
                Err(problem) => {
                    refusal.replace(Some(problem));
                    Err(io::Error::from(io::ErrorKind::NotFound))
                }
            }
        };
        // The crate indexes by what the file says, and a damaged file can make it panic.
        let read = reprise_guard::catch(|| {
            let source = tiled::Loader::with_reader(open).load_tmx_map(path);
            let source = source.map_err(|error| {
                refusal.take().unwrap_or_else(|| Problem::new(format!("it is not a Tiled map: {error}")))
            })?;
            let cell = vec2(source.tile_width as f32, source.tile_height as f32);
            if source.orientation != tiled::Orientation::Orthogonal || cell.min_element() < 1.0 {
                return Err(Problem::new("the map must be orthogonal, with tiles of at least a pixel"));
            }
            let size = vec2(source.width as f32, source.height as f32) * cell;
            let tiles = vec![Tile::default()];
            let map = Self { cell, size, properties: properties(&source.properties), layers: Vec::new(), tiles };
            let mut flattening = Flattening { map, ..Flattening::default() };
            for layer in source.layers() {
                flattening.add(layer, (Vec2::ZERO, 1.0, 1.0, true))?;
            }
            Ok(flattening.map)
        });
        let read = read.unwrap_or_else(|_| Err(Problem::new("the map is damaged")));
        read.map_err(|problem| if problem.file.is_empty() { problem.in_file(package.id(), path) } else { problem })
    }
}
