//! `spawn`, an entity's metamethods, and its methods.

use glam::Vec3;
use reprise_geometry::DT;
use reprise_luau::{Lua, Outcome, Value};
use reprise_script::{Arguments, Batch, Checked, Host, Identity, Named, identify, set_placement};
use reprise_sim::{Handle, Spawn};

use crate::namespace::Namespace;
use crate::world::filter;

pub(crate) fn install(globals: Namespace, internals: Namespace) {
    globals.add("spawn", spawn);
    let metatable = internals.child("entity").set("__metatable", false);
    metatable.add("__index", index).add("__newindex", new_index).add("__tostring", to_string);
    let methods = internals.child("methods");
    methods.add("is", is).add("touching", touching).add("move", nudge).add("remove", remove);
    methods.add("attach", attach).add("detach", detach);
    methods.add("impulse", impulse).add("force", force).add("torque", torque);
}

#[inline]
fn this(lua: &Lua) -> Checked<Identity> {
    let help = || "call an entity's method with a colon, as in self:remove()".to_string();
    lua.named(1, "self").entity().map_err(|problem| problem.help(help()))
}

/// The entity that a method changes, unless it has been removed.
#[inline]
pub(crate) fn living(lua: &Lua, host: &Host, method: &str) -> Checked<Option<Handle>> {
    host.context.may_change(method)?;
    Ok(Some(this(lua)?.handle).filter(|handle| host.entities.is_alive(*handle)))
}

fn spawn(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("spawn")?;
    let kind = host.kinds.given(lua.named(1, "what to spawn"))?;
    let mut at = host.kinds.get(kind).resolved.at;
    if let Some(fields) = lua.named(2, "the fields").optional(Named::table)? {
        let keys = &host.context.keys;
        for (name, key) in [("pos", keys.pos), ("vel", keys.vel), ("angle", keys.angle), ("spin", keys.spin)] {
            Named { lua, name, value: fields.get_str(key.str(lua)) }.optional(|given| set_placement(&mut at, given))?;
        }
    }
    let new = Spawn { kind, owner: host.context.author(lua), at };
    let handle = host.entities.spawn(lua, new, Some(2), &mut Batch::new())?;
    lua.collect_step();
    lua.give(host.entities.table(lua, handle))
}

fn index(lua: &mut Lua, host: &Host) -> Outcome {
    let (Some(table), Some(entity)) = (lua.arg(1).table(), identify(lua.arg(1))) else { return lua.give(Value::NIL) };
    lua.give(host.entities.get_absent(lua, table, entity, lua.arg(2)))
}

fn new_index(lua: &mut Lua, host: &Host) -> Outcome {
    let this = lua.named(1, "self");
    host.entities.set_absent(lua, this.table()?, this.entity()?, (lua.arg(2), lua.arg(3)))?;
    Ok(0)
}

fn to_string(lua: &mut Lua, host: &Host) -> Outcome {
    let entity = lua.named(1, "self").entity()?;
    let kind = host.kinds.try_get(entity.kind);
    lua.give(lua.str(format!("{}#{}", kind.as_ref().map_or("entity", |kind| &kind.name), entity.handle.id.0)))
}

fn is(lua: &mut Lua, host: &Host) -> Outcome {
    let (own, ancestor) = (this(lua)?, host.kinds.given(lua.named(2, "the kind"))?);
    lua.give(own.has_kind() && host.entities.world().kinds().is(own.kind, ancestor))
}

fn touching(lua: &mut Lua, host: &Host) -> Outcome {
    let (handle, (filter, _)) = (this(lua)?.handle, filter(lua.named(2, "the kind"), host)?);
    let world = &mut *host.entities.world_mut();
    lua.give(world.alive(handle) && world.touching(handle, &filter))
}

fn nudge(lua: &mut Lua, host: &Host) -> Outcome {
    let delta = lua.named(2, "the move").vector()?;
    if let Some(handle) = living(lua, host, ":move")? {
        host.entities.world_mut().nudge(handle, delta);
    }
    Ok(0)
}

fn attach(lua: &mut Lua, host: &Host) -> Outcome {
    let parent = lua.named(2, "the parent").entity()?.handle;
    let offset = lua.named(3, "the offset").optional(Named::vector)?;
    if let Some(child) = living(lua, host, ":attach")? {
        host.entities.attach(lua, child, parent, offset)?;
    }
    lua.give(lua.arg(1))
}

fn detach(lua: &mut Lua, host: &Host) -> Outcome {
    if let Some(handle) = living(lua, host, ":detach")? {
        host.entities.world_mut().detach(handle);
    }
    Ok(0)
}

fn remove(lua: &mut Lua, host: &Host) -> Outcome {
    if let Some(handle) = living(lua, host, ":remove")? {
        host.entities.remove(lua, handle);
    }
    Ok(0)
}

/// A body that does not tumble feels nothing.
fn strike(lua: &Lua, host: &Host, method: &str, impulse: Vec3, angular: Vec3) -> Outcome {
    let at = lua.named(3, "the point").optional(Named::vector)?;
    if let Some(handle) = living(lua, host, method)?.filter(|it| host.entities.world_mut().form(*it).tumbles()) {
        host.entities.change_velocity(lua, handle, |world| world.strike(handle, impulse, at, angular))?;
    }
    Ok(0)
}

fn impulse(lua: &mut Lua, host: &Host) -> Outcome {
    strike(lua, host, ":impulse", lua.named(2, "the impulse").vector()?, Vec3::ZERO)
}

fn force(lua: &mut Lua, host: &Host) -> Outcome {
    strike(lua, host, ":force", lua.named(2, "the force").vector()? * DT, Vec3::ZERO)
}

fn torque(lua: &mut Lua, host: &Host) -> Outcome {
    strike(lua, host, ":torque", Vec3::ZERO, lua.named(2, "the torque").turn()? * DT)
}
