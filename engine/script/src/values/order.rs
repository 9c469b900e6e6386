//! The one order of keys: numbers, strings, booleans and vectors by value, entities by id,
//! then tables and functions by order of creation.

use std::cmp::Ordering;

use reprise_guard::check_deadline;
use reprise_luau::{Lua, Table, Typed, Value};

use super::identity::{identify, is_core_field};

/// A table with no more keys than this is sorted, or searched, afresh each time.
pub(crate) const SMALL: usize = 16;

fn rank(value: Value) -> (u8, u64) {
    match value.typed() {
        Typed::Number(_) => (0, 0),
        Typed::Str(_) => (1, 0),
        Typed::Bool(flag) => (2, flag.into()),
        Typed::Vector(_) => (3, 0),
        _ => identify(value).map_or((5, 0), |entity| (4, entity.handle.id.0)),
    }
}

#[inline]
pub(crate) fn compare(lua: &Lua, a: Value, b: Value) -> Ordering {
    match (a.typed(), b.typed()) {
        (Typed::Number(a), Typed::Number(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Equal),
        (Typed::Str(a), Typed::Str(b)) => a.bytes().cmp(b.bytes()),
        (Typed::Vector(a), Typed::Vector(b)) => a.to_array().partial_cmp(&b.to_array()).unwrap_or(Ordering::Equal),
        _ => rank(a).cmp(&rank(b)).then_with(|| lua.birth(a).cmp(&lua.birth(b))),
    }
}

/// The entries that scripts can iterate over, unordered. Of an entity, those are the fields that scripts gave it.
#[inline]
pub(crate) fn visible<'l>(table: Table<'l>) -> impl Iterator<Item = (Value<'l>, Value<'l>)> {
    table.entries().filter(is_visible(table))
}

#[inline]
pub(crate) fn is_visible(table: Table) -> impl Fn(&(Value, Value)) -> bool + use<> {
    let is_entity = identify(table.into()).is_some();
    move |(key, _)| match key.typed() {
        Typed::Secret => false,
        Typed::Str(name) => !(is_entity && is_core_field(name.bytes())),
        _ => true,
    }
}

pub(crate) fn sort_entries<'l>(lua: &'l Lua, entries: &mut [(Value<'l>, Value<'l>)]) {
    if entries.len() <= SMALL {
        return entries.sort_unstable_by(|a, b| compare(lua, a.0, b.0));
    }
    entries.sort_unstable_by(|a, b| {
        check_deadline();
        compare(lua, a.0, b.0)
    });
}

/// A table's entries as a loop meets them.
pub fn sorted_entries<'l>(lua: &'l Lua, table: Table<'l>) -> Vec<(Value<'l>, Value<'l>)> {
    check_deadline();
    let mut entries: Vec<_> = visible(table).collect();
    sort_entries(lua, &mut entries);
    entries
}
