//! The update phase. Two Lua lists hold the entities and their functions by id, and one Lua loop runs them all,
//! since a call from Rust for each would cost several times as much as a typical `update`.

use std::cell::RefCell;

use reprise_sim::Handle;
use rustc_hash::FxHashMap;

use crate::host::Host;
use crate::luau::{Anchors, Function, Lua, Table, Value};

pub(crate) struct Updates {
    entities: Anchors,
    /// `false` for an entity that no longer updates.
    functions: Anchors,
    roll: RefCell<Roll>,
}

#[derive(Default)]
struct Roll {
    handles: Vec<Handle>,
    /// How many are in order of id. Any others gained their `update` late.
    sorted: usize,
    /// Where those others are.
    late: FxHashMap<Handle, usize>,
    gaps: usize,
}

impl Updates {
    pub fn new(lua: &Lua) -> Self {
        Self { entities: Anchors::new(lua), functions: Anchors::new(lua), roll: RefCell::default() }
    }

    /// Sets or clears an entity's `update`. One that had none joins when the next update phase begins.
    pub fn set<'l>(&self, lua: &'l Lua, handle: Handle, update: Option<(Table<'l>, Function<'l>)>) {
        let roll = &mut *self.roll.borrow_mut();
        let in_order = &roll.handles[..roll.sorted];
        let is_newest = roll.sorted == roll.handles.len() && in_order.last().is_none_or(|last| *last < handle);
        let find = || in_order.binary_search(&handle).ok().or_else(|| roll.late.get(&handle).copied());
        let listed = if is_newest { None } else { find() }.filter(|place| self.functions.at(lua, *place).is_true());
        match (listed, update) {
            (Some(place), Some((_, function))) => self.functions.put(lua, place, function),
            (Some(place), None) => {
                self.functions.put(lua, place, false);
                self.entities.put(lua, place, false);
                // Keeps the order, and can no longer be found.
                roll.handles[place].slot = u32::MAX;
                roll.gaps += 1;
            }
            (None, Some((entity, function))) => {
                self.entities.put(lua, roll.handles.len(), entity);
                self.functions.put(lua, roll.handles.len(), function);
                roll.late.extend((!is_newest).then_some((handle, roll.handles.len())));
                roll.handles.push(handle);
                roll.sorted += usize::from(is_newest);
            }
            (None, None) => {}
        }
    }

    /// Closes the gaps and restores the order, if either is due. Returns how many entries there are.
    fn tidy(&self, lua: &Lua) -> usize {
        let roll = &mut *self.roll.borrow_mut();
        if roll.sorted < roll.handles.len() || roll.gaps * 8 > roll.handles.len() {
            let entry = |(place, handle): (usize, &Handle)| {
                (*handle, self.entities.at(lua, place), self.functions.at(lua, place))
            };
            let mut kept: Vec<_> =
                roll.handles.iter().enumerate().map(entry).filter(|(.., function)| function.is_true()).collect();
            kept.sort_by_key(|(handle, ..)| *handle);
            for place in 0..roll.handles.len() {
                let (_, entity, function) =
                    kept.get(place).copied().unwrap_or((Handle::default(), Value::NIL, Value::NIL));
                self.entities.put(lua, place, entity);
                self.functions.put(lua, place, function);
            }
            *roll = Roll {
                sorted: kept.len(),
                handles: kept.into_iter().map(|(handle, ..)| handle).collect(),
                ..Roll::default()
            };
        }
        roll.handles.len()
    }

    pub fn run(&self, lua: &mut Lua, host: &Host) {
        let (count, dt) = (self.tidy(lua), crate::tick::DT);
        if !host.is_profiling() && !host.options.careful {
            lua.push(host.internal(lua, "run_updates"));
            [self.entities.table(lua).into(), self.functions.table(lua).into(), count.into(), dt.into()]
                .into_iter()
                .for_each(|it: Value| lua.push(it));
            return lua.call(4, Some(0));
        }
        for place in 0..count {
            if self.functions.at(lua, place).is_true() {
                [self.functions.at(lua, place), self.entities.at(lua, place), dt.into()]
                    .into_iter()
                    .for_each(|it| lua.push(it));
                let handle = self.roll.borrow().handles[place];
                host.as_kind(handle, || lua.call(2, Some(0)));
            }
        }
    }
}
