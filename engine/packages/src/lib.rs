//! Games and mods as files: manifests, folders and zips, load order, data tables, maps and file watching.

mod csv;
mod manifest;
mod map;
mod map_guard;
mod order;
mod package;
mod problem;
mod read;
#[cfg(test)]
mod tests;
mod toml_file;
mod watch;

pub use csv::{Cell, Row, Table};
pub use manifest::Manifest;
pub use map::{Figure, Layer, LayerContent, Map, MapObject, Tile};
pub use order::load_order;
pub use package::{File, Origin, Package, join_path};
pub use problem::{Problem, did_you_mean};
pub use toml_file::read_toml;
pub use watch::Watcher;
