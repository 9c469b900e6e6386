//! Timers: `:after`, `:every` and `:cancel`, and the world's own.

use reprise_luau::{Lua, Outcome};
use reprise_script::{Arguments, Checked, Host, TimerOwner};
use reprise_sim::{Handle, TimerId};

use crate::entities::living;
use crate::namespace::Namespace;

#[derive(Clone, Copy, PartialEq)]
enum Repeat {
    Once,
    Forever,
}

pub(crate) fn install(world: Namespace, methods: Namespace) {
    world.add("after", |lua: &mut Lua, host: &Host| for_world(lua, host, Repeat::Once));
    world.add("every", |lua: &mut Lua, host: &Host| for_world(lua, host, Repeat::Forever));
    world.add("cancel", cancel_for_world);
    methods.add("after", |lua: &mut Lua, host: &Host| for_entity(lua, host, Repeat::Once));
    methods.add("every", |lua: &mut Lua, host: &Host| for_entity(lua, host, Repeat::Forever));
    methods.add("cancel", cancel_for_entity);
}

/// Starts a timer from the seconds, the callee and the arguments that lie on the stack from `first` on.
fn start(lua: &Lua, host: &Host, first: usize, entity: Option<Handle>, repeat: Repeat) -> Checked<TimerId> {
    let (ticks, callee) = (lua.named(first, "the seconds").ticks()?, lua.named(first + 1, "what to call"));
    let mut owner = TimerOwner { entity, package: host.context.author(lua), doubted: None };
    if let Some((method, entity)) = callee.value.str().zip(entity) {
        if host.entities.field(lua, host.entities.table(lua, entity), method).function().is_none() {
            owner.doubted = Some(host.modules.here(lua));
        }
    } else {
        callee.function()?;
    }
    let due = host.entities.world().tick().saturating_add(ticks);
    let every = (repeat == Repeat::Forever).then_some(ticks);
    let arguments = (first + 2..lua.height() + 1).map(|place| lua.arg(place));
    host.timers.start(lua, (due, every), callee.value, arguments, owner)
}

fn for_world(lua: &mut Lua, host: &Host, repeat: Repeat) -> Outcome {
    host.context.may_change("a timer")?;
    lua.give(start(lua, host, 1, None, repeat)?.0 as f64)
}

fn for_entity(lua: &mut Lua, host: &Host, repeat: Repeat) -> Outcome {
    if let Some(handle) = living(lua, host, "a timer")? {
        start(lua, host, 2, Some(handle), repeat)?;
    }
    Ok(0)
}

fn cancel_for_world(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("world.cancel")?;
    if let Some(id) = lua.named(1, "the timer").optional(|given| given.within(0.0..=f64::MAX))? {
        host.timers.cancel(lua, TimerId(id as u64));
    }
    Ok(0)
}

fn cancel_for_entity(lua: &mut Lua, host: &Host) -> Outcome {
    if let Some(handle) = living(lua, host, ":cancel")? {
        host.timers.cancel_of(lua, handle.id, lua.arg(2));
    }
    Ok(0)
}
