//! `on`, `off` and `emit`.

use reprise_luau::{Lua, Outcome};
use reprise_script::{Arguments, Host, Phase};
use smallvec::SmallVec;

use crate::namespace::Namespace;

pub(crate) fn install(globals: Namespace) {
    globals.add("on", on).add("off", off).add("emit", emit);
}

fn on(lua: &mut Lua, host: &Host) -> Outcome {
    let (event, function) = (lua.named(1, "the event").text()?, lua.named(2, "the handler").function()?);
    if host.context.phase() == Phase::Loading {
        host.events.define(lua, &event, function, host.modules.definer(lua).package)?;
    } else {
        host.context.may_change("on")?;
        host.events.add(lua, &event, function, host.context.author(lua))?;
    }
    lua.give(function)
}

fn off(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("off")?;
    let (event, function) = (lua.named(1, "the event").text()?, lua.named(2, "the handler").function()?);
    host.events.remove(lua, &event, function)?;
    Ok(0)
}

fn emit(lua: &mut Lua, host: &Host) -> Outcome {
    if host.context.phase() == Phase::Watching {
        host.context.may_change("emit")?;
    }
    let event: SmallVec<[u8; 32]> = lua.named(1, "the event").text()?.as_bytes().into();
    host.events.emit(lua, &event, lua.height() - 1);
    Ok(0)
}
