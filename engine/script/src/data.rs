//! Data files for scripts: CSV, TOML and maps, what mods have patched in them, and who wrote each cell.
//!
//! A game may read a table before a mod patches it. So patches edit a master copy that no one else sees, and if a
//! table was patched after it was read, the packages load a second time with every table in its final form.

use std::cell::LazyCell;
use std::rc::Rc;

use reprise_packages::{Cell, Package, Problem, read_toml};
use rustc_hash::FxHashMap;

use crate::arguments::{Checked, Named};
use crate::describe::show;
use crate::failure::Place;
use crate::host::Host;
use crate::kinds::Author;
use crate::luau::{Lua, Outcome, Str, Table, Value};
use crate::maps::describe_map;
use crate::program::PackageId;
use crate::{Plain, Program};

const MAX_TABLE_BYTES: usize = 1 << 30;

/// A file of a package.
pub(crate) type FileId = (PackageId, String);

/// Where one table of a data file came from.
#[derive(Clone, Default)]
struct Origin {
    /// Its line in the file, if it is a row of a CSV.
    line: u32,
    /// The entries that patches have written: the key, the mod, and the file and line of the patch.
    patched: Vec<(String, PackageId, Rc<str>, u32)>,
}

/// The contents of a data file.
pub(crate) struct Sheet {
    plain: Plain,
    /// One for each table, parents before their children. The list may end early.
    origins: Vec<Origin>,
}

/// The data files that have been patched, in their final form.
pub(crate) type Patched = FxHashMap<FileId, Rc<Sheet>>;

#[derive(Default)]
pub(crate) struct Sheets {
    /// What the patches of this load have made so far.
    pub masters: Patched,
    /// What the patches of the first load made, if this is the second.
    pub finals: Option<Patched>,
    /// Whether a table was patched after it was read.
    pub is_stale: bool,
    /// By the address of each table that scripts have been given.
    origins: FxHashMap<usize, (Rc<FileId>, Origin)>,
}

fn from_csv(text: &str) -> Checked<Sheet> {
    let table = reprise_packages::Table::read(text)?;
    let cell = |cell: &Cell| match cell {
        Cell::Number(number) => Plain::Number(*number),
        Cell::Bool(flag) => Plain::Bool(*flag),
        Cell::Text(text) => text.as_str().into(),
    };
    let rows = table
        .rows
        .iter()
        .map(|row| Plain::record(row.cells.iter().map(|(column, it)| (table.columns[*column].as_str(), cell(it)))));
    let lines = [0].into_iter().chain(table.rows.iter().map(|row| row.line));
    Ok(Sheet { plain: Plain::list(rows), origins: lines.map(|line| Origin { line, patched: Vec::new() }).collect() })
}

/// `csv`, `toml` or `tmx`, if the file is data.
pub(crate) fn data_type(path: &str) -> Option<&'static str> {
    let ending = path.rsplit('.').next()?.to_ascii_lowercase();
    ["csv", "toml", "tmx"].into_iter().find(|known| *known == ending || (*known, ending.as_str()) == ("csv", "tsv"))
}

impl Program {
    pub(crate) fn read_sheet(&self, package: &Package, path: &str) -> Checked<Rc<Sheet>> {
        let whole = |plain| Sheet { plain, origins: Vec::new() };
        let toml = |text| read_toml::<toml::Table>(text).map(|table| whole(Plain::from(&toml::Value::from(table))));
        match data_type(path) {
            Some("csv") => self.sheets.get_or_make(package.file(path)?.hash, || package.parse(path, from_csv)),
            Some("toml") => self.sheets.get_or_make(package.file(path)?.hash, || package.parse(path, toml)),
            Some(_) => Ok(Rc::new(whole(describe_map(&*self.maps.read(package, path)?, package.id())))),
            None => Err(Problem::new(format!("\"{path}\" is not a CSV, TOML or TMX file"))),
        }
    }
}

impl Host {
    fn read_sheet(&self, (package, path): &FileId) -> Checked<Rc<Sheet>> {
        self.program.read_sheet(self.program.package(*package), path)
    }

