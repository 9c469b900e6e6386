//! `world`: lists, queries and the end of a run.

use glam::Vec3;
use reprise_geometry::{Mover, Shape};
use reprise_sim::{EntityId, Filter, Handle, Hit};

use super::Library;
use crate::Plain;
use crate::arguments::{Checked, Named};
use crate::fields::shape;
use crate::host::{Finish, Host};
use crate::luau::{Lua, Outcome, Value};

pub(super) fn install(world: Library) {
    world.add("all", all).add("first", first).add("count", count).add("get", get);
    world.add("overlap", overlap).add("ray", ray).add("sweep", sweep).add("finish", finish).add("restart", restart);
}

/// A kind or a list of kinds.
#[inline]
pub(super) fn families(given: Named, host: &Host) -> Checked<Filter> {
    let kinds = if given.value.table().is_some() {
        given.list(|name| host.kind(name))?.into()
    } else {
        [host.kind(given)?][..].into()
    };
    Ok(Filter::Families(kinds))
}

/// Nothing, a kind, a list of kinds, or `{ kind = …, solid = true, ignore = entity }`.
pub(super) fn filter(given: Named, host: &Host) -> Checked<(Filter, Option<Handle>)> {
    host.may_look("the world")?;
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
    options.finish().map(|()| (filter, ignore))
}

fn kinds(lua: &Lua, host: &Host) -> Checked<smallvec::SmallVec<[reprise_sim::KindId; 16]>> {
    host.may_look("the world")?;
    Ok(host.world.borrow().kinds_in(&lua.named(1, "the kind").or(Filter::Any, |given| families(given, host))?))
}

fn give_entities(lua: &mut Lua, host: &Host, handles: Vec<Handle>) -> Outcome {
    lua.collect_step();
    lua.give(lua.list(handles.into_iter().map(|handle| host.entity(lua, handle))))
}

fn all(lua: &mut Lua, host: &Host) -> Outcome {
    let all = host.world.borrow().all(&kinds(lua, host)?);
    give_entities(lua, host, all)
}

fn first(lua: &mut Lua, host: &Host) -> Outcome {
    let first = host.world.borrow().first(&kinds(lua, host)?);
    lua.give(first.map(|handle| host.entity(lua, handle)))
}

fn count(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(host.world.borrow().count(&kinds(lua, host)?))
}

fn get(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_look("the world")?;
    let found = host.world.borrow().find(EntityId(lua.named(1, "the id").within(f64::MIN..=f64::MAX)? as u64));
    lua.give(found.map(|handle| host.entity(lua, handle)))
}

fn overlap(lua: &mut Lua, host: &Host) -> Outcome {
    let (shape, pos) = (shape(lua.named(1, "the shape"))?, lua.named(2, "the position").vector()?);
    let ((filter, ignore), angle) =
        (filter(lua.named(3, "the kind"), host)?, lua.named(4, "the angle").or(Vec3::ZERO, Named::turn)?);
    let mut found = host.world.borrow_mut().overlap(&shape, pos, angle, &filter);
    found.retain(|handle| Some(*handle) != ignore);
    give_entities(lua, host, found)
}

#[inline]
pub(super) fn hit<'l>(lua: &'l Lua, host: &Host, hit: Option<Hit>) -> Value<'l> {
    hit.map(|hit| host.hit(lua, Some(hit.entity), [hit.pos, hit.normal], hit.time)).into()
}

/// Casts a shape, given the start, the end, the filter and the angle from place `first` on.
fn cast(lua: &mut Lua, host: &Host, shape: &Shape, first: usize) -> Outcome {
    lua.collect_step();
    let (from, to) = (lua.named(first, "the start").vector()?, lua.named(first + 1, "the end").vector()?);
    let ((filter, ignore), angle) = (
        filter(lua.named(first + 2, "the kind"), host)?,
        lua.named(first + 3, "the angle").or(Vec3::ZERO, Named::turn)?,
    );
    let found =
        host.world.borrow_mut().cast(&Mover::between(shape, [from, to], [angle; 2], host.is_3d()), &filter, ignore);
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
    host.may_change("world.finish")?;
    let mut options = lua.named(1, "the result").options()?;
    let outcome = options.take("outcome").optional(Named::text)?.map(|outcome| outcome.chars().take(200).collect());
    let score = options.take("score").optional(|given| given.within(f64::MIN..=f64::MAX))?;
    let is_resumable = options.take("resumable").flag()?;
    options.finish()?;
    let finish = &mut host.play.borrow_mut().finish;
    if finish.is_none() {
        *finish = Some(Finish { outcome, score });
        host.known.roots.table(lua).set(lua, host.known.resumable.str(lua), is_resumable.then_some(true));
    }
    Ok(0)
}

fn restart(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("world.restart")?;
    host.output.borrow_mut().restart = Some(Plain::read(lua, lua.arg(1), 1 << 20, &mut |_| {})?);
    Ok(0)
}
