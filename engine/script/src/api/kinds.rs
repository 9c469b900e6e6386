//! `kinds`, the table of resolved kinds. It holds nothing itself, since a bare name depends on who asks.

use super::{Library, VIEW};
use crate::host::{Host, Phase};
use crate::luau::{Lua, Outcome};

pub(super) fn install(kinds: Library) {
    let metatable = kinds.metatable().add("__index", index).add("__iter", iterate);
    metatable.table.set(kinds.lua, VIEW, true);
}

fn index(lua: &mut Lua, host: &Host) -> Outcome {
    let kind = lua.arg(2).str().and_then(|name| host.find_kind(&name.text(), host.author(lua)));
    if let Some(kind) = kind.filter(|_| host.phase.get() == Phase::Loading) {
        let mut done = vec![false; host.kinds.borrow().all.len()];
        host.inherit(lua, kind, &mut done, 0)?;
    }
    lua.give(kind.map(|kind| host.kinds.borrow().get(kind).table.get(lua)))
}

fn iterate(lua: &mut Lua, host: &Host) -> Outcome {
    let (ids, all) = (host.kinds.borrow().ids(), lua.table(0, 0));
    let mut done = vec![host.phase.get() != Phase::Loading; host.kinds.borrow().all.len()];
    for id in ids {
        host.inherit(lua, id, &mut done, 0)?;
        let kinds = host.kinds.borrow();
        all.set(lua, lua.str(&*kinds.get(id).name), kinds.get(id).table.get(lua));
    }
    lua.push(host.known.next.get(lua));
    lua.push(all);
    Ok(2)
}
