//! `camera`.

use glam::Vec3;
use reprise_scene::{Camera, Follow};

use super::Library;
use crate::arguments::{Checked, Named};
use crate::host::Host;
use crate::luau::{Lua, Outcome, Value};

pub(super) fn install(camera: Library) {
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

impl Host {
    /// Moves the camera after what it follows.
    pub fn track_camera(&self, snap: bool) {
        let Some(follow) = self.play.borrow().camera.follow else { return };
        let world = &mut *self.world.borrow_mut();
        if let Some(target) = world.find(follow.entity) {
            let pos = self.framing().track(&follow, world.pose(target).pos, snap);
            self.play.borrow_mut().camera.pos = Some(pos);
        }
    }
}

fn index(lua: &mut Lua, host: &Host) -> Outcome {
    let framing = host.framing();
    lua.give(match lua.arg(2).str().map(|name| name.bytes()) {
        Some(b"pos") => framing.lens.target.into(),
        Some(b"zoom") => framing.zoom.into(),
        Some(b"offset") => framing.lens.offset.into(),
        Some(b"fov") => framing.lens.fov.into(),
        _ => Value::NIL,
    })
}

fn new_index(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("the camera")?;
    let name = FIELDS[lua.named(2, "the field of the camera that is set").choice(&FIELDS)?];
    set_field(&mut host.play.borrow_mut().camera, lua.named(3, name)).map(|()| 0)
}

fn follow(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("the camera")?;
    let (target, mut options) =
        (lua.named(1, "what to follow").optional(Named::entity)?, lua.named(2, "the options").options()?);
    let (offset, lag) =
        (options.take("offset").or(Vec3::ZERO, Named::vector)?, options.take("lag").or(0.15, Named::amount)?);
    let (min, max) = (options.take("min").optional(Named::vector)?, options.take("max").optional(Named::vector)?);
    let limits = min.or(max).map(|_| [min.unwrap_or(Vec3::splat(-1e9)), max.unwrap_or(Vec3::splat(1e9))]);
    let snap = options.take("snap").flag()?;
    options.finish()?;
    let snapped_to = target.filter(|target| snap && host.world.borrow().alive(target.handle));
    if let Some(target) = snapped_to {
        host.settle(lua, target.handle)?;
    }
    host.play.borrow_mut().camera.follow =
        target.map(|target| Follow { entity: target.handle.id, offset, lag, limits });
    if snapped_to.is_some() {
        host.track_camera(true);
        host.canvas.borrow_mut().last_viewpoint = None;
    }
    Ok(0)
}

fn shake(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("camera.shake")?;
    let (strength, seconds) =
        (lua.named(1, "the strength").amount()?, lua.named(2, "the seconds").or(0.35, |it| it.within(0.0..=60.0))?);
    host.stage.borrow_mut().shake(host.world.borrow().tick(), strength, seconds as f32);
    Ok(0)
}

fn to_world(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(host.viewpoint().to_world(
        lua.named(1, "the point").flat()?,
        host.settings.borrow().view,
        lua.named(2, "the height").or(0.0, Named::real)?,
    ))
}

fn to_view(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(host.viewpoint().to_view(lua.named(1, "the point").vector()?, host.settings.borrow().view))
}
