//! Lua values in words, for messages and for the developer's eyes. Nothing here runs Lua code.

use reprise_luau::{Lua, Str, Typed, Value};
use reprise_snapshot::is_name;

use super::identity::identify;
use super::order::sorted_entries;

const SHOWN_ENTRIES: usize = 12;

/// The first so many characters, with no look at the rest.
fn beginning(text: Str, characters: usize) -> String {
    let bytes = &text.bytes()[..text.bytes().len().min(4 * characters)];
    String::from_utf8_lossy(bytes).chars().take(characters).collect()
}

/// A value as it would be typed, with tables opened that many levels deep.
pub fn show(lua: &Lua, value: Value, depth: usize) -> String {
    match value.typed() {
        Typed::Nil => "nil".into(),
        Typed::Bool(flag) => flag.to_string(),
        Typed::Number(number) if number.abs() >= 1e15 => format!("{number:e}"),
        Typed::Number(number) => number.to_string(),
        Typed::Vector(vector) if vector.z == 0.0 => format!("vec({}, {})", vector.x, vector.y),
        Typed::Vector(vector) => format!("vec({}, {}, {})", vector.x, vector.y, vector.z),
        Typed::Str(text) => format!("{:?}", beginning(text, 200)),
        Typed::Table(table) => match identify(value) {
            Some(entity) => format!("world.get({})", entity.handle.id.0),
            None if depth == 0 => "a table".into(),
            None => {
                let entries = sorted_entries(lua, table);
                let shown = entries.iter().take(SHOWN_ENTRIES).enumerate().map(|(index, &(key, item))| {
                    let item = show(lua, item, depth - 1);
                    match key.str().map(|name| beginning(name, 200)) {
                        _ if key == Value::from(index + 1) => item,
                        Some(name) if is_name(&name) => format!("{name} = {item}"),
                        _ => format!("[{}] = {item}", show(lua, key, 0)),
                    }
                });
                let more = if entries.len() > SHOWN_ENTRIES { ", …" } else { "" };
                format!("{{{}{more}}}", shown.collect::<Vec<_>>().join(", "))
            }
        },
        Typed::Function(_) => "a function".into(),
        Typed::Buffer(_) => "a buffer".into(),
        Typed::Thread => "a coroutine".into(),
        Typed::Secret => "a value of the engine's".into(),
    }
}

/// A value that was not what was wanted.
pub(crate) fn brief(lua: &Lua, value: Value) -> String {
    if identify(value).is_some() { "an entity".into() } else { show(lua, value, 0) }
}

/// What was given to `error`.
pub(crate) fn thrown(lua: &Lua, value: Value) -> String {
    value.str().map_or_else(|| show(lua, value, 2), |text| beginning(text, 2000))
}
