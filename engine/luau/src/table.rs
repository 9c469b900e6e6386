//! Tables, read and written raw: no metamethod runs, and being frozen stops nothing.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::ptr::NonNull;

use mlua_sys::{self as ffi, lua_State};
use reprise_jobs::prefetch;

use crate::stack::Lua;
use crate::value::{Borrowed, Str, Value};

#[repr(C)]
pub(crate) struct RawTable {
    header: [u8; 4],
    readonly: u8,
    safe_globals: u8,
    node_bits: u8,
    array_size: i32,
    last_free: i32,
    metatable: *mut RawTable,
    array: *mut Value<'static>,
    nodes: *mut Node,
}

#[repr(C)]
pub(crate) struct Node {
    value: Value<'static>,
    key_bits: u64,
    key_extra: u32,
    /// The key's type in the low four bits, and above them the offset of the next node of the chain.
    link: i32,
}

unsafe extern "C-unwind" {
    fn reprise_table(lua: *mut lua_State, array: c_int, hash: c_int) -> NonNull<RawTable>;
    fn reprise_table_clone(lua: *mut lua_State, table: NonNull<RawTable>) -> NonNull<RawTable>;
    fn reprise_table_get(table: NonNull<RawTable>, key: &Value) -> *const Value<'static>;
    fn reprise_table_set(lua: *mut lua_State, table: NonNull<RawTable>, key: &Value, value: &Value);
    fn reprise_table_resize(lua: *mut lua_State, table: NonNull<RawTable>, array: c_int);
    fn reprise_table_clear(table: NonNull<RawTable>);
    fn reprise_table_freeze(lua: *mut lua_State, table: NonNull<RawTable>, frozen: bool);
    fn reprise_table_set_metatable(lua: *mut lua_State, table: NonNull<RawTable>, metatable: Option<NonNull<RawTable>>);
}

/// A table that cannot be collected while `'l` lasts.
#[derive(Clone, Copy, PartialEq)]
pub struct Table<'l>(pub(crate) NonNull<RawTable>, pub(crate) Borrowed<'l>);

fn capacity(count: usize) -> c_int {
    count.try_into().unwrap_or(c_int::MAX)
}

