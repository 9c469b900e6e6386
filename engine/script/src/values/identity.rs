//! How a table says which entity it is.

use reprise_luau::{Lua, Table, Value};
use reprise_sim::{EntityId, Handle, KindId};

/// The key of an entity's identity.
const IDENTITY: Value = Value::secret(1);
/// The key of the table of engine fields that it overrides. In that table, -1, -2 and so on hold the package
/// that wrote each of the fields that name a file.
pub(crate) const OVERRIDES: Value = Value::secret(2);
/// The kind of a removed entity whose kind an edit has deleted.
pub(crate) const NO_KIND: KindId = KindId(u16::MAX);

/// Which entity a table is. The entity may be long gone.
#[derive(Clone, Copy)]
pub struct Identity {
    /// Its id and its slot.
    pub handle: Handle,
    /// Its kind, which an edit may have deleted since it was removed.
    pub kind: KindId,
}

impl Identity {
    /// Whether its kind is still there.
    #[inline]
    pub fn has_kind(self) -> bool {
        self.kind != NO_KIND
    }

    /// Makes a table this entity's.
    #[inline]
    pub(crate) fn stamp<'l>(self, lua: &'l Lua, table: Table<'l>) {
        table.set(lua, IDENTITY, Value::packed(self.handle.id.0 << 16 | u64::from(self.kind.0), self.handle.slot));
    }
}

/// The entity that a value is, if it is one.
#[inline]
pub fn identify(value: Value) -> Option<Identity> {
    let table = value.table().filter(|table| table.metatable().is_some())?;
    let (wide, slot) = table.get_secret(IDENTITY).unpacked()?;
    Some(Identity { handle: Handle { id: EntityId(wide >> 16), slot }, kind: KindId(wide as u16) })
}

/// Whether a field is one of the four that say where an entity is.
#[inline]
pub fn is_core_field(name: &[u8]) -> bool {
    matches!(name, b"pos" | b"vel" | b"angle" | b"spin")
}

/// Whether a key is one of the two that a living entity's table holds only as a copy of the world's.
#[inline]
pub(crate) fn is_mirrored(key: Value) -> bool {
    key.str().is_some_and(|name| matches!(name.bytes(), b"pos" | b"vel"))
}
