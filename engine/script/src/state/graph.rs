//! Lua objects as plain data. These types are part of the save format.

use glam::Vec3;
use reprise_sim::{EntityId, KindId, Timer, TimerId, WorldRecord};
use serde::{Deserialize, Serialize};

use super::Blueprint;
use crate::host::Play;
use crate::program::PackageId;

pub(super) type ObjectId = u32;
/// A function literal or a variable: its file, and its number there.
pub(super) type Site = (u32, u32);
pub(super) type Entries = Vec<(Val, Val)>;
/// Most often there is just one, and that needs no allocation.
pub(super) type Overrides = smallvec::SmallVec<[(Val, Val); 1]>;

/// A Lua value. Each has exactly one form, so equal states encode alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Val {
    #[default]
    Nil,
    Bool(bool),
    Whole(i32),
    Number(u64),
    Vector([u32; 3]),
    Text(u32),
    Object(ObjectId),
    Entity(EntityId),
    /// Something of the engine's, by the string that names it.
    Builtin(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Object {
    /// The entries are in the order of iteration.
    Table {
        entries: Entries,
        metatable: Val,
        frozen: bool,
    },
    Closure {
        literal: Site,
        slots: Vec<Val>,
    },
    Cell(Val),
    Buffer(Vec<u8>),
    /// A coroutine that has finished, or `coroutine.wrap`'s function for one.
    Finished {
        is_wrapped: bool,
    },
}

/// Strings and objects. Those of a snapshot are numbered on from those of its blueprint.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Graph {
    pub strings: Vec<Vec<u8>>,
    pub objects: Vec<Object>,
}

/// What an entity's table holds. A living entity whose table holds nothing has none of these.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct EntityFields {
    pub id: EntityId,
    pub kind: KindId,
    pub own: Entries,
    pub overrides: Overrides,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedTask {
    pub callee: Val,
    pub arguments: Vec<Val>,
    pub owner: PackageId,
}

/// What a snapshot encodes.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    pub world: WorldRecord,
    pub play: Play,
    /// What play has made.
    pub made: Graph,
    /// The places in `made` of all but the cells, oldest first.
    pub births: Vec<u32>,
    /// The objects of the blueprint that play has changed, as they are now, in order.
    pub changed: Vec<(ObjectId, Object)>,
    /// By id.
    pub entities: Vec<EntityFields>,
    pub timers: Vec<(TimerId, Timer<SavedTask>)>,
    pub last_timer: TimerId,
    /// The handlers added in play, each with its event and its package.
    pub handlers: Vec<(Vec<u8>, PackageId, Val)>,
}

impl Val {
    pub fn number(number: f64) -> Self {
        match number as i32 {
            whole if f64::from(whole).to_bits() == number.to_bits() => Self::Whole(whole),
            _ => Self::Number(if number.is_nan() { f64::NAN } else { number }.to_bits()),
        }
    }

    pub fn vector(vector: Vec3) -> Self {
        Self::Vector(vector.to_array().map(|part| if part.is_nan() { f32::NAN } else { part }.to_bits()))
    }

    pub fn object(self) -> Option<ObjectId> {
        if let Self::Object(id) = self { Some(id) } else { None }
    }

    /// Whether, as a key, it is a place in a list.
    pub fn is_position(self) -> bool {
        matches!(self, Self::Whole(1..))
    }
}

impl Object {
    pub const EMPTY: Self = Self::Cell(Val::Nil);

    pub fn entries(&self) -> Option<&Entries> {
        if let Self::Table { entries, .. } = self { Some(entries) } else { None }
    }

    /// Every value that it holds.
    pub fn values(&self) -> Box<dyn Iterator<Item = Val> + '_> {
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

pub(super) fn lookup(entries: &[(Val, Val)], key: Val) -> Val {
    entries.iter().find(|(known, _)| *known == key).map_or(Val::Nil, |(_, value)| *value)
}

/// A blueprint's objects with a snapshot's laid over them.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub blueprint: &'a Blueprint,
    pub made: &'a Graph,
    pub changed: &'a [(ObjectId, Object)],
}

impl<'a> View<'a> {
    /// The objects as loading made them.
    pub fn loaded(blueprint: &'a Blueprint) -> Self {
        static NOTHING: Graph = Graph { strings: Vec::new(), objects: Vec::new() };
        Self { blueprint, made: &NOTHING, changed: &[] }
    }

    pub fn of(blueprint: &'a Blueprint, state: &'a State) -> Self {
        Self { blueprint, made: &state.made, changed: &state.changed }
    }

    pub fn object_count(self) -> usize {
        self.blueprint.graph.objects.len() + self.made.objects.len()
    }

