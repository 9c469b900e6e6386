//! Games and mods as files: manifests, folders and zips, load order, data tables, maps and file watching.

mod manifest;
mod map;
mod map_guard;
mod order;
mod package;
mod problem;
mod read;
mod table;
#[cfg(test)]
mod tests;
mod watch;

pub use manifest::Manifest;
pub use map::{Figure, Layer, LayerContent, Map, MapObject, Tile};
pub use order::load_order;
pub use package::{File, Origin, Package, join_path};
pub use problem::{Problem, did_you_mean};
pub use table::{Cell, Row, Table, read_toml};
pub use watch::Watcher;
