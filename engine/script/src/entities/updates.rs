//! The entities that have an `update`. Two Lua lists hold them and their functions by id, and one Lua loop runs them
//! all, since a call from Rust for each would cost several times as much as a typical `update`.

use std::cell::RefCell;

use reprise_luau::{Anchors, Function, Lua, Table, Value};
use reprise_sim::Handle;
use rustc_hash::FxHashMap;

pub(super) struct Updates {
    entities: Anchors,
    /// `false` for an entity that no longer updates.
    functions: Anchors,
    index: RefCell<Index>,
}

/// Which entity is at which place of the lists.
#[derive(Default)]
struct Index {
    handles: Vec<Handle>,
    /// How many are in order of id. Any others gained their `update` late.
    sorted: usize,
    /// Where those others are.
    late: FxHashMap<Handle, usize>,
    gaps: usize,
}

impl Index {
    /// Whether an entity that is added now keeps them all in order.
    fn is_newest(&self, handle: Handle) -> bool {
        self.sorted == self.handles.len() && self.handles.last().is_none_or(|last| *last < handle)
    }

    fn find(&self, handle: Handle) -> Option<usize> {
        if self.is_newest(handle) {
            return None;
        }
        self.handles[..self.sorted].binary_search(&handle).ok().or_else(|| self.late.get(&handle).copied())
    }
}

impl Updates {
    pub fn new(lua: &Lua) -> Self {
        Self { entities: Anchors::new(lua), functions: Anchors::new(lua), index: RefCell::default() }
    }

    fn put<'l>(&self, lua: &'l Lua, place: usize, entity: Value<'l>, function: Value<'l>) {
        self.entities.put(lua, place, entity);
        self.functions.put(lua, place, function);
    }

    /// Sets or clears an entity's `update`. One that had none joins when the next update phase begins.
    pub fn set<'l>(&self, lua: &'l Lua, handle: Handle, update: Option<(Table<'l>, Function<'l>)>) {
        let index = &mut *self.index.borrow_mut();
        let listed = index.find(handle).filter(|place| self.functions.at(lua, *place).is_true());
        match (listed, update) {
            (Some(place), Some((_, function))) => self.functions.put(lua, place, function),
            (Some(place), None) => {
                self.put(lua, place, false.into(), false.into());
                // Keeps the order, and can no longer be found.
                index.handles[place].slot = u32::MAX;
                index.gaps += 1;
            }
            (None, Some((entity, function))) => {
                self.put(lua, index.handles.len(), entity.into(), function.into());
                if index.is_newest(handle) {
                    index.sorted += 1;
                } else {
                    index.late.insert(handle, index.handles.len());
                }
                index.handles.push(handle);
            }
            (None, None) => {}
        }
    }

    /// The entity at a place of the lists and its function, unless that is a gap.
    pub fn at<'l>(&self, lua: &'l Lua, place: usize) -> Option<(Handle, Value<'l>, Function<'l>)> {
        let function = self.functions.at(lua, place).function()?;
        Some((self.index.borrow().handles[place], self.entities.at(lua, place), function))
    }

    /// The entities and their functions, for Lua to read.
    pub fn lists<'l>(&self, lua: &'l Lua) -> [Table<'l>; 2] {
        [self.entities.table(lua), self.functions.table(lua)]
    }

    /// Closes the gaps and restores the order, if either is due. Returns how many places there are.
    pub fn compact(&self, lua: &Lua) -> usize {
        let (count, is_due) = {
            let Index { handles, sorted, gaps, .. } = &*self.index.borrow();
            (handles.len(), *sorted < handles.len() || gaps * 8 > handles.len())
        };
        if !is_due {
            return count;
        }
        let mut kept: Vec<_> = (0..count).filter_map(|place| self.at(lua, place)).collect();
        kept.sort_by_key(|(handle, ..)| *handle);
        for place in 0..count {
            match kept.get(place) {
                Some(&(_, entity, function)) => self.put(lua, place, entity, function.into()),
                None => self.put(lua, place, Value::NIL, Value::NIL),
            }
        }
        let handles = kept.iter().map(|(handle, ..)| *handle).collect();
        self.index.replace(Index { handles, sorted: kept.len(), ..Index::default() });
        kept.len()
    }
}
