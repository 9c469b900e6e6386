//! `kind`, and `kinds`, the table of resolved kinds. That holds nothing itself, since a bare name depends on who asks.

use reprise_luau::{Lua, Outcome, Value};
use reprise_script::{Arguments, Host, VIEW};

use crate::namespace::Namespace;

pub(crate) fn install(globals: Namespace, internals: Namespace) {
    internals.add("define", define);
    let metatable = globals.child("kinds").metatable().add("__index", index).add("__iter", iterate);
    metatable.table.set(globals.lua, VIEW, true);
}

/// `kind` with both its arguments. The prelude has the form that takes one.
fn define(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_define("kind")?;
    let (name, fields) = (lua.named(1, "the kind's name").text()?, lua.named(2, "the kind's fields").table()?);
    host.kinds.define(lua, &name, fields)?;
    lua.give(fields)
}

fn index(lua: &mut Lua, host: &Host) -> Outcome {
    let kind = lua.arg(2).str().and_then(|name| host.kinds.find(&name.text(), host.context.author(lua)));
    let Some(kind) = kind else { return lua.give(Value::NIL) };
    host.kinds.refresh(lua, [kind])?;
    lua.give(host.kinds.get(kind).table.get(lua))
}

fn iterate(lua: &mut Lua, host: &Host) -> Outcome {
    host.kinds.refresh(lua, host.kinds.ids())?;
    let all = lua.table(0, 0);
    for kind in host.kinds.ids().map(|id| host.kinds.get(id)) {
        all.set_field(lua, &kind.name, kind.table.get(lua));
    }
    lua.push_all([host.loops.next_function(lua), all.into()]);
    Ok(2)
}