    pub fn object(self, id: ObjectId) -> &'a Object {
        let loaded = &self.blueprint.graph.objects;
        match self.changed.binary_search_by_key(&id, |(changed, _)| *changed) {
            Ok(place) => &self.changed[place].1,
            Err(_) => loaded.get(id as usize).unwrap_or_else(|| &self.made.objects[id as usize - loaded.len()]),
        }
    }

    pub fn string(self, id: u32) -> &'a [u8] {
        let loaded = &self.blueprint.graph.strings;
        loaded.get(id as usize).unwrap_or_else(|| &self.made.strings[id as usize - loaded.len()])
    }

    pub fn text(self, value: Val) -> Option<&'a str> {
        if let Val::Text(id) = value { str::from_utf8(self.string(id)).ok() } else { None }
    }

    pub fn entries(self, value: Val) -> Option<&'a Entries> {
        self.object(value.object()?).entries()
    }

    pub fn field(self, table: Val, name: &str) -> Val {
        let found = self.entries(table).into_iter().flatten().find(|(key, _)| self.text(*key) == Some(name));
        found.map_or(Val::Nil, |(_, value)| *value)
    }

    pub fn is_cell(self, value: Val) -> bool {
        value.object().is_some_and(|id| matches!(self.object(id), Object::Cell(_)))
    }

    pub fn is_function(self, value: Val) -> bool {
        value.object().is_some_and(|id| matches!(self.object(id), Object::Closure { .. }))
    }

    /// The resolved table of each kind.
    pub fn kind_tables(self) -> Vec<Val> {
        let roots = self.entries(Val::Object(0)).into_iter().flatten();
        let by_name: rustc_hash::FxHashMap<&str, Val> =
            roots.filter_map(|(key, value)| Some((self.text(*key)?.strip_prefix("kind ")?, *value))).collect();
        self.blueprint.kinds.iter().map(|name| by_name.get(name.as_str()).copied().unwrap_or_default()).collect()
    }
}

impl Blueprint {
    fn is_sound(&self) -> bool {
        self.files.iter().all(|(_, outline)| {
            let (literals, variables) = (outline.literals.len() as u32, outline.variables.len() as u32);
            let is_whole = |it: &crate::syntax::Literal| {
                it.parent.is_none_or(|parent| parent < literals) && it.slots.iter().all(|slot| *slot < variables)
            };
            literals > 0
                && outline.literals.iter().all(is_whole)
                && outline.variables.iter().all(|variable| variable.owner < literals)
        }) && self.graph.objects.first().is_some_and(|roots| roots.entries().is_some())
    }
}

impl State {
    /// Whether every number in it refers to something, and cells are where, and only where, the code expects them.
    /// What passes is safe to put into a VM, whoever wrote the file.
    pub fn is_sound(&self, blueprint: &Blueprint) -> bool {
        let (view, loaded, packages) = (View::of(blueprint, self), &blueprint.graph.objects, blueprint.versions.len());
        let exists = |value: Val| match value {
            Val::Text(id) | Val::Builtin(id) => (id as usize) < blueprint.graph.strings.len() + self.made.strings.len(),
            Val::Object(id) => (id as usize) < view.object_count(),
            _ => true,
        };
        let is_value = |value: Val| exists(value) && !view.is_cell(value);
        let are_entries =
            |entries: &[(Val, Val)]| entries.iter().all(|(key, value)| is_value(*key) && is_value(*value));
        let is_object = |object: &Object| match object {
            Object::Closure { literal: (file, literal), slots } => {
                let Some((_, outline)) = blueprint.files.get(*file as usize) else { return false };
                let fits = |(slot, variable): (&Val, &u32)| {
                    exists(*slot) && (view.is_cell(*slot) || !outline.variables[*variable as usize].assigned)
                };
                outline
                    .literals
                    .get(*literal as usize)
                    .is_some_and(|it| it.slots.len() == slots.len() && slots.iter().zip(&it.slots).all(fits))
            }
            _ => object.values().all(is_value),
        };
        let stays_itself = |(id, now): &(ObjectId, Object)| {
            !matches!(now, Object::Closure { .. })
                && loaded.get(*id as usize).map(std::mem::discriminant) == Some(std::mem::discriminant(now))
        };
        let is_loaded = |value: Val| match value {
            Val::Text(id) | Val::Builtin(id) => (id as usize) < blueprint.graph.strings.len(),
            _ => value.object().is_none_or(|id| (id as usize) < loaded.len()),
        };
        blueprint.is_sound()
            && self.world.is_sound(blueprint.kinds.len(), packages)
            && self.changed.is_sorted_by(|a, b| a.0 < b.0)
            && self.changed.iter().all(stays_itself)
            && loaded.iter().all(|object| object.values().all(is_loaded))
            && loaded.iter().chain(&self.made.objects).chain(self.changed.iter().map(|(_, now)| now)).all(is_object)
            && self.births.iter().all(|place| (*place as usize) < self.made.objects.len())
            && self.entities.iter().all(|entity| are_entries(&entity.own) && are_entries(&entity.overrides))
            && self
                .handlers
                .iter()
                .all(|(_, package, function)| usize::from(*package) < packages && is_value(*function))
            && self.timers.iter().map(|(_, timer)| &timer.action).all(|task| {
                usize::from(task.owner) < packages
                    && task.arguments.len() < 256
                    && task.arguments.iter().chain([&task.callee]).all(|it| is_value(*it))
            })
    }
}
