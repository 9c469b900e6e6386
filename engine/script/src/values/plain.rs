//! Plain values, into Lua and out of it.

use glam::Vec3;
use reprise_luau::{Lua, Table, Typed, Value};
use reprise_packages::Problem;
use reprise_program::Plain;

use super::describe::brief;
use super::identity::identify;
use super::order::sorted_entries;

/// Of a value that is passed on, such as a setting or a start value.
const MAX_BYTES: usize = 1 << 20;

/// Makes a value in Lua.
pub fn from_plain<'l>(lua: &'l Lua, plain: &Plain) -> Value<'l> {
    build(lua, plain, &mut |_| {})
}

/// The same. `made` sees each table, parents before their children.
pub(crate) fn build<'l>(lua: &'l Lua, plain: &Plain, made: &mut impl FnMut(Table<'l>)) -> Value<'l> {
    match plain {
        Plain::Nil => Value::NIL,
        Plain::Bool(flag) => (*flag).into(),
        Plain::Number(number) => (*number).into(),
        Plain::Vector(vector) => (*vector).into(),
        Plain::Text(bytes) => lua.str(bytes).into(),
        Plain::Table(entries) => {
            let listed =
                (1..).zip(entries).take_while(|(index, (key, _))| key.number() == Some(f64::from(*index))).count();
            let table = lua.table(listed, entries.len() - listed);
            made(table);
            for (key, value) in entries {
                table.set(lua, build(lua, key, made), build(lua, value, made));
            }
            table.into()
        }
    }
}

/// Copies a small value out of Lua.
pub fn to_plain<'l>(lua: &'l Lua, value: Value<'l>) -> Result<Plain, Problem> {
    to_plain_within(lua, value, MAX_BYTES, |_| {})
}

/// Copies a value of at most `limit` bytes. `met` sees each table, in the order in which they would be made again.
pub fn to_plain_within<'l>(
    lua: &'l Lua,
    value: Value<'l>,
    limit: usize,
    met: impl FnMut(Table<'l>),
) -> Result<Plain, Problem> {
    Reader { lua, limit, spent: 0, met }.read(value, 0)
}

struct Reader<'l, Met> {
    lua: &'l Lua,
    limit: usize,
    spent: usize,
    met: Met,
}

impl<'l, Met: FnMut(Table<'l>)> Reader<'l, Met> {
    fn read(&mut self, value: Value<'l>, depth: usize) -> Result<Plain, Problem> {
        self.spent += size_of::<Plain>() + value.str().map_or(0, |text| text.bytes().len());
        if self.spent > self.limit {
            return Err(Problem::new(format!("the value is larger than {} MiB", self.limit >> 20)));
        }
        Ok(match value.typed() {
            Typed::Nil => Plain::Nil,
            Typed::Bool(flag) => Plain::Bool(flag),
            Typed::Number(number) => Plain::Number(if number.is_nan() { f64::NAN } else { number }),
            Typed::Vector(vector) => Plain::Vector(Vec3::select(vector.is_nan_mask(), Vec3::NAN, vector)),
            Typed::Str(text) => Plain::Text(text.bytes().into()),
            Typed::Table(_) if depth >= Plain::MAX_DEPTH => {
                return Err(Problem::new("the tables hold themselves, or nest more than 64 deep"));
            }
            Typed::Table(table) if identify(value).is_none() => {
                (self.met)(table);
                let mut entries = Vec::new();
                for (key, item) in sorted_entries(self.lua, table) {
                    entries.push((self.read(key, depth + 1)?, self.read(item, depth + 1)?));
                }
                Plain::Table(entries)
            }
            _ => {
                let found = brief(self.lua, value);
                return Err(Problem::new(format!(
                    "only numbers, strings, booleans, vectors and tables of them fit here, not {found}"
                )));
            }
        })
    }
}
