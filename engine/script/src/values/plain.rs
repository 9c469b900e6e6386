//! Values that are only data, and so can live outside any VM: stores, settings and tables.

use std::fmt;

use glam::Vec3;
use reprise_luau::{Lua, Table, Typed, Value};
use reprise_packages::Problem;
use serde::{Deserialize, Serialize};

use super::describe::brief;
use super::identity::identify;
use super::order::sorted_entries;

const MAX_DEPTH: usize = 64;
/// Of a value that is passed on, such as a setting or a start value.
const MAX_BYTES: usize = 1 << 20;

/// A tree of numbers, strings, booleans, vectors and tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Plain {
    /// `nil`.
    #[default]
    Nil,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A vector.
    Vector(Vec3),
    /// A string.
    Text(Vec<u8>),
    /// A table's entries.
    Table(#[serde(deserialize_with = "nested")] Vec<(Plain, Plain)>),
}

/// Refuses a file that nests deeper than anything written, before it overflows the stack.
fn nested<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<(Plain, Plain)>, D::Error> {
    thread_local!(static DEPTH: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let entries = if depth > 2 * MAX_DEPTH {
        Err(serde::de::Error::custom("tables nest too deep"))
    } else {
        Vec::deserialize(from)
    };
    DEPTH.set(depth);
    entries
}

macro_rules! into_plain {
    ($($from:ty => |$it:ident| $plain:expr;)*) => {$(
        impl From<$from> for Plain {
            fn from($it: $from) -> Self {
                $plain
            }
        }
    )*};
}

into_plain! {
    bool => |it| Self::Bool(it);
    f64 => |it| Self::Number(it);
    &str => |it| Self::Text(it.into());
    String => |it| Self::Text(it.into());
    glam::Vec2 => |it| Self::Vector(it.extend(0.0));
}

impl<T: Into<Plain>> From<Option<T>> for Plain {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl From<&toml::Value> for Plain {
    fn from(value: &toml::Value) -> Self {
        match value {
            toml::Value::String(text) => text.as_str().into(),
            toml::Value::Integer(number) => Self::Number(*number as f64),
            toml::Value::Float(number) => Self::Number(*number),
            toml::Value::Boolean(flag) => Self::Bool(*flag),
            toml::Value::Datetime(moment) => moment.to_string().into(),
            toml::Value::Array(items) => Self::list(items.iter().map(Self::from)),
            toml::Value::Table(fields) => {
                Self::record(fields.iter().map(|(name, value)| (name.as_str(), Self::from(value))))
            }
        }
    }
}

impl fmt::Display for Plain {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => write!(out, "nil"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Vector(vector) => write!(out, "vec({}, {}, {})", vector.x, vector.y, vector.z),
            Self::Text(bytes) => write!(out, "{}", String::from_utf8_lossy(bytes)),
            Self::Table(entries) => {
                let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}={value}")).collect();
                write!(out, "{{{}}}", entries.join(","))
            }
        }
    }
}

impl Plain {
    /// A list.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Table((1..).map(|index| Self::Number(f64::from(index))).zip(items).collect())
    }

    /// A table with named fields.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Table(
            fields
                .into_iter()
                .filter(|(_, value)| *value != Self::Nil)
                .map(|(name, value)| (name.into(), value))
                .collect(),
        )
    }

    /// The field of that name, or `nil`.
    pub fn field(&self, name: &str) -> &Self {
        let Self::Table(entries) = self else { return &Self::Nil };
        entries.iter().find(|(key, _)| key.text() == Some(name)).map_or(&Self::Nil, |(_, value)| value)
    }

    /// The string, if it is one.
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(bytes) = self { str::from_utf8(bytes).ok() } else { None }
    }

    /// The number, if it is one.
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Makes it in Lua. `made` sees each table, parents before their children.
    pub(crate) fn build<'l>(&self, lua: &'l Lua, made: &mut impl FnMut(Table<'l>)) -> Value<'l> {
        match self {
            Self::Nil => Value::NIL,
            Self::Bool(flag) => (*flag).into(),
            Self::Number(number) => (*number).into(),
            Self::Vector(vector) => (*vector).into(),
            Self::Text(bytes) => lua.str(bytes).into(),
            Self::Table(entries) => {
                let listed =
                    (1..).zip(entries).take_while(|(index, (key, _))| key.number() == Some(f64::from(*index))).count();
                let table = lua.table(listed, entries.len() - listed);
                made(table);
                for (key, value) in entries {
                    table.set(lua, key.build(lua, made), value.build(lua, made));
                }
                table.into()
            }
        }
    }

    /// Makes it in Lua.
    pub fn to_lua<'l>(&self, lua: &'l Lua) -> Value<'l> {
        self.build(lua, &mut |_| {})
    }

    /// Copies a small value.
    pub fn read<'l>(lua: &'l Lua, value: Value<'l>) -> Result<Self, Problem> {
        Self::read_within(lua, value, MAX_BYTES)
    }

    /// Copies a value of at most that many bytes.
    pub fn read_within<'l>(lua: &'l Lua, value: Value<'l>, bytes: usize) -> Result<Self, Problem> {
        Self::read_with(lua, value, bytes, &mut |_| {})
    }

    /// The same. `met` sees each table, in the order in which [`Self::build`] makes them.
    pub(crate) fn read_with<'l>(
        lua: &'l Lua,
        value: Value<'l>,
        mut room: usize,
        met: &mut impl FnMut(Table<'l>),
    ) -> Result<Self, Problem> {
        let limit = room;
        let mut spend = |bytes: usize| {
            room = room
                .checked_sub(bytes)
                .ok_or_else(|| Problem::new(format!("the value is larger than {} MiB", limit >> 20)))?;
            Ok(())
        };
        Self::read_nested(lua, value, 0, &mut spend, met)
    }

    fn read_nested<'l>(
        lua: &'l Lua,
        value: Value<'l>,
        depth: usize,
        spend: &mut impl FnMut(usize) -> Result<(), Problem>,
        met: &mut impl FnMut(Table<'l>),
    ) -> Result<Self, Problem> {
        spend(size_of::<Self>() + value.str().map_or(0, |text| text.bytes().len()))?;
        Ok(match value.typed() {
            Typed::Nil => Self::Nil,
            Typed::Bool(flag) => Self::Bool(flag),
            Typed::Number(number) => Self::Number(if number.is_nan() { f64::NAN } else { number }),
            Typed::Vector(vector) => Self::Vector(Vec3::select(vector.is_nan_mask(), Vec3::NAN, vector)),
            Typed::Str(text) => Self::Text(text.bytes().into()),
            Typed::Table(_) if depth >= MAX_DEPTH => {
                return Err(Problem::new("the tables hold themselves, or nest more than 64 deep"));
            }
            Typed::Table(table) if identify(value).is_none() => {
                met(table);
                let mut read = |value| Self::read_nested(lua, value, depth + 1, spend, met);
                let entries = sorted_entries(lua, table).into_iter().map(|(key, item)| Ok((read(key)?, read(item)?)));
                Self::Table(entries.collect::<Result<_, Problem>>()?)
            }
            _ => {
                return Err(Problem::new(format!(
                    "only numbers, strings, booleans, vectors and tables of them fit here, not {}",
                    brief(lua, value)
                )));
            }
        })
    }
}
