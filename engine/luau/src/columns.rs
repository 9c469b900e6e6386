//! The same vector fields of many tables, which several cores read and write while no Lua runs.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use glam::Vec3;
use mlua_sys as ffi;

use crate::anchors::{Anchors, Pinned};
use crate::stack::Lua;
use crate::table::{Node, Table};
use crate::value::{Typed, Value};

/// `COUNT` fields of each table in some [`Anchors`]. It holds the `Lua` exclusively, so nothing else can change a table.
///
/// Only the twelve bytes of a vector are ever written, and those atomically. Two cores that are given the same table
/// may therefore mix their numbers, but can do no worse.
pub struct Columns<'l, const COUNT: usize> {
    tables: &'l [Value<'l>],
    /// The hash and the address of each field's name.
    keys: [(u32, u64); COUNT],
}

// SAFETY: through it, cores only read what nothing writes, apart from vectors, which they read and write atomically.
unsafe impl<const COUNT: usize> Sync for Columns<'_, COUNT> {}

/// One table of some [`Columns`].
pub struct Row<'a, const COUNT: usize> {
    table: Table<'a>,
    keys: &'a [(u32, u64); COUNT],
}

impl<'l, const COUNT: usize> Columns<'l, COUNT> {
    /// `names` are strings.
    pub fn new(lua: &'l mut Lua, tables: &Anchors, names: [Pinned; COUNT]) -> Self {
        let keys = names.map(|name| (name.str(lua).hash(), name.get(lua).bits));
        // SAFETY: while the `Lua` is borrowed exclusively, nothing can resize the list or write to it.
        Self { tables: unsafe { tables.table(lua).array() }, keys }
    }

    #[inline]
    fn table(&self, index: usize) -> Option<Table<'l>> {
        self.tables.get(index)?.table()
    }

    /// The table at an index of the anchors, if there is one.
    #[inline]
    pub fn row(&self, index: usize) -> Option<Row<'_, COUNT>> {
        Some(Row { table: self.table(index)?, keys: &self.keys })
    }

    /// Prefetches the header of a table that will be needed `later`, and the entries of one that will be `sooner`.
    #[inline]
    pub fn prefetch(&self, later: usize, sooner: usize) {
        if let Some(table) = self.table(later) {
            table.prefetch();
        }
        if let Some(table) = self.table(sooner) {
            table.prefetch_entries();
        }
    }
}

impl<const COUNT: usize> Row<'_, COUNT> {
    /// The x and y, and the z, of a field that holds a vector.
    #[inline]
    fn parts(&self, column: usize) -> Option<(&AtomicU64, &AtomicU32)> {
        let (hash, name) = self.keys[column];
        let value = NonNull::<Node>::cast::<Value>(self.table.find_node(hash, ffi::LUA_TSTRING, name)?).as_ptr();
        // SAFETY: a node starts with its value, which is aligned to 8, and its tag is never written here.
        unsafe {
            let is_vector = (*value).tag == ffi::LUA_TVECTOR;
            is_vector
                .then(|| (AtomicU64::from_ptr(&raw mut (*value).bits), AtomicU32::from_ptr(&raw mut (*value).extra)))
        }
    }

    /// A field, if it holds a vector.
    #[inline]
    pub fn get(&self, column: usize) -> Option<Vec3> {
        let (xy, z) = self.parts(column)?;
        match Value::packed(xy.load(Relaxed), z.load(Relaxed)).typed() {
            Typed::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    /// Does nothing unless the field holds a vector.
    #[inline]
    pub fn overwrite(&self, column: usize, vector: Vec3) {
        if let Some((xy, z)) = self.parts(column) {
            let value = Value::from(vector);
            xy.store(value.bits, Relaxed);
            z.store(value.extra, Relaxed);
        }
    }
}
