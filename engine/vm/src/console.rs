//! The developer's console: a line of Lua, and the names that could complete one.

use std::collections::BTreeSet;

use reprise_luau::{Chunk, Lua, Table, Value};
use reprise_program::GAME;
use reprise_script::{Crash, Host, identify, show};
use reprise_snapshot::is_name;

use crate::vm::{TICK_SECONDS, Vm};

/// No longer chain of `__index` tables is followed.
const MAX_ANCESTORS: usize = 16;

/// A table, and those from which it inherits by `__index`.
fn lineage<'l>(lua: &'l Lua, table: Table<'l>) -> impl Iterator<Item = Table<'l>> {
    std::iter::successors(Some(table), |table| table.metatable()?.field(lua, "__index").table()).take(MAX_ANCESTORS)
}

/// `table[name]`, as far as that can be known without running Lua.
fn member<'l>(lua: &'l Lua, host: &Host, table: Table<'l>, name: &str) -> Option<Value<'l>> {
    if identify(table.into()).is_some() {
        return Some(host.entities.field(lua, table, lua.str(name)));
    }
    lineage(lua, table).map(|holder| holder.field(lua, name)).find(|value| !value.is_nil())
}

fn member_names<'l>(lua: &'l Lua, host: &Host, table: Table<'l>) -> Vec<String> {
    let names_in = |holder: Table<'l>| holder.named().into_iter().map(|(name, _)| name.text().into_owned());
    let Some(entity) = identify(table.into()) else { return lineage(lua, table).flat_map(names_in).collect() };
    let fields = host.entities.field_names(lua, table, entity).into_iter().map(|name| name.text().into_owned());
    let core = ["pos", "vel", "angle", "spin", "id", "kind", "alive"].map(String::from);
    fields.chain(core).chain(names_in(host.entities.methods(lua))).collect()
}

impl Vm {
    /// Runs a line of Lua with the game's globals. Returns the values of an expression, as they would be typed.
    pub fn evaluate(&mut self, source: &str) -> Result<String, Crash> {
        let chunk = Chunk::new(&format!("return {source}")).or_else(|_| Chunk::new(source))?;
        self.change(TICK_SECONDS, |lua, host| {
            host.modules.run_console(lua, chunk);
            let shown = (1..=lua.height()).map(|place| show(lua, lua.arg(place), 3)).collect::<Vec<_>>().join(", ");
            host.settle_between_ticks(lua)?;
            Ok(shown)
        })
    }

    /// For a line that ends in a name or in a chain such as `world.fi`: the byte at which its last name starts, and
    /// the names that start like that one, in order.
    pub fn completions(&mut self, line: &str) -> (usize, Vec<String>) {
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let name_start = line.trim_end_matches(is_letter).len();
        let chain_start = line.trim_end_matches(|letter| is_letter(letter) || letter == '.' || letter == ':').len();
        // What comes before `..` is another value.
        let owners = line[chain_start..name_start].rsplit("..").next().unwrap_or_default();
        let found = self.look(TICK_SECONDS, |lua, host| {
            let globals = host.modules.globals_of(lua, GAME);
            let owner =
                owners.split_terminator(['.', ':']).try_fold(globals, |it, name| member(lua, host, it, name)?.table());
            Ok(owner.map(|table| member_names(lua, host, table)).unwrap_or_default())
        });
        let names = found.into_iter().flatten().filter(|name| is_name(name) && name.starts_with(&line[name_start..]));
        (name_start, BTreeSet::from_iter(names).into_iter().collect())
    }
}
