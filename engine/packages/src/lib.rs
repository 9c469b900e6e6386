//! Games and mods as files: manifests, zips, load order, data tables, maps, and the interface to storage.

#![forbid(unsafe_code)]

mod csv;
mod manifest;
mod map;
mod map_guard;
mod order;
mod package;
mod problem;
mod read;
mod storage;
#[cfg(test)]
mod tests;
mod toml_file;

pub use csv::{Cell, Row, Table};
pub use manifest::Manifest;
pub use map::{Figure, Layer, LayerContent, Map, MapObject, Tile};
pub use order::load_order;
pub use package::{File, Origin, Package, join_path};
pub use problem::{Problem, did_you_mean};
pub use read::{Collector, is_litter, read_zip, unreadable};
pub use storage::{Metadata, Storage, Watch};
pub use toml_file::read_toml;
