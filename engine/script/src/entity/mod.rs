//! Entities as Lua sees them: plain tables, made only when a script first asks for one.
//!
//! A table holds the script's own fields. The engine's fields are absent from it, so that reading and writing them
//! reaches the metatable and the world, and an entity that no script looks at costs nothing per tick.

mod access;
mod life;
mod mirror;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use reprise_sim::{EntityId, Handle, KindId, Placement};

pub(crate) use self::access::{index, new_index, raw_get, raw_set, to_string};
pub(crate) use self::life::Batch;
use crate::arguments::{Checked, Named};
use crate::fields::Appearance;
use crate::host::Host;
use crate::luau::{Anchor, Anchors, Lua, Pinned, Table, Value};

/// The key of an entity's identity.
const IDENTITY: Value = Value::secret(1);
/// The key of the table of engine fields that it overrides. In that table, -1, -2 and so on hold the package
/// that wrote each of the fields that name a file.
pub(crate) const OVERRIDES: Value = Value::secret(2);
/// The kind of a removed entity whose kind an edit has deleted.
pub(crate) const NO_KIND: KindId = KindId(u16::MAX);

/// Which entity a table is. The entity may be long gone.
#[derive(Clone, Copy)]
pub(crate) struct Identity {
    pub handle: Handle,
    pub kind: KindId,
}

#[inline]
pub(crate) fn identify(value: Value) -> Option<Identity> {
    let table = value.table().filter(|table| table.metatable().is_some())?;
    let (wide, slot) = table.get_secret(IDENTITY).unpacked()?;
    Some(Identity { handle: Handle { id: EntityId(wide >> 16), slot }, kind: KindId(wide as u16) })
}

/// Whether a field is one of the four that say where an entity is.
#[inline]
pub(crate) fn is_core_field(name: &[u8]) -> bool {
    matches!(name, b"pos" | b"vel" | b"angle" | b"spin")
}

/// Whether a key is one of the two that a living entity's table holds only as a copy of the world's.
#[inline]
pub(crate) fn is_mirrored(key: Value) -> bool {
    key.str().is_some_and(|name| matches!(name.bytes(), b"pos" | b"vel"))
}

/// Whether a field is one of the two that, in 3D, say how an entity is turned.
#[inline]
fn is_turn_field(name: &[u8]) -> bool {
    matches!(name, b"rotation" | b"angular_vel")
}

/// Sets the core field that `given` is named for.
#[inline]
pub(crate) fn set_placement(at: &mut Placement, given: Named) -> Checked<()> {
    match given.name {
        "pos" => at.pose.pos = given.vector()?,
        "vel" => at.velocity.vel = given.vector()?,
        "angle" => at.pose.angle = given.real()?,
        _ => at.velocity.spin = given.real()?,
    }
    Ok(())
}

/// What is kept beside an entity's table.
#[derive(Default)]
struct Extra {
    /// Its appearance and its look's number, once it overrides a visual field.
    appearance: Option<Box<(Appearance, u32)>>,
    mirror: mirror::Mirror,
}

pub(crate) struct EntityTables {
    pub metatable: Pinned,
    tables: Anchors,
    /// By slot. The tables themselves lie close together, since the collector reads all of their list.
    anchors: RefCell<Vec<Option<Anchor>>>,
    extras: RefCell<Vec<Extra>>,
    /// Those with a `draw` of their own.
    pub drawing: RefCell<BTreeSet<Handle>>,
    /// Those that have `pos` kept out of their table, and no collider that would keep it out for good.
    guarded: RefCell<BTreeSet<Handle>>,
    /// Those removed in this tick because the call that spawned them failed.
    retracted: RefCell<BTreeSet<Handle>>,
    /// Whether a mirrored field was found to hold something that it may not.
    pub invalid: Cell<bool>,
}

impl EntityTables {
    pub fn new(lua: &Lua) -> Self {
        let (anchors, extras, drawing, guarded, retracted, invalid) = Default::default();
        Self {
            metatable: Pinned::new(lua, lua.table(0, 0)),
            tables: Anchors::new(lua),
            anchors,
            extras,
            drawing,
            guarded,
            retracted,
            invalid,
        }
    }

    /// The table of a stored entity, if it has one.
    #[inline]
    pub fn existing<'l>(&self, lua: &'l Lua, handle: Handle) -> Option<Table<'l>> {
        self.tables.get(lua, (*self.anchors.borrow().get(handle.slot as usize)?)?).table()
    }

    /// The table of every stored entity that has one, by id. It reads none of them.
    pub fn all<'l>(&self, lua: &'l Lua, world: &reprise_sim::World) -> Vec<(EntityId, Table<'l>)> {
        let anchors = self.anchors.borrow();
        let of_slot = |(slot, anchor): (u32, &Option<Anchor>)| {
            self.tables.get(lua, (*anchor)?).table().map(|table| (world.occupant(slot).id, table))
        };
        let mut all: Vec<_> = (0..).zip(anchors.iter()).filter_map(of_slot).collect();
        all.sort_unstable_by_key(|(id, _)| *id);
        all
    }

    fn forget(&self, lua: &Lua, handle: Handle) {
        self.anchors.borrow_mut()[handle.slot as usize].take().inspect(|anchor| self.tables.release(lua, *anchor));
    }

    /// A table for an entity, with room for that many fields. It is not remembered.
    pub fn detached<'l>(&self, lua: &'l Lua, Identity { handle, kind }: Identity, fields: usize) -> Table<'l> {
        let table = lua.table(0, fields + 1);
        table.set(lua, IDENTITY, Value::packed(handle.id.0 << 16 | u64::from(kind.0), handle.slot));
        table.set_metatable(lua, Some(self.metatable.table(lua)));
        table
    }

    pub fn make<'l>(&self, lua: &'l Lua, entity: Identity, fields: usize) -> Table<'l> {
        let table = self.detached(lua, entity, fields);
        let (anchor, slot) = (self.tables.add(lua, table), entity.handle.slot as usize);
        let anchors = &mut *self.anchors.borrow_mut();
        anchors.resize(anchors.len().max(slot + 1), None);
        anchors[slot] = Some(anchor);
        table
    }

    fn with_extra<T>(&self, handle: Handle, use_it: impl FnOnce(&mut Extra) -> T) -> T {
        let extras = &mut *self.extras.borrow_mut();
        if extras.len() <= handle.slot as usize {
            extras.resize_with(handle.slot as usize + 1, Extra::default);
        }
        use_it(&mut extras[handle.slot as usize])
    }
}

impl Host {
    /// The one table of a stored entity.
    #[inline]
    pub fn entity<'l>(&self, lua: &'l Lua, handle: Handle) -> Table<'l> {
        let make = || self.entities.make(lua, Identity { handle, kind: self.world.borrow().kind_of(handle) }, 1);
        self.entities.existing(lua, handle).unwrap_or_else(make)
    }

    /// The layer that a stored entity draws in; `None` if it is hidden.
    pub fn layer_of(&self, handle: Handle) -> Option<f32> {
        let shown = |appearance: &Appearance| (!appearance.is_hidden()).then(|| appearance.layer());
        let own = self.entities.with_extra(handle, |extra| extra.appearance.as_ref().map(|own| shown(&own.0)));
        own.unwrap_or_else(|| shown(&self.kinds.borrow().get(self.world.borrow().kind_of(handle)).resolved.appearance))
    }
}
