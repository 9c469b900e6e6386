//! `store`: a package's data that outlasts a run.

use reprise_luau::{Lua, Outcome};
use reprise_script::{Arguments, Host, Stores, from_plain, to_plain_within};

use crate::namespace::Namespace;

pub(crate) fn install(store: Namespace) {
    store.add("get", get).add("set", set);
}

fn own_package<'h>(lua: &Lua, host: &'h Host) -> &'h str {
    host.context.program.id(host.context.author(lua))
}

fn get(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_look("store")?;
    let key = lua.named(1, "the key").text()?;
    lua.give(host.stores.get(own_package(lua, host), &key).map(|value| from_plain(lua, &value)))
}

fn set(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("store")?;
    let key = lua.named(1, "the key").text()?;
    let value = to_plain_within(lua, lua.arg(2), Stores::MAX_BYTES, |_| {})?;
    host.stores.set(own_package(lua, host), &key, value)?;
    Ok(0)
}
