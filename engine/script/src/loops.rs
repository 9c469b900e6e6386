//! Loops over tables, in the one order of keys. A list pays nothing for it, and a large table's keys are sorted once.

use std::cell::{OnceCell, RefCell};

use reprise_luau::{Anchor, Anchors, Function, Lua, Pinned, Table, Typed, Value};
use rustc_hash::FxHashMap;

use crate::values::{SMALL, compare, is_visible, sorted_entries, visible};

/// Marks the metatable of a table that stands for something of the engine's, so that `pairs` asks its `__iter`.
pub const VIEW: Value = Value::secret(3);
const MAX_REMEMBERED: usize = 256;

type Entry<'l> = (Value<'l>, Value<'l>);

/// Sorted keys of large tables, by address.
#[derive(Default)]
struct SortedKeys {
    /// Checked against the table before each loop, so a stale entry costs only time.
    for_loops: FxHashMap<usize, Anchor>,
    /// The table and its keys. They are trusted from one `next` to the next, and forgotten whenever Lua is left, so
    /// that no snapshot needs them.
    for_next: FxHashMap<usize, [Anchor; 2]>,
    sorts: usize,
}

/// What loops remember. None of it is state.
pub struct Loops {
    anchors: Anchors,
    sorted: RefCell<SortedKeys>,
    /// `next`, and the iterator that calls [`Self::step`].
    functions: OnceCell<[Pinned; 2]>,
}

fn sorted_keys<'l>(lua: &'l Lua, table: Table<'l>) -> Table<'l> {
    lua.list(sorted_entries(lua, table).into_iter().map(|(key, _)| key))
}

/// The place in a list that a key stands for.
fn position(key: Value) -> Option<usize> {
    let number = key.number()?;
    (number >= 1.0 && number == f64::from(number as i32)).then_some(number as usize)
}

/// The first of `keys` from `start` on that still has a value, and the place after it.
#[inline]
fn first_from<'l>(table: Table<'l>, keys: Table<'l>, start: usize) -> Option<(Entry<'l>, usize)> {
    let mut place = start;
    loop {
        let key = keys.at(place);
        if key.is_nil() {
            return None;
        }
        place += 1;
        let value = table.get(key);
        if !value.is_nil() {
            return Some(((key, value), place));
        }
    }
}

/// The entry with the least key above `after`, by a look at each.
fn least_after<'l>(lua: &'l Lua, table: Table<'l>, after: Value<'l>) -> Option<Entry<'l>> {
    // The array part is in order, so only its first candidate matters.
    let listed = match after.typed() {
        Typed::Nil => table.listed_from(0),
        Typed::Number(number) => table.listed_from(number as usize),
        _ => None,
    };
    let later = table.hashed().filter(|(key, _)| after.is_nil() || compare(lua, *key, after).is_gt());
    later.filter(is_visible(table)).chain(listed).min_by(|a, b| compare(lua, a.0, b.0))
}

impl Loops {
    pub(crate) fn new(lua: &Lua) -> Self {
        Self { anchors: Anchors::new(lua), sorted: RefCell::default(), functions: OnceCell::new() }
    }

    /// Takes the bindings of [`Self::next`] and [`Self::step`].
    pub fn set_functions(&self, lua: &Lua, functions: [Function; 2]) {
        self.functions.get_or_init(|| functions.map(|function| Pinned::new(lua, function)));
    }