impl Lua {
    /// A new table with room for that many list entries and that many others.
    #[inline]
    pub fn table(&self, list: usize, others: usize) -> Table<'_> {
        // SAFETY: the state is live; a size that is too large throws.
        Table(unsafe { reprise_table(self.state, capacity(list), capacity(others)) }, PhantomData)
    }

    /// A new list.
    #[inline]
    pub fn list<'l>(&'l self, items: impl ExactSizeIterator<Item = impl Into<Value<'l>>>) -> Table<'l> {
        let (length, table) = (items.len(), self.table(items.len(), 0));
        for (index, item) in items.take(length).enumerate() {
            let item: Value = item.into();
            // SAFETY: the slot exists, nothing else has the table, and a new table needs no barrier.
            unsafe { table.raw().array.add(index).cast::<Value>().write(item) }
        }
        table
    }

    /// A new table with these fields.
    pub fn record<'l>(&'l self, fields: &[(&str, Value<'l>)]) -> Table<'l> {
        let table = self.table(0, fields.len());
        for (name, value) in fields {
            table.set_field(self, name, *value);
        }
        table
    }
}

impl<'l> Table<'l> {
    /// The header. The borrow must end before anything writes to the table.
    #[inline]
    fn raw(&self) -> &RawTable {
        // SAFETY: the table is alive, and every caller copies out what it needs at once.
        unsafe { self.0.as_ref() }
    }

    /// As [`Value::address`].
    #[inline]
    pub fn address(self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    /// The value under a key.
    #[inline]
    pub fn get(self, key: impl Into<Value<'l>>) -> Value<'l> {
        // SAFETY: both are alive, and the result points to a value even for a missing key.
        unsafe { *reprise_table_get(self.0, &key.into()) }
    }

    /// The node of a key with that hash, type and bits, if it has one. Its value may be `nil`.
    #[inline]
    pub(crate) fn find_node(self, hash: u32, tag: i32, bits: u64) -> Option<NonNull<Node>> {
        // SAFETY: this is Luau's own look-up: the index is masked, and a chain stays within the nodes.
        unsafe {
            let mut node = self.raw().nodes.add((hash & ((1 << self.raw().node_bits) - 1)) as usize);
            while (*node).key_bits != bits || (*node).link & 15 != tag {
                match (*node).link >> 4 {
                    0 => return None,
                    offset => node = node.offset(offset as isize),
                }
            }
            NonNull::new(node)
        }
    }

    #[inline]
    fn node_of(self, key: Str) -> Option<NonNull<Node>> {
        self.find_node(key.hash(), ffi::LUA_TSTRING, key.0.addr().get() as u64)
    }

    #[inline]
    fn value_in(node: Option<NonNull<Node>>) -> Value<'l> {
        // SAFETY: the node belongs to a live table.
        node.map_or(Value::NIL, |node| unsafe { node.as_ref().value })
    }

    /// [`Self::get`] for a string, without a call.
    #[inline]
    pub fn get_str(self, key: Str) -> Value<'l> {
        Self::value_in(self.node_of(key))
    }

    /// [`Self::get`] for a [`Value::secret`], without a call.
    #[inline]
    pub fn get_secret(self, key: Value) -> Value<'l> {
        // Luau's hash of a pointer, which is MurmurHash3's last step.
        let hash = key.bits as u32;
        let hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
        let hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
        Self::value_in(self.find_node(hash ^ (hash >> 16), ffi::LUA_TLIGHTUSERDATA, key.bits))
    }

    /// The field of that name.
    pub fn field(self, lua: &Lua, name: &str) -> Value<'l> {
        self.get_str(lua.str(name))
    }

    /// The entry at `index`, counted from 0.
    #[inline]
    pub fn at(self, index: usize) -> Value<'l> {
        if index < self.array_size() {
            // SAFETY: the index is within the array.
            unsafe { *self.raw().array.add(index) }
        } else {
            self.get(index + 1)
        }
    }

    /// Throws for a key that is `nil` or NaN.
    #[inline]
    pub fn set(self, lua: &'l Lua, key: impl Into<Value<'l>>, value: impl Into<Value<'l>>) {
        // SAFETY: all are alive, and the shim applies the write barrier.
        unsafe { reprise_table_set(lua.state, self.0, &key.into(), &value.into()) }
    }

    /// Sets the field of that name.
    pub fn set_field(self, lua: &'l Lua, name: &str, value: impl Into<Value<'l>>) {
        self.set(lua, lua.str(name), value);
    }

    /// Has its header fetched into the cache, without waiting for it.
    #[inline]
    pub fn prefetch(self) {
        prefetch(self.0.as_ptr());
    }

    /// The same for the first of its entries. This reads its header.
    #[inline]
    pub fn prefetch_entries(self) {
        let nodes = self.raw().nodes;
        for node in [0, 1, 3] {
            prefetch(nodes.wrapping_add(node));
        }
        prefetch(self.raw().array);
    }

    /// How many places its array part has, full or empty. It must never reach a script.
    #[inline]
    pub fn array_size(self) -> usize {
        self.raw().array_size as usize
    }

    /// # Safety
    /// Nothing may resize the array part or write to it while the result is in use.
    pub(crate) unsafe fn array(self) -> &'l [Value<'l>] {
        match NonNull::new(self.raw().array) {
            // SAFETY: the array has that many values.
            Some(first) => unsafe { std::slice::from_raw_parts(first.cast().as_ptr(), self.array_size()) },
            None => &[],
        }
    }

    pub(crate) fn resize_array(self, lua: &Lua, size: usize) {
        // SAFETY: both are alive; a size that is too large throws.
        unsafe { reprise_table_resize(lua.state, self.0, capacity(size)) }
    }

    /// The entries from 1 up to the first `nil`.
    pub fn items(self) -> impl Iterator<Item = Value<'l>> {
        (0..).map(move |index| self.at(index)).take_while(|item| !item.is_nil())
    }

    /// The first entry of the array part whose key is above `start`.
    pub fn listed_from(self, start: usize) -> Option<(Value<'l>, Value<'l>)> {
        (start..self.array_size())
            .map(|index| (Value::from(index + 1), self.at(index)))
            .find(|(_, value)| !value.is_nil())
    }

    /// The entries outside the array part, in an order that must never reach a script.
    #[inline]
    pub fn hashed(self) -> impl Iterator<Item = (Value<'l>, Value<'l>)> {
        // The size is read afresh for each node, since the caller may write to the table on the way.
        let nodes = (0..).take_while(move |index| *index < 1usize << self.raw().node_bits).map(move |index| {
            // SAFETY: the index is within the nodes.
            let node = unsafe { &*self.raw().nodes.add(index) };
            (Value::raw(node.link & 15, node.key_bits, node.key_extra), node.value)
        });
        nodes.filter(|(_, value)| !value.is_nil())
    }

    /// Every entry, in an order that must never reach a script.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Value<'l>, Value<'l>)> {
        let array = (0..self.array_size()).map(move |index| (Value::from(index + 1), self.at(index)));
        array.filter(|(_, value)| !value.is_nil()).chain(self.hashed())
    }

    /// The entries whose keys are strings, by name.
    pub fn named(self) -> Vec<(Str<'l>, Value<'l>)> {
        let mut named: Vec<_> = self.hashed().filter_map(|(key, value)| Some((key.str()?, value))).collect();
        named.sort_unstable_by_key(|(name, _)| name.bytes());
        named
    }

    /// A shallow copy that is not frozen.
    pub fn copy(self, lua: &'l Lua) -> Self {
        // SAFETY: both are alive.
        Self(unsafe { reprise_table_clone(lua.state, self.0) }, PhantomData)
    }

    /// Empties and thaws it.
    pub fn clear(self, lua: &Lua) {
        self.set_frozen(lua, false);
        // SAFETY: the table is alive.
        unsafe { reprise_table_clear(self.0) }
    }

    /// Its metatable, whatever `__metatable` says.
    #[inline]
    pub fn metatable(self) -> Option<Self> {
        NonNull::new(self.raw().metatable).map(|metatable| Self(metatable, PhantomData))
    }

    /// Sets or clears its metatable.
    #[inline]
    pub fn set_metatable(self, lua: &'l Lua, metatable: Option<Self>) {
        // SAFETY: all are alive, and the shim applies the write barrier.
        unsafe { reprise_table_set_metatable(lua.state, self.0, metatable.map(|table| table.0)) }
    }

    /// Whether scripts cannot change it.
    pub fn is_frozen(self) -> bool {
        self.raw().readonly != 0
    }

    /// Freezes or thaws it.
    pub fn set_frozen(self, lua: &Lua, frozen: bool) {
        // SAFETY: both are alive.
        unsafe { reprise_table_freeze(lua.state, self.0, frozen) }
    }

    /// Freezes it, and returns it.
    pub fn frozen(self, lua: &Lua) -> Self {
        self.set_frozen(lua, true);
        self
    }

    /// For a table of globals: whether code may rely on the built-ins that it cached when it was loaded.
    pub fn trust_builtins(self, trusted: bool) {
        // SAFETY: the table is alive, and the flag only selects a slower or a faster path.
        unsafe { (*self.0.as_ptr()).safe_globals = trusted.into() }
    }
}
