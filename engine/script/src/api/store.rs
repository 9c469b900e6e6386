//! `store`: a package's data that outlasts a run. What it held at the start is part of the game's state.

use reprise_packages::Problem;

use super::Library;
use crate::Plain;
use crate::host::Host;
use crate::luau::{Lua, Outcome};

const MAX_BYTES: usize = 16 << 20;

pub(super) fn install(store: Library) {
    store.add("get", get).add("set", set);
}

fn get(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_look("store")?;
    let (key, play) = (lua.named(1, "the key").text()?, host.play.borrow());
    let own = play.store.get(host.program.package(host.author(lua)).id());
    lua.give(own.and_then(|own| own.get(&*key)).map(|value| value.to_lua(lua)))
}

fn weight(value: &Plain) -> usize {
    size_of::<Plain>()
        + match value {
            Plain::Text(bytes) => bytes.len(),
            Plain::Table(entries) => entries.iter().map(|(key, value)| weight(key) + weight(value)).sum(),
            _ => 0,
        }
}

fn set(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("store")?;
    let (key, value) = (lua.named(1, "the key").text()?, Plain::read(lua, lua.arg(2), MAX_BYTES, &mut |_| {})?);
    let play = &mut *host.play.borrow_mut();
    let (author, room) = (host.author(lua), |key: &str, value: &Plain| key.len() + weight(value));
    let own = play.store.entry(host.program.package(author).id().into()).or_default();
    let total = play.store_bytes.entry(author).or_insert_with(|| own.iter().map(|(key, it)| room(key, it)).sum());
    let others = *total - own.get(&*key).map_or(0, |old| room(&key, old));
    if others + room(&key, &value) > MAX_BYTES {
        return Err(Problem::new("a package's store holds at most 16 MiB"));
    }
    *total = others + if value == Plain::Nil { 0 } else { room(&key, &value) };
    if value == Plain::Nil {
        own.remove(&*key)
    } else {
        own.insert(key.into(), value)
    };
    host.output.borrow_mut().store_changed = true;
    Ok(0)
}
