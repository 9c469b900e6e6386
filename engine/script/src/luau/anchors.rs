//! Ways for Rust to keep a Lua value from the collector.

use std::cell::RefCell;
use std::num::NonZeroU32;

use reprise_luau::ffi;

use super::{Lua, Str, Table, Value};

/// A value that is kept for the life of its machine.
#[derive(Clone, Copy)]
pub struct Pinned(Value<'static>);

impl Pinned {
    pub fn new<'l>(lua: &'l Lua, value: impl Into<Value<'l>>) -> Self {
        let value: Value = value.into();
        lua.push(value);
        // SAFETY: the value is on the stack, and the reference is never released.
        unsafe {
            ffi::lua_ref(lua.state, -1);
            ffi::lua_pop(lua.state, 1);
        }
        Self(Value::raw(value.tag, value.bits, value.extra))
    }

    #[inline]
    pub fn get(self, _: &Lua) -> Value<'_> {
        self.0
    }

    #[inline]
    pub fn table(self, lua: &Lua) -> Table<'_> {
        self.get(lua).table().expect("a table was pinned")
    }

    #[inline]
    pub fn str(self, lua: &Lua) -> Str<'_> {
        self.get(lua).str().expect("a string was pinned")
    }
}

/// A place in [`Anchors`], counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor(NonZeroU32);

impl Anchor {
    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A list of values that are kept until they are overwritten. Use either indexes or [`Anchor`]s with one list.
pub struct Anchors {
    list: Pinned,
    free: RefCell<(Vec<Anchor>, u32)>,
}

impl Anchors {
    pub fn new(lua: &Lua) -> Self {
        Self { list: Pinned::new(lua, lua.table(0, 0)), free: RefCell::default() }
    }

    /// The list itself, for Lua to read.
    #[inline]
    pub fn table<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.list.table(lua)
    }

    #[inline]
    pub fn at<'l>(&self, lua: &'l Lua, index: usize) -> Value<'l> {
        if index < self.table(lua).array_size() { self.table(lua).at(index) } else { Value::NIL }
    }

    #[inline]
    pub fn put<'l>(&self, lua: &'l Lua, index: usize, value: impl Into<Value<'l>>) {
        let list = self.table(lua);
        if index >= list.array_size() {
            list.resize_array(lua, (index + index / 2).max(16));
        }
        list.set(lua, index + 1, value);
    }

    pub fn add<'l>(&self, lua: &'l Lua, value: impl Into<Value<'l>>) -> Anchor {
        let (free, used) = &mut *self.free.borrow_mut();
        let anchor =
            free.pop().unwrap_or_else(|| Anchor(NonZeroU32::MIN.saturating_add(std::mem::replace(used, *used + 1))));
        self.put(lua, anchor.index(), value);
        anchor
    }

    #[inline]
    pub fn get<'l>(&self, lua: &'l Lua, anchor: Anchor) -> Value<'l> {
        self.at(lua, anchor.index())
    }

    pub fn release(&self, lua: &Lua, anchor: Anchor) {
        self.put(lua, anchor.index(), Value::NIL);
        self.free.borrow_mut().0.push(anchor);
    }
}
