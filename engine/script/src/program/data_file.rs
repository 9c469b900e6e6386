//! CSV, TOML and map files as plain data, with where each table in them came from.

use std::rc::Rc;

use reprise_packages::{Cell, Package, Problem, Row, Table, read_toml};

use super::maps::describe_map;
use super::{PackageId, Program};
use crate::values::{Checked, Plain};

/// An entry that a patch has written.
#[derive(Clone)]
pub(crate) struct PatchedEntry {
    pub key: String,
    pub package: PackageId,
    /// The file and the line of the patch.
    pub path: Rc<str>,
    pub line: u32,
}

/// Where one table of a data file came from.
#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// Its line in the file, if it is a row of a CSV.
    pub line: u32,
    pub patched: Vec<PatchedEntry>,
}

/// The contents of a data file.
pub(crate) struct DataFile {
    pub plain: Plain,
    /// One for each table, parents before their children. The list may end early.
    pub provenance: Vec<Provenance>,
}

impl From<Plain> for DataFile {
    fn from(plain: Plain) -> Self {
        Self { plain, provenance: Vec::new() }
    }
}

fn from_csv(text: &str) -> Checked<DataFile> {
    let table = Table::read(text)?;
    let cell = |cell: &Cell| match cell {
        Cell::Number(number) => Plain::Number(*number),
        Cell::Bool(flag) => Plain::Bool(*flag),
        Cell::Text(text) => text.as_str().into(),
    };
    let row = |row: &Row| Plain::record(row.cells.iter().map(|(column, it)| (&*table.columns[*column], cell(it))));
    let lines = [0].into_iter().chain(table.rows.iter().map(|row| row.line));
    Ok(DataFile {
        plain: Plain::list(table.rows.iter().map(row)),
        provenance: lines.map(|line| Provenance { line, patched: Vec::new() }).collect(),
    })
}

fn from_toml(text: &str) -> Checked<DataFile> {
    Ok(Plain::from(&toml::Value::from(read_toml::<toml::Table>(text)?)).into())
}

/// `csv`, `toml` or `tmx`, if the file is data.
pub fn data_type(path: &str) -> Option<&'static str> {
    match path.rsplit('.').next()?.to_ascii_lowercase().as_str() {
        "csv" | "tsv" => Some("csv"),
        "toml" => Some("toml"),
        "tmx" => Some("tmx"),
        _ => None,
    }
}

impl Program {
    pub(crate) fn read_data(&self, package: &Package, path: &str) -> Checked<Rc<DataFile>> {
        match data_type(path) {
            Some("csv") => self.data.get_or_make(package.file(path)?.hash, || package.parse(path, from_csv)),
            Some("toml") => self.data.get_or_make(package.file(path)?.hash, || package.parse(path, from_toml)),
            Some(_) => Ok(Rc::new(describe_map(&*self.maps.read(package, path)?, package.id()).into())),
            None => Err(Problem::new(format!("\"{path}\" is not a CSV, TOML or TMX file"))),
        }
    }

    /// What keeps a data file from being read, if anything does.
    pub fn check_data(&self, package: &Package, path: &str) -> Option<Problem> {
        self.read_data(package, path).err()
    }
}
