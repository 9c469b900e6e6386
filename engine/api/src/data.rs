//! `data`, `cell`, and the rows of a CSV, whose columns have any letter case.

use reprise_luau::{Lua, Outcome, Str};
use reprise_packages::Problem;
use reprise_program::PackageId;
use reprise_script::{Arguments, Checked, Host, Named, column_key};

use crate::namespace::Namespace;

pub(crate) fn install(globals: Namespace, internals: Namespace) {
    globals.add("data", data).child("cell").add("kind", cell_kind).add("path", cell_path).add("fail", cell_fail);
    internals.child("row").add("__index", row_index).add("__newindex", row_new_index);
}

fn data(lua: &mut Lua, host: &Host) -> Outcome {
    let file = host.files.find(&lua.named(1, "the file's name").text()?, host.context.author(lua))?;
    lua.give(host.data.get(lua, &file)?)
}

fn row_index(lua: &mut Lua, _: &Host) -> Outcome {
    let row = lua.named(1, "the row").table()?;
    lua.give(row.get(column_key(row, lua.arg(2))))
}

fn row_new_index(lua: &mut Lua, _: &Host) -> Outcome {
    let row = lua.named(1, "the row").table()?;
    if row.is_frozen() {
        return Err(Problem::new("attempt to modify a readonly table"));
    }
    row.set(lua, column_key(row, lua.arg(2)), lua.arg(3));
    Ok(0)
}

/// Resolves the name in a cell as its writer meant it.
fn resolve_cell<'l>(lua: &'l Lua, host: &Host, resolve: impl FnOnce(&str, PackageId) -> Checked<Str<'l>>) -> Outcome {
    let (row, column) = (lua.named(1, "the row").table()?, lua.named(2, "the column").text()?);
    let given = Named { lua, name: &column, value: row.get(column_key(row, lua.arg(2))) };
    let writer = host.data.writer_of(lua, row, lua.arg(2));
    let found = given.text().and_then(|name| resolve(&name, writer));
    lua.give(found.map_err(|problem| host.data.blame_cell(lua, row, lua.arg(2), problem))?)
}

fn cell_kind(lua: &mut Lua, host: &Host) -> Outcome {
    resolve_cell(lua, host, |name, author| {
        let kind = host.kinds.find_loosely(name, author).ok_or_else(|| host.kinds.unknown(name))?;
        Ok(lua.str(&*host.kinds.get(kind).name))
    })
}

fn cell_path(lua: &mut Lua, host: &Host) -> Outcome {
    resolve_cell(lua, host, |name, author| Ok(lua.str(&host.files.find(name, author)?.name)))
}

fn cell_fail(lua: &mut Lua, host: &Host) -> Outcome {
    let problem = Problem::new(lua.named(3, "the message").text()?);
    Err(host.data.blame_cell(lua, lua.named(1, "the row").table()?, lua.arg(2), problem))
}
