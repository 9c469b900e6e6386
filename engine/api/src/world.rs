//! `world`: lists, queries and the end of a run.

use glam::Vec3;
use reprise_geometry::{Mover, Shape};
use reprise_luau::{Lua, Outcome, Value};
use reprise_script::{Arguments, Checked, Finish, Host, Named, shape, to_plain};
use reprise_sim::{EntityId, Filter, Handle, Hit, KindId};
use smallvec::SmallVec;

use crate::namespace::Namespace;

pub(crate) fn install(world: Namespace) {
    world.add("all", all).add("first", first).add("count", count).add("get", get);
    world.add("overlap", overlap).add("ray", ray).add("sweep", sweep).add("finish", finish).add("restart", restart);
}

/// A kind or a list of kinds.
#[inline]
pub(crate) fn families(given: Named, host: &Host) -> Checked<Filter> {
    let kinds = if given.value.table().is_some() {
        given.list(|name| host.kinds.given(name))?.into()
    } else {
        [host.kinds.given(given)?][..].into()
    };
    Ok(Filter::Families(kinds))
}

/// Nothing, a kind, a list of kinds, or `{ kind = …, solid = true, ignore = entity }`.
pub(crate) fn filter(given: Named, host: &Host) -> Checked<(Filter, Option<Handle>)> {
    host.context.may_look("the world")?;
    if given.value.table().is_none_or(|table| table.hashed().next().is_none() || !table.at(0).is_nil()) {
        return Ok((given.or(Filter::Any, |given| families(given, host))?, None));
    }
    let mut options = given.options()?;
    let (kinds, solid) = (options.take("kind").optional(|given| families(given, host))?, options.take("solid"));
    let filter = match (kinds, solid.flag()?) {
        (Some(_), true) => return Err(solid.wrong("left out when a kind is given")),
        (kinds, solid) => kinds.unwrap_or(if solid { Filter::Solids } else { Filter::Any }),
    };
    let ignore = options.take("ignore").optional(Named::entity)?.map(|entity| entity.handle);
    options.finish()?;
    Ok((filter, ignore))
}

fn kinds(lua: &Lua, host: &Host) -> Checked<SmallVec<[KindId; 16]>> {
    host.context.may_look("the world")?;
    Ok(host.entities.world().kinds_in(&lua.named(1, "the kind").or(Filter::Any, |given| families(given, host))?))
}

fn give_entities(lua: &mut Lua, host: &Host, handles: Vec<Handle>) -> Outcome {
    lua.collect_step();
    lua.give(host.entities.list(lua, &handles))
}

fn all(lua: &mut Lua, host: &Host) -> Outcome {
    let all = host.entities.world().all(&kinds(lua, host)?);
    give_entities(lua, host, all)
}

fn first(lua: &mut Lua, host: &Host) -> Outcome {
    let first = host.entities.world().first(&kinds(lua, host)?);
    lua.give(first.map(|handle| host.entities.table(lua, handle)))
}

fn count(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(host.entities.world().count(&kinds(lua, host)?))
}

fn get(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_look("the world")?;
    let found = host.entities.world().find(EntityId(lua.named(1, "the id").within(f64::MIN..=f64::MAX)? as u64));
    lua.give(found.map(|handle| host.entities.table(lua, handle)))
}

fn overlap(lua: &mut Lua, host: &Host) -> Outcome {
    let (shape, pos) = (shape(lua.named(1, "the shape"))?, lua.named(2, "the position").vector()?);
    let (filter, ignore) = filter(lua.named(3, "the kind"), host)?;
    let angle = lua.named(4, "the angle").or(Vec3::ZERO, Named::turn)?;
    let mut found = host.entities.world_mut().overlap(&shape, pos, angle, &filter);
    found.retain(|handle| Some(*handle) != ignore);
    give_entities(lua, host, found)
}

#[inline]
pub(crate) fn hit<'l>(lua: &'l Lua, host: &Host, hit: Option<Hit>) -> Value<'l> {
    hit.map(|hit| host.entities.hit(lua, Some(hit.entity), [hit.pos, hit.normal], hit.time)).into()
}

/// Casts a shape, given the start, the end, the filter and the angle from place `first` on.
fn cast(lua: &mut Lua, host: &Host, shape: &Shape, first: usize) -> Outcome {
    lua.collect_step();
    let (from, to) = (lua.named(first, "the start").vector()?, lua.named(first + 1, "the end").vector()?);
    let (filter, ignore) = filter(lua.named(first + 2, "the kind"), host)?;
    let angle = lua.named(first + 3, "the angle").or(Vec3::ZERO, Named::turn)?;
    let mover = Mover::between(shape, [from, to], [angle; 2], host.config.is_3d());
    let found = host.entities.world_mut().cast(&mover, &filter, ignore);
    lua.give(hit(lua, host, found))
}

fn ray(lua: &mut Lua, host: &Host) -> Outcome {
    cast(lua, host, &Shape::point(), 1)
}

fn sweep(lua: &mut Lua, host: &Host) -> Outcome {
    let shape = shape(lua.named(1, "the shape"))?;
    cast(lua, host, &shape, 2)
}

fn finish(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("world.finish")?;
    let mut options = lua.named(1, "the result").options()?;
    let outcome = options.take("outcome").optional(Named::text)?.map(|outcome| outcome.chars().take(200).collect());
    let score = options.take("score").optional(|given| given.within(f64::MIN..=f64::MAX))?;
    let is_resumable = options.take("resumable").flag()?;
    options.finish()?;
    host.progress.end(lua, Finish { outcome, score }, is_resumable);
    Ok(0)
}

fn restart(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("world.restart")?;
    host.context.request_restart(to_plain(lua, lua.arg(1))?);
    Ok(0)
}