    /// Makes a sheet in Lua, and tells `made` of each table in it.
    fn build_sheet<'l>(
        &self,
        lua: &'l Lua,
        file: &FileId,
        sheet: &Sheet,
        mut made: impl FnMut(Table<'l>, Origin),
    ) -> Value<'l> {
        let mut origins = sheet.origins.iter().cloned();
        let built = sheet.plain.build(lua, &mut |table| made(table, origins.next().unwrap_or_default()));
        let (rows, metatable) =
            (built.table().filter(|_| data_type(&file.1) == Some("csv")), self.internal(lua, "row").table());
        rows.into_iter()
            .flat_map(Table::items)
            .filter_map(Value::table)
            .for_each(|row| row.set_metatable(lua, metatable));
        built
    }

    fn root_of(&self, (package, path): &FileId) -> String {
        format!("data {}/{path}", self.program.package(*package).id())
    }

    /// The one table that all scripts get for a data file.
    pub fn serve<'l>(&self, lua: &'l Lua, file: &FileId) -> Checked<Value<'l>> {
        let (roots, key) = (self.known.roots.table(lua), Value::from(lua.str(self.root_of(file))));
        if roots.get(key).is_nil() {
            let sheets = &mut *self.sheets.borrow_mut();
            let patched = sheets.finals.as_ref().unwrap_or(&sheets.masters).get(file).cloned();
            let (sheet, shared) = (patched.map_or_else(|| self.read_sheet(file), Ok)?, Rc::new(file.clone()));
            let built = self.build_sheet(lua, file, &sheet, |table, origin| {
                self.anchors.add(lua, table);
                sheets.origins.insert(table.address(), (shared.clone(), origin));
            });
            roots.set(lua, key, built);
        }
        Ok(roots.get(key))
    }

    /// Lets the function at that place of the stack edit a data file's master copy.
    pub fn patch_sheet(&self, lua: &mut Lua, file: FileId, edit: usize, author: Author) -> Checked<()> {
        let master = self.sheets.borrow().masters.get(&file).cloned();
        let (sheet, mut origins) = (master.map_or_else(|| self.read_sheet(&file), Ok)?, FxHashMap::default());
        let before = lua.table(0, 0);
        let built = self.build_sheet(lua, &file, &sheet, |table, origin| {
            drop(origins.insert(table.address(), (table.into(), origin)))
        });
        let origins: FxHashMap<usize, Origin> = origins
            .into_iter()
            .map(|(address, (table, origin)): (usize, (Value, Origin))| {
                before.set(lua, table, table.table().map(|table| table.copy(lua)));
                (address, origin)
            })
            .collect();
        [before.into(), built, lua.arg(edit), built].into_iter().for_each(|value| lua.push(value));
        lua.call(1, Some(0));
        let (before, built) = (lua.arg(lua.height() - 1).table().expect("it was pushed"), lua.top());
        let (name, source) = (
            format!("{}:{}", self.program.package(file.0).id(), file.1),
            self.placed(Problem::default(), author.place),
        );
        let mut after = Vec::new();
        let plain = Plain::read(lua, built, MAX_TABLE_BYTES, &mut |table| {
            let (mut origin, old) =
                (origins.get(&table.address()).cloned().unwrap_or_default(), before.get(table).table());
            let changed = table.entries().chain(old.into_iter().flat_map(Table::entries)).map(|(key, _)| key);
            // Rows that only moved are no change of theirs.
            let changed =
                changed.filter(|key| key.str().is_some() && old.is_none_or(|old| old.get(*key) != table.get(*key)));
            for key in changed.map(|key| show(lua, key, 0)).collect::<std::collections::BTreeSet<_>>() {
                if let Some((_, earlier, ..)) = origin.patched.extract_if(.., |(known, ..)| *known == key).next() {
                    let row = if origin.line > 0 { format!(":{}", origin.line) } else { String::new() };
                    self.note_conflict(format!("{key} in {name}{row}"), earlier, author.package);
                }
                origin.patched.push((key, author.package, source.file.as_str().into(), source.line));
            }
            after.push(origin);
        })?;
        let (sheets, key) = (&mut *self.sheets.borrow_mut(), Value::from(lua.str(self.root_of(&file))));
        if sheets.finals.is_none() && !self.known.roots.table(lua).get(key).is_nil() {
            sheets.is_stale = true;
            self.known.roots.table(lua).set(lua, key, Value::NIL);
        }
        sheets.masters.insert(file, Rc::new(Sheet { plain, origins: after }));
        Ok(())
    }

    /// Shows `tell` who wrote a cell, with the file and the line. `None` if the row is no data file's.
    fn writer_of<T>(
        &self,
        lua: &Lua,
        row: Table,
        column: Value,
        tell: impl FnOnce(PackageId, &str, u32) -> T,
    ) -> Option<T> {
        let sheets = self.sheets.borrow();
        let (file, origin) = sheets.origins.get(&row.address())?;
        let key = LazyCell::new(|| show(lua, column, 0));
        let patch = origin.patched.iter().find(|(known, ..)| known.eq_ignore_ascii_case(&key));
        Some(match patch.or(origin.patched.first().filter(|_| origin.line == 0 && column.is_nil())) {
            Some((_, package, path, line)) => tell(*package, path, *line),
            None => tell(file.0, &file.1, origin.line),
        })
    }

    /// Places a problem where a cell was written.
    fn blame_cell(&self, lua: &Lua, row: Table, column: Value, problem: Problem) -> Problem {
        let place =
            |package, path: &str, line| problem.clone().in_file(self.program.package(package).id(), path).at_line(line);
        self.writer_of(lua, row, column, place).unwrap_or_else(|| self.placed(problem, Place::default()))
    }
}