    #[inline]
    fn function<'l>(&self, lua: &'l Lua, index: usize) -> Value<'l> {
        self.functions.get().map_or(Value::NIL, |functions| functions[index].get(lua))
    }

    /// The engine's own `next`.
    #[inline]
    pub fn next_function<'l>(&self, lua: &'l Lua) -> Value<'l> {
        self.function(lua, 0)
    }

    /// Pushes what a `for` over a table is to loop over. Returns how many values that is.
    #[inline]
    pub fn begin<'l>(&self, lua: &'l Lua, table: Table<'l>) -> usize {
        // Luau's own loop takes a list: see `luau/native/loops.cpp`. That loop and `step` treat keys that are added on
        // the way alike only if there is no first entry, so in no other case may the table's layout decide.
        let is_in_list = |(key, _)| position(key).is_some() && !table.at(0).is_nil();
        if table.metatable().is_none() && table.hashed().all(is_in_list) {
            lua.push(table);
            return 1;
        }
        lua.push(self.function(lua, 1));
        lua.push(lua.list([table.into(), self.keys(lua, table).into(), Value::from(0.0)].into_iter()));
        2
    }

    /// The next entry of a loop. Its state is the table, its keys, and how many of those have been visited.
    #[inline]
    pub fn step<'l>(lua: &'l Lua, state: Table<'l>) -> Option<Entry<'l>> {
        let (entry, visited) = first_from(state.at(0).table()?, state.at(1).table()?, state.at(2).number()? as usize)?;
        state.set(lua, 3usize, visited);
        Some(entry)
    }

    fn keys<'l>(&self, lua: &'l Lua, table: Table<'l>) -> Table<'l> {
        let count = visible(table).count();
        if count <= SMALL {
            return sorted_keys(lua, table);
        }
        let sorted = &mut *self.sorted.borrow_mut();
        let known = sorted.for_loops.get(&table.address()).and_then(|anchor| self.anchors.get(lua, *anchor).table());
        if let Some(keys) = known
            && keys.at(count).is_nil()
            && (0..count).all(|index| !table.get(keys.at(index)).is_nil())
        {
            return keys;
        }
        sorted.sorts += 1;
        if sorted.sorts.is_multiple_of(MAX_REMEMBERED) {
            self.release(lua, sorted.for_loops.drain().map(|(_, anchor)| anchor));
        }
        let keys = sorted_keys(lua, table);
        let stale = sorted.for_loops.insert(table.address(), self.anchors.add(lua, keys));
        self.release(lua, stale);
        keys
    }

    /// The entry that follows a key, or with `nil` the first.
    pub fn next<'l>(&self, lua: &'l Lua, table: Table<'l>, after: Value<'l>) -> Option<Entry<'l>> {
        let traversals = &mut self.sorted.borrow_mut().for_next;
        if after.is_nil() {
            let earlier = traversals.remove(&table.address());
            self.release(lua, earlier.into_iter().flatten());
            return least_after(lua, table, after);
        }
        if !traversals.contains_key(&table.address()) && table.entries().nth(SMALL).is_none() {
            return least_after(lua, table, after);
        }
        let begin = || [table, sorted_keys(lua, table)].map(|kept| self.anchors.add(lua, kept));
        let [_, keys] = *traversals.entry(table.address()).or_insert_with(begin);
        let keys = self.anchors.get(lua, keys).table().expect("the keys were anchored");
        let (mut low, mut high) = (0, keys.array_size());
        while low < high {
            let middle = low.midpoint(high);
            if compare(lua, keys.at(middle), after).is_le() {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        let remembered = first_from(table, keys, low).map(|(entry, _)| entry);
        // What has been appended since the keys were listed is met too.
        let following = position(after).map(|place| (Value::from(place + 1), table.at(place)));
        let candidates = remembered.into_iter().chain(following.filter(|(_, value)| !value.is_nil()));
        candidates.min_by(|a, b| compare(lua, a.0, b.0))
    }

    /// Whether a loop over a table would meet nothing.
    #[inline]
    pub fn is_empty(table: Table) -> bool {
        visible(table).next().is_none()
    }

    /// For when Lua is left.
    pub fn forget_traversals(&self, lua: &Lua) {
        let traversals = &mut self.sorted.borrow_mut().for_next;
        if !traversals.is_empty() {
            self.release(lua, traversals.drain().flat_map(|(_, anchors)| anchors));
        }
    }

    fn release(&self, lua: &Lua, anchors: impl IntoIterator<Item = Anchor>) {
        for anchor in anchors {
            self.anchors.release(lua, anchor);
        }
    }
}
