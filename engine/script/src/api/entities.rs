//! `spawn`, and the methods of an entity.

use glam::Vec3;
use reprise_geometry::DT;
use reprise_packages::Problem;
use reprise_sim::{Handle, Spawn};

use super::Library;
use crate::arguments::{Checked, Named};
use crate::entity::{Batch, Identity, set_placement};
use crate::host::Host;
use crate::luau::{Lua, Outcome};

pub(super) fn install(globals: Library, methods: Library) {
    globals.add("spawn", spawn);
    methods
        .add("is", is)
        .add("touching", touching)
        .add("move", nudge)
        .add("attach", attach)
        .add("detach", detach)
        .add("remove", remove);
    methods.add("impulse", impulse).add("force", force).add("torque", torque);
}

#[inline]
pub(super) fn this(lua: &Lua) -> Checked<Identity> {
    let help = || "call an entity's method with a colon, as in self:remove()".to_string();
    lua.named(1, "self").entity().map_err(|problem| problem.help(help()))
}

/// The entity that a method changes, unless it has been removed.
#[inline]
pub(super) fn living(lua: &Lua, host: &Host, method: &str) -> Checked<Option<Handle>> {
    host.may_change(method)?;
    Ok(Some(this(lua)?.handle).filter(|handle| host.world.borrow().alive(*handle)))
}

fn spawn(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("spawn")?;
    let (kind, fields) =
        (host.kind(lua.named(1, "what to spawn"))?, lua.named(2, "the fields").optional(Named::table)?);
    let mut at = host.kinds.borrow().get(kind).resolved.at;
    if let Some(fields) = fields {
        let known = &host.known;
        for (name, key) in [("pos", known.pos), ("vel", known.vel), ("angle", known.angle), ("spin", known.spin)] {
            Named { lua, name, value: fields.get_str(key.str(lua)) }.optional(|given| set_placement(&mut at, given))?;
        }
    }
    let handle = host.spawn(lua, Spawn { kind, owner: host.author(lua), at }, Some(2), &mut Batch::new())?;
    lua.collect_step();
    lua.give(host.entity(lua, handle))
}

fn is(lua: &mut Lua, host: &Host) -> Outcome {
    let (own, ancestor) = (this(lua)?.kind, host.kind(lua.named(2, "the kind"))?);
    lua.give(own != crate::entity::NO_KIND && host.world.borrow().kinds().is(own, ancestor))
}

fn touching(lua: &mut Lua, host: &Host) -> Outcome {
    let (handle, (filter, _)) = (this(lua)?.handle, super::world::filter(lua.named(2, "the kind"), host)?);
    let world = &mut *host.world.borrow_mut();
    lua.give(world.alive(handle) && world.touching(handle, &filter))
}

fn nudge(lua: &mut Lua, host: &Host) -> Outcome {
    let delta = lua.named(2, "the move").vector()?;
    living(lua, host, ":move")?.inspect(|handle| host.world.borrow_mut().nudge(*handle, delta));
    Ok(0)
}

fn attach(lua: &mut Lua, host: &Host) -> Outcome {
    let (parent, offset) =
        (lua.named(2, "the parent").entity()?.handle, lua.named(3, "the offset").optional(Named::vector)?);
    let Some(child) = living(lua, host, ":attach")? else { return lua.give(lua.arg(1)) };
    if host.world.borrow().alive(parent) {
        [child, parent].into_iter().try_for_each(|handle| host.guard_position(lua, handle))?;
        host.world.borrow_mut().attach(child, parent, offset).map_err(Problem::new)?;
    } else {
        host.remove(lua, child);
    }
    lua.give(lua.arg(1))
}

fn detach(lua: &mut Lua, host: &Host) -> Outcome {
    living(lua, host, ":detach")?.inspect(|handle| host.world.borrow_mut().detach(*handle));
    Ok(0)
}

fn remove(lua: &mut Lua, host: &Host) -> Outcome {
    if let Some(handle) = living(lua, host, ":remove")? {
        host.remove(lua, handle);
    }
    Ok(0)
}

/// A body that does not tumble feels nothing.
fn strike(lua: &Lua, host: &Host, method: &str, impulse: Vec3, angular: Vec3) -> Outcome {
    let at = lua.named(3, "the point").optional(Named::vector)?;
    if let Some(handle) = living(lua, host, method)?.filter(|it| host.world.borrow_mut().form(*it).tumbles()) {
        host.changing_velocity(lua, handle, |world| world.strike(handle, impulse, at, angular))?;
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
