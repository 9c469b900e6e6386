//! The one order of iteration: numbers, strings, booleans and vectors by value, entities by id,
//! then tables and functions by order of creation. A list pays nothing for it.

use std::cmp::Ordering;

use reprise_guard::check_deadline;
use reprise_packages::Problem;
use rustc_hash::FxHashMap;

use crate::entity::{identify, is_core_field};
use crate::host::Host;
use crate::luau::{Anchor, Lua, Outcome, Seen, Table, Value};

/// The globals that `luau/native/compile.cpp` has a file's loops and tests of `next` call.
pub(crate) const EACH: &str = "(each)";
pub(crate) const ANY_NEXT: &str = "(anynext)";

/// A table with no more keys than this is sorted, or searched, afresh each time.
const SMALL: usize = 16;
const MAX_REMEMBERED: usize = 256;

/// Sorted keys of large tables, by address.
#[derive(Default)]
pub(crate) struct Orders {
    /// Checked against the table before each loop, so a stale entry costs only time.
    for_loops: FxHashMap<usize, Anchor>,
    /// Trusted from one `next` to the next, and forgotten whenever Lua is left, so that no snapshot needs them.
    for_next: FxHashMap<usize, [Anchor; 2]>,
    uses: u32,
}

impl Orders {
    pub fn forget_traversals(&mut self, lua: &Lua, host: &Host) {
        if !self.for_next.is_empty() {
            self.for_next.drain().flat_map(|(_, anchors)| anchors).for_each(|anchor| host.anchors.release(lua, anchor));
        }
    }
}

fn rank(value: Value) -> (u8, u64) {
    match value.see() {
        Seen::Number(_) => (0, 0),
        Seen::Text(_) => (1, 0),
        Seen::Bool(flag) => (2, flag.into()),
        Seen::Vector(_) => (3, 0),
        _ => identify(value).map_or((5, 0), |entity| (4, entity.handle.id.0)),
    }
}

#[inline]
fn compare(lua: &Lua, a: Value, b: Value) -> Ordering {
    match (a.see(), b.see()) {
        (Seen::Number(a), Seen::Number(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Equal),
        (Seen::Text(a), Seen::Text(b)) => a.bytes().cmp(b.bytes()),
        (Seen::Vector(a), Seen::Vector(b)) => a.to_array().partial_cmp(&b.to_array()).unwrap_or(Ordering::Equal),
        _ => rank(a).cmp(&rank(b)).then_with(|| lua.birth(a).cmp(&lua.birth(b))),
    }
}

/// The entries that scripts can iterate over, unordered. Of an entity, those are the fields that scripts gave it.
#[inline]
fn visible<'l>(table: Table<'l>) -> impl Iterator<Item = (Value<'l>, Value<'l>)> {
    table.entries().filter(is_shown(table))
}

#[inline]
fn is_shown(table: Table) -> impl Fn(&(Value, Value)) -> bool + use<> {
    let is_entity = identify(table.into()).is_some();
    move |(key, _)| match key.see() {
        Seen::Secret => false,
        Seen::Text(name) => !(is_entity && is_core_field(name.bytes())),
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

pub(crate) fn sorted_entries<'l>(lua: &'l Lua, table: Table<'l>) -> Vec<(Value<'l>, Value<'l>)> {
    check_deadline();
    let mut entries: Vec<_> = visible(table).collect();
    sort_entries(lua, &mut entries);
    entries
}

fn sorted_keys<'l>(lua: &'l Lua, table: Table<'l>) -> Table<'l> {
    lua.list(sorted_entries(lua, table).into_iter().map(|(key, _)| key))
}

fn keys_for_loop<'l>(lua: &'l Lua, host: &Host, table: Table<'l>) -> Table<'l> {
    let count = visible(table).count();
    if count <= SMALL {
        return sorted_keys(lua, table);
    }
    let orders = &mut *host.orders.borrow_mut();
    let known = orders.for_loops.get(&table.address()).and_then(|anchor| host.anchors.get(lua, *anchor).table());
    let still_holds =
        |keys: &Table| keys.at(count).is_nil() && (0..count).all(|index| !table.get(keys.at(index)).is_nil());
    known.filter(still_holds).unwrap_or_else(|| {
        orders.uses += 1;
        if (orders.uses as usize).is_multiple_of(MAX_REMEMBERED) {
            orders.for_loops.drain().for_each(|(_, anchor)| host.anchors.release(lua, anchor));
        }
        let keys = sorted_keys(lua, table);
        if let Some(stale) = orders.for_loops.insert(table.address(), host.anchors.add(lua, keys)) {
            host.anchors.release(lua, stale);
        }
        keys
    })
}

/// The iterator of an ordered loop. Its state is the table, its keys, and how many of those have been visited.
pub(crate) fn step(lua: &mut Lua, _: &Host) -> Outcome {
    let state = lua.named(1, "the loop's state").table()?;
    let (Some(table), Some(keys), Seen::Number(done)) = (state.at(0).table(), state.at(1).table(), state.at(2).see())
    else {
        return Ok(0);
    };
    Ok(give_from(lua, table, keys, done as usize).map_or(0, |done| {
        state.set(lua, 3usize, done);
        2
    }))
}

/// Pushes the first of `keys` from `start` on that still has a value, and that value. Returns the place after it.
#[inline]
fn give_from<'l>(lua: &'l Lua, table: Table<'l>, keys: Table<'l>, start: usize) -> Option<usize> {
    let mut rest = (start..).map(|index| (index, keys.at(index))).take_while(|(_, key)| !key.is_nil());
    let (index, key, value) =
        rest.find_map(|(index, key)| Some((index, key, table.get(key))).filter(|found| !found.2.is_nil()))?;
    lua.push(key);
    lua.push(value);
    Some(index + 1)
}

