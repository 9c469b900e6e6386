//! Calls of an entity's own functions: `spawned`, `update`, `touch`, `untouch` and `removed`.

use glam::Vec3;
use reprise_geometry::TICKS_PER_SECOND;
use reprise_luau::{Lua, Table};
use reprise_program::GAME;
use reprise_sim::{Contact, Handle};
use smallvec::SmallVec;

use super::Entities;
use crate::kinds::TouchHandler;

impl Entities {
    /// The length of a tick, as scripts get it.
    pub(crate) const DT: f64 = 1.0 / TICKS_PER_SECOND as f64;

    /// Runs one of an entity's handlers on behalf of its kind's package.
    #[inline]
    pub(crate) fn as_kind(&self, handle: Handle, run: impl FnOnce()) {
        let kind = self.kind_of(handle);
        let package = self.kinds.get(kind).author.package.max(GAME);
        self.context.on_behalf(package, Some(kind), run);
    }

    /// Calls `spawned` or `removed`, if the entity has it, and `undo` if that fails.
    pub(super) fn call_handler(&self, lua: &mut Lua, handle: Handle, name: &str, undo: impl FnOnce(&Lua)) {
        let table = self.table(lua, handle);
        if let Some(handler) = self.field(lua, table, lua.str(name)).function() {
            lua.push(handler);
            lua.push(table);
            self.as_kind(handle, || lua.call_or_undo(1, undo));
        }
    }

    /// The update phase.
    pub(crate) fn run_updates(&self, lua: &mut Lua) {
        let count = self.updates.compact(lua);
        if !self.context.profiler.is_on() && !self.context.options.careful {
            let [entities, functions] = self.updates.lists(lua);
            lua.push(self.context.internal(lua, "run_updates"));
            lua.push_all([entities.into(), functions.into(), count.into(), Self::DT.into()]);
            return lua.call(4, Some(0));
        }
        // One by one, so that the time or the blame goes to the right kind.
        for place in 0..count {
            if let Some((handle, entity, function)) = self.updates.at(lua, place) {
                lua.push_all([function.into(), entity, Self::DT.into()]);
                self.as_kind(handle, || lua.call(2, Some(0)));
            }
        }
    }

    /// The touch phase. Returns whether any Lua ran.
    pub(crate) fn run_touches(&self, lua: &mut Lua) -> bool {
        let mut ran = false;
        loop {
            let Some(touch) = self.world_mut().next_touch() else { return ran };
            let [a, b] = touch.pair;
            let from_b = |it: Contact| Contact { places: [it.places[1], it.places[0]], normal: -it.normal, ..it };
            ran |= self.tell_of_touch(lua, [a, b], touch.began);
            ran |= self.tell_of_touch(lua, [b, a], touch.began.map(from_b));
        }
    }

    /// Runs one side's `touch` handlers, or with no contact its `untouch` handlers. Returns whether there were any.
    #[inline]
    pub(super) fn tell_of_touch(&self, lua: &mut Lua, [own, other]: [Handle; 2], began: Option<Contact>) -> bool {
        let mut handlers = SmallVec::<[TouchHandler; 2]>::new();
        {
            let world = self.world();
            let kind = &self.kinds.get(world.kind_of(own)).resolved;
            let all = if began.is_some() { &kind.touch } else { &kind.untouch };
            for ancestor in world.kinds().spec(world.kind_of(other)).lineage.iter() {
                for handler in all.iter().filter(|handler| handler.other == *ancestor) {
                    handlers.push(*handler);
                }
            }
        }
        for handler in &handlers {
            let count = handler.arity.min(if began.is_some() { 3 } else { 2 });
            lua.push(handler.function.get(lua));
            for handle in [own, other].into_iter().take(count) {
                lua.push(self.table(lua, handle));
            }
            if let Some(contact) = began.filter(|_| count == 3) {
                lua.push(self.hit(lua, None, [contact.places[0], contact.normal], contact.time * Self::DT));
            }
            self.as_kind(own, || lua.call(count, Some(0)));
        }
        !handlers.is_empty()
    }

    /// The table that says where, and with what, something met.
    #[inline]
    pub fn hit<'l>(&self, lua: &'l Lua, entity: Option<Handle>, [pos, normal]: [Vec3; 2], time: f64) -> Table<'l> {
        let (keys, hit) = (&self.context.keys, lua.table(0, 4));
        hit.set(lua, keys.pos.str(lua), pos);
        // Adding zero turns a -0 into a 0.
        hit.set(lua, keys.normal.str(lua), normal + Vec3::ZERO);
        hit.set(lua, keys.time.str(lua), time);
        hit.set(lua, keys.entity.str(lua), entity.map(|handle| self.table(lua, handle)));
        hit
    }
}
