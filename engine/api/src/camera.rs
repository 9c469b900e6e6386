//! `camera`.

use glam::Vec3;
use reprise_luau::{Lua, Outcome, Value};
use reprise_scene::{Camera, Follow};
use reprise_script::{Arguments, Checked, Host, Named};

use crate::namespace::Namespace;

pub(crate) fn install(camera: Namespace) {
    camera.add("follow", follow).add("shake", shake).add("to_world", to_world).add("to_view", to_view);
    camera.metatable().add("__index", index).add("__newindex", new_index);
}

pub(crate) const FIELDS: [&str; 4] = ["pos", "zoom", "offset", "fov"];

/// Sets the one of [`FIELDS`] that `given` is named for.
pub(crate) fn set_field(camera: &mut Camera, given: Named) -> Checked<()> {
    match given.name {
        "pos" => camera.pos = Some(given.vector()?),
        "zoom" => camera.zoom = Some(given.within(1e-3..=1e3)? as f32),
        "offset" => camera.offset = Some(given.vector()?),
        _ => camera.fov = Some(given.within(0.01..=3.0)? as f32),
    }
    Ok(())
}

fn index(lua: &mut Lua, host: &Host) -> Outcome {
    let framing = host.camera.framing();
    lua.give(match lua.arg(2).str().map(|name| name.bytes()) {
        Some(b"pos") => framing.lens.target.into(),
        Some(b"zoom") => framing.zoom.into(),
        Some(b"offset") => framing.lens.offset.into(),
        Some(b"fov") => framing.lens.fov.into(),
        _ => Value::NIL,
    })
}

fn new_index(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("the camera")?;
    let name = FIELDS[lua.named(2, "the field of the camera that is set").choice(&FIELDS)?];
    host.camera.edit(|camera| set_field(camera, lua.named(3, name)))?;
    Ok(0)
}

fn follow(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("the camera")?;
    let target = lua.named(1, "what to follow").optional(Named::entity)?.map(|target| target.handle);
    let mut options = lua.named(2, "the options").options()?;
    let offset = options.take("offset").or(Vec3::ZERO, Named::vector)?;
    let lag = options.take("lag").or(0.15, Named::amount)?;
    let (min, max) = (options.take("min").optional(Named::vector)?, options.take("max").optional(Named::vector)?);
    let limits = min.or(max).map(|_| [min.unwrap_or(Vec3::splat(-1e9)), max.unwrap_or(Vec3::splat(1e9))]);
    let snap = options.take("snap").flag()?;
    options.finish()?;
    let follow = target.map(|target| Follow { entity: target.id, offset, lag, limits });
    host.camera.follow(lua, follow, target.filter(|_| snap))?;
    Ok(0)
}

fn shake(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("camera.shake")?;
    let strength = lua.named(1, "the strength").amount()?;
    let seconds = lua.named(2, "the seconds").or(0.35, |given| given.within(0.0..=60.0))?;
    host.context.stage.borrow_mut().shake(host.entities.world().tick(), strength, seconds as f32);
    Ok(0)
}

fn to_world(lua: &mut Lua, host: &Host) -> Outcome {
    let (point, height) = (lua.named(1, "the point").flat()?, lua.named(2, "the height").or(0.0, Named::real)?);
    lua.give(host.camera.viewpoint().to_world(point, host.config.view(), height))
}

fn to_view(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(host.camera.viewpoint().to_view(lua.named(1, "the point").vector()?, host.config.view()))
}