/// The place in a list that a key stands for.
fn position(key: Value) -> Option<usize> {
    let Seen::Number(number) = key.see() else { return None };
    (number >= 1.0 && number == f64::from(number as i32)).then_some(number as usize)
}

/// Whether Luau's own loop is to take a table: see `luau/native/loops.cpp`. That loop and [`step`] treat keys that are
/// added on the way alike only if there is no first entry, so in no other case may the table's layout decide.
#[inline]
fn is_list(table: Table) -> bool {
    let is_in_list = |(key, _)| position(key).is_some() && !table.at(0).is_nil();
    table.metatable().is_none() && table.hashed().all(is_in_list)
}

/// What every generic `for` loops over in place of its own three values.
pub(crate) fn each(lua: &mut Lua, host: &Host) -> Outcome {
    fn metamethod<'l>(lua: &'l Lua, of: Value<'l>, name: &str) -> Value<'l> {
        of.table().and_then(Table::metatable).map(|meta| meta.field(lua, name)).into()
    }
    let mut first = 1;
    if !metamethod(lua, lua.arg(1), "__iter").is_nil() {
        first = lua.height() + 1;
        lua.push(metamethod(lua, lua.arg(1), "__iter"));
        lua.push(lua.arg(1));
        lua.call(1, Some(3));
    }
    let [function, state, control] = [0, 1, 2].map(|offset| lua.arg(first + offset));
    let table = match function.see() {
        Seen::Table(table) if metamethod(lua, function, "__call").is_nil() => Some(table),
        Seen::Function(_) if function == host.known.next.get(lua) && control.is_nil() => state.table(),
        _ => None,
    };
    match table {
        Some(list) if is_list(list) => lua.give(list),
        Some(table) => {
            lua.push(host.known.step.get(lua));
            lua.push(lua.list([table.into(), keys_for_loop(lua, host, table).into(), Value::from(0.0)].into_iter()));
            Ok(2)
        }
        None => {
            host.fleeting.borrow_mut().consume(lua, host, function);
            [function, state, control].into_iter().for_each(|value| lua.push(value));
            Ok(3)
        }
    }
}

pub(crate) fn next(lua: &mut Lua, host: &Host) -> Outcome {
    let (table, after) = (lua.named(1, "the first argument of next").table()?, lua.arg(2));
    if matches!(after.see(), Seen::Number(number) if number.is_nan()) {
        return Err(Problem::new("invalid key to next"));
    }
    let orders = &mut *host.orders.borrow_mut();
    let least_after = || {
        // The array part is in order, so only its first candidate matters.
        let start = if let Seen::Number(number) = after.see() { number as usize } else { 0 };
        let listed = table.listed_from(start).filter(|_| matches!(after.see(), Seen::Nil | Seen::Number(_)));
        let later = table.hashed().filter(|(key, _)| after.is_nil() || compare(lua, *key, after).is_gt());
        later.filter(is_shown(table)).chain(listed).min_by(|a, b| compare(lua, a.0, b.0))
    };
    if after.is_nil() {
        orders
            .for_next
            .remove(&table.address())
            .into_iter()
            .flatten()
            .for_each(|anchor| host.anchors.release(lua, anchor));
    }
    if after.is_nil() || (!orders.for_next.contains_key(&table.address()) && table.entries().nth(SMALL).is_none()) {
        let Some((key, value)) = least_after() else { return lua.give(Value::NIL) };
        lua.push(key);
        lua.push(value);
        return Ok(2);
    }
    let remembered = orders.for_next.entry(table.address());
    let [_, keys] =
        *remembered.or_insert_with(|| [table, sorted_keys(lua, table)].map(|kept| host.anchors.add(lua, kept)));
    let keys = host.anchors.get(lua, keys).table().expect("the keys were anchored");
    let (mut low, mut high) = (0, keys.array_size());
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if compare(lua, keys.at(middle), after).is_le() { (middle + 1, high) } else { (low, middle) };
    }
    let remembered = (low..).map(|index| keys.at(index)).find(|key| key.is_nil() || !table.get(*key).is_nil());
    // What has been appended since the keys were listed is met too.
    let following = position(after).map(|place| Value::from(place + 1)).filter(|key| !table.get(*key).is_nil());
    let candidates = remembered.filter(|key| !key.is_nil()).into_iter().chain(following);
    let Some(key) = candidates.min_by(|a, b| compare(lua, *a, *b)) else { return lua.give(Value::NIL) };
    lua.push(key);
    lua.push(table.get(key));
    Ok(2)
}

/// `next(t)` for a caller that only asks whether there is a first key. It gets the caller's `next` before `t`.
pub(crate) fn any_next(lua: &mut Lua, host: &Host) -> Outcome {
    let is_plain = lua.arg(1) == host.known.next.get(lua) && lua.height() == 2;
    if let Some(table) = lua.arg(2).table().filter(|table| is_plain && table.get(false).is_nil()) {
        return lua.give(visible(table).next().map(|_| true));
    }
    lua.call(lua.height() - 1, Some(1));
    Ok(1)
}

pub(crate) fn pairs(lua: &mut Lua, host: &Host) -> Outcome {
    let table = lua.named(1, "the argument of pairs").table()?;
    // The engine's own views, such as `kinds`, hold nothing themselves.
    let view = table.metatable().filter(|meta| meta.get(crate::api::VIEW).is_true());
    if let Some(view) = view {
        lua.push(view.field(lua, "__iter"));
        lua.push(table);
        lua.call(1, Some(3));
        return Ok(3);
    }
    [host.known.next.get(lua), table.into(), Value::NIL].into_iter().for_each(|value| lua.push(value));
    Ok(3)
}
