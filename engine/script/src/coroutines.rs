//! The watch on coroutines and `gmatch` iterators. No snapshot can hold one that has not finished, so each is noted as
//! it is made, and a tick that leaves one behind is searched for what holds it.

use std::cell::RefCell;

use reprise_luau::{Anchor, Anchors, Lua, Value};

use crate::modules::Place;

/// Those made since Lua was entered.
pub struct Coroutines {
    anchors: Anchors,
    made: RefCell<Vec<(Anchor, Place)>>,
}

/// One that has not finished.
pub(crate) struct Unfinished {
    pub address: usize,
    pub made_at: Place,
}

/// The coroutine behind a function from `coroutine.wrap`, or else the value itself.
fn unwrapped(value: Value) -> Value {
    let native = value.function().filter(|function| function.code().is_none());
    native.and_then(|function| function.slots().next()).map_or(value, |slot| slot.value())
}

/// Whether it is a coroutine that has finished, or `coroutine.wrap`'s function for one.
pub(crate) fn is_finished(value: Value) -> bool {
    unwrapped(value).is_finished_thread()
}

impl Coroutines {
    pub(crate) fn new(lua: &Lua) -> Self {
        Self { anchors: Anchors::new(lua), made: RefCell::default() }
    }

    /// Notes one that has just been made.
    pub fn note(&self, lua: &Lua, made: Value, place: Place) {
        self.made.borrow_mut().push((self.anchors.add(lua, made), place));
    }

    /// Forgets the last one made if it is `iterator`, which a `for` is about to use up.
    #[inline]
    pub fn note_loop(&self, lua: &Lua, iterator: Value) {
        let is_it = |anchor: Anchor| self.anchors.get(lua, anchor) == iterator && iterator.function().is_some();
        if let Some((anchor, _)) = self.made.borrow_mut().pop_if(|(anchor, _)| is_it(*anchor)) {
            self.anchors.release(lua, anchor);
        }
    }

    /// Lets go of them all, and returns those that have not finished.
    pub(crate) fn take_unfinished(&self, lua: &Lua) -> Vec<Unfinished> {
        let mut unfinished = Vec::new();
        for (anchor, made_at) in self.made.borrow_mut().drain(..) {
            let value = self.anchors.get(lua, anchor);
            self.anchors.release(lua, anchor);
            // A snapshot keeps only that it has finished, and not how.
            unwrapped(value).close_if_finished();
            if let Some(address) = value.address().filter(|_| !is_finished(value)) {
                unfinished.push(Unfinished { address, made_at });
            }
        }
        unfinished
    }
}