/// The key of a row that is `key` but for its letter case.
fn spelling<'l>(row: Table<'l>, key: Value<'l>) -> Value<'l> {
    let wanted = key.str().filter(|_| row.get(key).is_nil());
    let alike = |wanted: Str| {
        let names = row
            .hashed()
            .filter_map(|(name, _)| name.str())
            .filter(|name| name.bytes().eq_ignore_ascii_case(wanted.bytes()));
        names.min_by_key(|name| name.bytes())
    };
    wanted.and_then(alike).map_or(key, Value::from)
}

pub(crate) fn row_index(lua: &mut Lua, _: &Host) -> Outcome {
    let row = lua.named(1, "the row").table()?;
    lua.give(row.get(spelling(row, lua.arg(2))))
}

pub(crate) fn row_new_index(lua: &mut Lua, _: &Host) -> Outcome {
    let row = lua.named(1, "the row").table()?;
    if row.is_frozen() {
        return Err(Problem::new("attempt to modify a readonly table"));
    }
    row.set(lua, spelling(row, lua.arg(2)), lua.arg(3));
    Ok(0)
}

pub(crate) fn data(lua: &mut Lua, host: &Host) -> Outcome {
    let found = host.find_file(&lua.named(1, "the file's name").text()?, host.author(lua))?;
    let served = host.known.roots.table(lua).field(lua, found.root.get_or_init(|| host.root_of(&found.id)));
    lua.give(if served.is_nil() { host.serve(lua, &found.id)? } else { served })
}

/// Resolves the name in a cell as its writer meant it.
fn resolve_cell<'l>(lua: &'l Lua, host: &Host, resolve: impl FnOnce(&str, PackageId) -> Checked<Str<'l>>) -> Outcome {
    let (row, column) = (lua.named(1, "the row").table()?, lua.named(2, "the column").text()?);
    let given = Named { lua, name: &column, value: row.get(spelling(row, lua.arg(2))) };
    let writer = host.writer_of(lua, row, lua.arg(2), |package, _, _| package).unwrap_or_else(|| host.author(lua));
    let found = given.text().and_then(|name| resolve(&name, writer));
    lua.give(found.map_err(|problem| host.blame_cell(lua, row, lua.arg(2), problem))?)
}

pub(crate) fn cell_kind(lua: &mut Lua, host: &Host) -> Outcome {
    resolve_cell(lua, host, |name, author| {
        let kind = host.find_kind_loosely(name, author).ok_or_else(|| host.no_such_kind(name))?;
        Ok(lua.str(&*host.kinds.borrow().get(kind).name))
    })
}

pub(crate) fn cell_path(lua: &mut Lua, host: &Host) -> Outcome {
    resolve_cell(lua, host, |name, author| Ok(lua.str(&host.find_file(name, author)?.name)))
}

pub(crate) fn cell_fail(lua: &mut Lua, host: &Host) -> Outcome {
    let problem = Problem::new(lua.named(3, "the message").text()?);
    Err(host.blame_cell(lua, lua.named(1, "the row").table()?, lua.arg(2), problem))
}
