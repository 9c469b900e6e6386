//! Values that are only data, and so can live outside any VM: stores, settings and tables.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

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
    let entries = if depth > 2 * Plain::MAX_DEPTH {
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
    /// How deep its tables may nest.
    pub const MAX_DEPTH: usize = 64;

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
}
