//! Lua objects as plain data. These types are part of the save format.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// An object's number: its place in the blueprint's graph, or on from there in a delta's.
pub type ObjectId = u32;
/// A function literal or a variable: its file, and its number there.
pub type Site = (u32, u32);
/// A table's keys and values.
pub type Entries = Vec<(Val, Val)>;

/// A Lua value. Each has exactly one form, so equal states encode alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Val {
    /// `nil`.
    #[default]
    Nil,
    /// A boolean.
    Bool(bool),
    /// A number that fits.
    Whole(i32),
    /// The bits of any other number.
    Number(u64),
    /// The bits of a vector.
    Vector([u32; 3]),
    /// A string, by its number.
    Text(u32),
    /// An object, by its number.
    Object(ObjectId),
    /// An entity, by its id.
    Entity(u64),
    /// Something of the engine's, by the string that names it.
    Builtin(u32),
}

/// Something that values can share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Object {
    /// A table.
    Table {
        /// In the order of iteration.
        entries: Entries,
        /// `nil` if it has none.
        metatable: Val,
        /// Whether it is readonly.
        frozen: bool,
    },
    /// A Lua function.
    Closure {
        /// Its code.
        literal: Site,
        /// A cell or a value for each variable that it captures.
        slots: Vec<Val>,
    },
    /// A captured variable that closures share.
    Cell(Val),
    /// A `buffer`.
    Buffer(Vec<u8>),
    /// A coroutine that has finished.
    Finished {
        /// Whether it is `coroutine.wrap`'s function for one.
        is_wrapped: bool,
    },
}

/// Strings and objects.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// In the order in which a walk met them.
    pub strings: Vec<Vec<u8>>,
    /// Likewise.
    pub objects: Vec<Object>,
}

/// What play has done to the objects of a blueprint.
#[derive(Default, Serialize, Deserialize)]
pub struct Delta {
    /// What it has made, numbered on from the blueprint's.
    pub made: Graph,
    /// The places in `made` of all but the cells, oldest first. Loops meet object keys in this order.
    pub births: Vec<u32>,
    /// The blueprint's objects that it has changed, as they are now, in order.
    pub changed: Vec<(ObjectId, Object)>,
}

impl Val {
    /// The one form of a number.
    pub fn number(number: f64) -> Self {
        match number as i32 {
            whole if f64::from(whole).to_bits() == number.to_bits() => Self::Whole(whole),
            _ => Self::Number(if number.is_nan() { f64::NAN } else { number }.to_bits()),
        }
    }

    /// The one form of a vector.
    pub fn vector(vector: Vec3) -> Self {
        Self::Vector(vector.to_array().map(|part| if part.is_nan() { f32::NAN } else { part }.to_bits()))
    }

    /// The object, if it is one.
    pub fn object(self) -> Option<ObjectId> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }

    /// Whether, as a key, it is a place in a list.
    pub(crate) fn is_position(self) -> bool {
        matches!(self, Self::Whole(1..))
    }
}

impl Object {
    /// Keeps the place of an object that is yet to be filled in.
    pub(crate) const PLACEHOLDER: Self = Self::Cell(Val::Nil);

    /// Its entries, if it is a table.
    pub fn entries(&self) -> Option<&Entries> {
        if let Self::Table { entries, .. } = self { Some(entries) } else { None }
    }

    /// Every value that it holds.
    pub(crate) fn values(&self) -> Box<dyn Iterator<Item = Val> + '_> {
        match self {
            Self::Table { entries, metatable, .. } => {
                Box::new(entries.iter().flat_map(|(key, value)| [*key, *value]).chain([*metatable]))
            }
            Self::Closure { slots, .. } => Box::new(slots.iter().copied()),
            Self::Cell(value) => Box::new([*value].into_iter()),
            Self::Buffer(_) | Self::Finished { .. } => Box::new([].into_iter()),
        }
    }
}

/// The value under a key, or `nil`.
pub fn lookup(entries: &[(Val, Val)], key: Val) -> Val {
    entries.iter().find(|(known, _)| *known == key).map_or(Val::Nil, |(_, value)| *value)
}
