//! Data files for scripts: what mods have patched in them, and who wrote each cell.
//!
//! A game may read a table before a mod patches it. So patches edit a master copy that no one else sees, and if a
//! table was patched after it was read, the packages load a second time with every table in its final form.

use std::cell::{Cell, LazyCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use reprise_luau::{Anchors, Lua, Pinned, Table, Value};
use reprise_packages::Problem;
use reprise_program::{DataFile, FileId, PackageId, PatchedEntry, Provenance, data_type};
use rustc_hash::FxHashMap;

use crate::context::Context;
use crate::files::Found;
use crate::modules::{Author, Modules};
use crate::values::{Checked, build, show, to_plain_within};

const MAX_TABLE_BYTES: usize = 1 << 30;

type Patched = FxHashMap<FileId, Rc<DataFile>>;

/// The data files of one VM. The tables that scripts get are under the roots, and so in every snapshot.
pub struct DataFiles {
    context: Rc<Context>,
    modules: Rc<Modules>,
    /// What the patches of this load have made so far.
    masters: RefCell<Patched>,
    /// What the patches of the first load made, if this is the second.
    finals: RefCell<Option<Patched>>,
    is_stale: Cell<bool>,
    /// By the address of each table that scripts have been given.
    provenance: RefCell<FxHashMap<usize, (Rc<FileId>, Provenance)>>,
    /// Keeps those tables, so that no other gets the address.
    given: Anchors,
    /// The key of each file's table among the roots.
    keys: RefCell<FxHashMap<FileId, Pinned>>,
}

/// The key of a row that is `key` but for its letter case.
pub fn column_key<'l>(row: Table<'l>, key: Value<'l>) -> Value<'l> {
    let Some(wanted) = key.str().filter(|_| row.get(key).is_nil()) else { return key };
    let names = row.hashed().filter_map(|(name, _)| name.str());
    let alike = names.filter(|name| name.bytes().eq_ignore_ascii_case(wanted.bytes()));
    alike.min_by_key(|name| name.bytes()).map_or(key, Value::from)
}

/// The named entries in which a table differs from how it was. Rows that only moved are no change of theirs.
fn changed_keys<'l>(lua: &'l Lua, table: Table<'l>, old: Option<Table<'l>>) -> BTreeSet<String> {
    let keys = table.entries().chain(old.into_iter().flat_map(Table::entries)).map(|(key, _)| key);
    let changed = keys.filter(|key| key.str().is_some() && old.is_none_or(|old| old.get(*key) != table.get(*key)));
    changed.map(|key| show(lua, key, 0)).collect()
}

impl DataFiles {
    pub(crate) fn new(lua: &Lua, context: Rc<Context>, modules: Rc<Modules>) -> Self {
        let (masters, finals, is_stale, provenance, keys) = Default::default();
        Self { context, modules, masters, finals, is_stale, provenance, keys, given: Anchors::new(lua) }
    }

    /// Whether a table was patched after it was read, so that the packages must load again.
    pub fn is_stale(&self) -> bool {
        self.is_stale.get()
    }

    /// Makes this the second load, which sees each table as the patches of the first have left it.
    pub fn follow(&self, first: &Self) {
        self.finals.replace(Some(first.masters.take()));
    }

    fn read(&self, file: &FileId, patched: &Patched) -> Checked<Rc<DataFile>> {
        match patched.get(file) {
            Some(patched) => Ok(patched.clone()),
            None => self.context.program.read_data(self.context.program.package(file.0), &file.1),
        }
    }

