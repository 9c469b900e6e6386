//! Ways for Rust to keep a Lua value from the collector.

use std::cell::RefCell;
use std::num::NonZeroU32;

use mlua_sys as ffi;

use crate::function::Slot;
use crate::stack::Lua;
use crate::table::Table;
use crate::value::{Str, Value};

/// A value that is kept for the life of its machine. To use it with another machine is a panic.
#[derive(Clone, Copy)]
pub struct Pinned {
    value: Value<'static>,
    machine: u64,
}

impl Pinned {
    /// Pins a value.
    pub fn new<'l>(lua: &'l Lua, value: impl Into<Value<'l>>) -> Self {
        let value: Value = value.into();
        lua.push(value);
        // SAFETY: the value is on the stack, and the reference is never released.
        unsafe {
            ffi::lua_ref(lua.state, -1);
            ffi::lua_pop(lua.state, 1);
        }
        Self { value: Value::raw(value.tag, value.bits, value.extra), machine: lua.shared().id }
    }

    /// The value.
    #[inline]
    pub fn get(self, lua: &Lua) -> Value<'_> {
        assert!(self.machine == lua.shared().id, "the value was pinned in another machine");
        self.value
    }

    /// The value, which must be a table.
    #[inline]
    pub fn table(self, lua: &Lua) -> Table<'_> {
        self.get(lua).table().expect("a table was pinned")
    }

    /// The value, which must be a string.
    #[inline]
    pub fn str(self, lua: &Lua) -> Str<'_> {
        self.get(lua).str().expect("a string was pinned")
    }
}

/// A list of values and cells that is kept for the life of its machine. No script or caller can reach its table.
pub struct PinnedSlots(Pinned);

impl PinnedSlots {
    /// Pins them. None may be `nil`.
    pub fn new<'l>(lua: &'l Lua, slots: &[Slot<'l>]) -> Self {
        Self(Pinned::new(lua, lua.list(slots.iter().map(|slot| slot.raw()))))
    }

    /// The one at an index, counted from 0.
    #[inline]
    pub fn get<'l>(&self, lua: &'l Lua, index: usize) -> Slot<'l> {
        Slot::of(self.0.table(lua).at(index))
    }

    /// All of them.
    pub fn iter<'l>(&self, lua: &'l Lua) -> impl Iterator<Item = Slot<'l>> + use<'l> {
        self.0.table(lua).items().map(Slot::of)
    }
}

/// A place in [`Anchors`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor(NonZeroU32);

impl Anchor {
    /// Its index in the list, counted from 0.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Default)]
struct FreeList {
    released: Vec<Anchor>,
    given: u32,
}

/// A list of values that are kept until they are overwritten. Fill it either by index or with [`Self::add`].
pub struct Anchors {
    list: Pinned,
    free: RefCell<FreeList>,
}

impl Anchors {
    /// An empty list.
    pub fn new(lua: &Lua) -> Self {
        Self { list: Pinned::new(lua, lua.table(0, 0)), free: RefCell::default() }
    }

    /// The list itself, for Lua to read.
    #[inline]
    pub fn table<'l>(&self, lua: &'l Lua) -> Table<'l> {
        self.list.table(lua)
    }

    /// The value at an index, counted from 0.
    #[inline]
    pub fn at<'l>(&self, lua: &'l Lua, index: usize) -> Value<'l> {
        let list = self.table(lua);
        if index < list.array_size() { list.at(index) } else { Value::NIL }
    }

    /// Sets the value at an index.
    #[inline]
    pub fn put<'l>(&self, lua: &'l Lua, index: usize, value: impl Into<Value<'l>>) {
        let list = self.table(lua);
        if index >= list.array_size() {
            list.resize_array(lua, (index + index / 2).max(16));
        }
        list.set(lua, index + 1, value);
    }

    /// Keeps a value in a free place.
    pub fn add<'l>(&self, lua: &'l Lua, value: impl Into<Value<'l>>) -> Anchor {
        let free = &mut *self.free.borrow_mut();
        let anchor = match free.released.pop() {
            Some(anchor) => anchor,
            None => {
                free.given += 1;
                Anchor(NonZeroU32::new(free.given).expect("the memory runs out first"))
            }
        };
        self.put(lua, anchor.index(), value);
        anchor
    }

    /// The value that was added.
    #[inline]
    pub fn get<'l>(&self, lua: &'l Lua, anchor: Anchor) -> Value<'l> {
        self.at(lua, anchor.index())
    }

    /// Lets the value go, and frees its place.
    pub fn release(&self, lua: &Lua, anchor: Anchor) {
        self.put(lua, anchor.index(), Value::NIL);
        self.free.borrow_mut().released.push(anchor);
    }
}
