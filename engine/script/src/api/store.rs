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
    let (play, author) = (&mut *host.play.borrow_mut(), host.author(lua));
    let (package, room) = (host.program.package(author).id(), |key: &str, value: &Plain| key.len() + weight(value));
    let own = play.store.get(package);
    let weigh_all = || own.into_iter().flatten().map(|(key, value)| room(key, value)).sum();
    let total = play.store_bytes.entry(author).or_insert_with(weigh_all);
    let old = own.and_then(|own| own.get(&*key));
    let others = *total - old.map_or(0, |old| room(&key, old));
    if others + room(&key, &value) > MAX_BYTES {
        return Err(Problem::new("a package's store holds at most 16 MiB"));
    }
    if *old.unwrap_or(&Plain::Nil) != value {
        let changes = &mut host.output.borrow_mut().store_changes;
        changes.entry(package.into()).or_default().insert(key.to_string(), Plain::Nil);
    }
    let own = play.store.entry(package.into()).or_default();
    if value == Plain::Nil {
        *total = others;
        own.remove(&*key);
    } else {
        *total = others + room(&key, &value);
        own.insert(key.into(), value);
    }
    Ok(0)
}