    /// Makes a data file in Lua. Returns it, and each table in it.
    fn build<'l>(&self, lua: &'l Lua, file: &FileId, data: &DataFile) -> (Value<'l>, Vec<(Table<'l>, Provenance)>) {
        let (mut provenance, mut tables) = (data.provenance.iter().cloned(), Vec::new());
        let built = build(lua, &data.plain, &mut |table| tables.push((table, provenance.next().unwrap_or_default())));
        if let Some(rows) = built.table().filter(|_| data_type(&file.1) == Some("csv")) {
            let metatable = self.context.internal(lua, "row").table();
            for row in rows.items().filter_map(Value::table) {
                row.set_metatable(lua, metatable);
            }
        }
        (built, tables)
    }

    fn root_of(&self, (package, path): &FileId) -> String {
        format!("data {}/{path}", self.context.program.id(*package))
    }

    fn pinned_key(&self, lua: &Lua, file: &FileId) -> Pinned {
        *self.keys.borrow_mut().entry(file.clone()).or_insert_with(|| Pinned::new(lua, lua.str(self.root_of(file))))
    }

    /// The one table that all scripts get for a data file.
    pub fn get<'l>(&self, lua: &'l Lua, file: &Found) -> Checked<Value<'l>> {
        let key = file.root.get_or_init(|| self.pinned_key(lua, &file.id));
        let known = self.context.roots(lua).get_str(key.str(lua));
        if known.is_nil() { self.load(lua, &file.id) } else { Ok(known) }
    }

    pub(crate) fn load<'l>(&self, lua: &'l Lua, file: &FileId) -> Checked<Value<'l>> {
        let (roots, key) = (self.context.roots(lua), self.root_of(file));
        if roots.field(lua, &key).is_nil() {
            let data = self.read(file, self.finals.borrow().as_ref().unwrap_or(&self.masters.borrow()))?;
            let (built, tables) = self.build(lua, file, &data);
            let file = Rc::new(file.clone());
            for (table, provenance) in tables {
                self.given.add(lua, table);
                self.provenance.borrow_mut().insert(table.address(), (file.clone(), provenance));
            }
            roots.set_field(lua, &key, built);
        }
        Ok(roots.field(lua, &key))
    }

    /// Lets the function at that place of the stack edit a data file's master copy.
    pub fn patch(&self, lua: &mut Lua, file: &Found, edit: usize, author: Author) -> Checked<()> {
        let master = self.read(&file.id, &self.masters.borrow())?;
        let (built, tables) = self.build(lua, &file.id, &master);
        // A copy of each table, under the table itself. That also keeps the tables, and so their addresses.
        let before = lua.table(0, 0);
        let mut provenance = FxHashMap::default();
        for (table, known) in tables {
            before.set(lua, table, table.copy(lua));
            provenance.insert(table.address(), known);
        }
        lua.push_all([before.into(), built, lua.arg(edit), built]);
        lua.call(1, Some(0));

        let (before, built) = (lua.arg(lua.height() - 1).table().expect("it was pushed"), lua.top());
        let mut after = Vec::new();
        let plain = to_plain_within(lua, built, MAX_TABLE_BYTES, |table| {
            let mut known = provenance.get(&table.address()).cloned().unwrap_or_default();
            for key in changed_keys(lua, table, before.get(table).table()) {
                self.note_patch(&mut known, key, file, author);
            }
            after.push(known);
        })?;
        let (roots, key) = (self.context.roots(lua), self.root_of(&file.id));
        if self.finals.borrow().is_none() && !roots.field(lua, &key).is_nil() {
            self.is_stale.set(true);
            roots.set_field(lua, &key, Value::NIL);
        }
        self.masters.borrow_mut().insert(file.id.clone(), Rc::new(DataFile { plain, provenance: after }));
        Ok(())
    }

    fn note_patch(&self, table: &mut Provenance, key: String, file: &Found, author: Author) {
        if let Some(place) = table.patched.iter().position(|entry| entry.key == key) {
            let earlier = table.patched.remove(place).package;
            let row = if table.line > 0 { format!(":{}", table.line) } else { String::new() };
            self.context.note_conflict(format!("{key} in {}{row}", file.name), earlier, author.package);
        }
        let source = self.modules.placed(Problem::default(), author.place);
        let (path, line) = (source.file.as_str().into(), source.line);
        table.patched.push(PatchedEntry { key, package: author.package, path, line });
    }

    /// Shows `tell` who wrote a cell, with the file and the line. `None` if the row is no data file's.
    fn with_writer<T>(
        &self,
        lua: &Lua,
        row: Table,
        column: Value,
        tell: impl FnOnce(PackageId, &str, u32) -> T,
    ) -> Option<T> {
        let all = self.provenance.borrow();
        let (file, row) = all.get(&row.address())?;
        let key = LazyCell::new(|| show(lua, column, 0));
        let of_cell = row.patched.iter().find(|entry| entry.key.eq_ignore_ascii_case(&key));
        // A row with no line was added by a patch.
        let of_row = row.patched.first().filter(|_| row.line == 0 && column.is_nil());
        Some(match of_cell.or(of_row) {
            Some(entry) => tell(entry.package, &entry.path, entry.line),
            None => tell(file.0, &file.1, row.line),
        })
    }

    /// The package that wrote a cell, or else that of the running code.
    pub fn writer_of(&self, lua: &Lua, row: Table, column: Value) -> PackageId {
        self.with_writer(lua, row, column, |package, _, _| package).unwrap_or_else(|| self.context.author(lua))
    }

    /// Places a problem where a cell was written.
    pub fn blame_cell(&self, lua: &Lua, row: Table, column: Value, problem: Problem) -> Problem {
        let place =
            |package, path: &str, line| problem.clone().in_file(self.context.program.id(package), path).at_line(line);
        self.with_writer(lua, row, column, place).unwrap_or(problem)
    }
}
