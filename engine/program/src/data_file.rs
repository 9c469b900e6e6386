//! CSV, TOML and map files as plain data, with where each table in them came from.

use std::rc::Rc;

use reprise_packages::{Cell, Package, Problem, Row, Table, read_toml};

use crate::maps::describe_map;
use crate::plain::Plain;
use crate::program::{PackageId, Program};

/// An entry that a patch has written.
#[derive(Clone)]
pub struct PatchedEntry {
    /// As it would be typed.
    pub key: String,
    /// The mod.
    pub package: PackageId,
    /// The file of the patch.
    pub path: Rc<str>,
    /// Its line.
    pub line: u32,
}

/// Where one table of a data file came from.
#[derive(Clone, Default)]
pub struct Provenance {
    /// Its line in the file, if it is a row of a CSV.
    pub line: u32,
    /// What patches have written in it.
    pub patched: Vec<PatchedEntry>,
}

/// The contents of a data file.
pub struct DataFile {
    /// What scripts get.
    pub plain: Plain,
    /// One for each table, parents before their children. The list may end early.
    pub provenance: Vec<Provenance>,
}

impl From<Plain> for DataFile {
    fn from(plain: Plain) -> Self {
        Self { plain, provenance: Vec::new() }
    }
}

fn from_csv(text: &str) -> Result<DataFile, Problem> {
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

fn from_toml(text: &str) -> Result<DataFile, Problem> {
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
    /// A data file, parsed on first use.
    pub fn read_data(&self, package: &Package, path: &str) -> Result<Rc<DataFile>, Problem> {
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
