//! `camera`.

use glam::Vec2;
use reprise_scene::Follow;

use super::Library;
use crate::arguments::{Checked, Named};
use crate::host::Host;
use crate::luau::{Lua, Outcome, Value};

pub(super) fn install(camera: Library) {
    camera.add("follow", follow).add("shake", shake).add("to_world", to_world).add("to_view", to_view);
    camera.metatable().add("__index", index).add("__newindex", new_index);
}

pub(crate) fn zoom(given: Named) -> Checked<f32> {
    Ok(given.within(1e-3..=1e3)? as f32)
}

impl Host {
    /// Moves the camera after what it follows.
    pub fn track_camera(&self, snap: bool) {
        let (camera, settings, world) =
            (&mut self.play.borrow_mut().camera, self.settings.borrow(), &mut *self.world.borrow_mut());
        if let Some(target) = camera.follow.and_then(|follow| world.find(follow.entity)) {
            camera.track(world.pose(target).pos.truncate(), settings.first_viewpoint(), settings.view, snap);
        }
    }
}

fn index(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(match lua.arg(2).str().map(|name| name.bytes()) {
        Some(b"pos") => host.viewpoint().pos.into(),
        Some(b"zoom") => host.viewpoint().zoom.into(),
        _ => Value::NIL,
    })
}

fn new_index(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("the camera")?;
    let camera = &mut host.play.borrow_mut().camera;
    match lua.named(2, "the field of the camera that is set").choice(&["pos", "zoom"])? {
        0 => camera.pos = Some(lua.named(3, "pos").flat()?),
        _ => camera.zoom = Some(zoom(lua.named(3, "zoom"))?),
    }
    Ok(0)
}

fn follow(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("the camera")?;
    let (target, mut options) =
        (lua.named(1, "what to follow").optional(Named::entity)?, lua.named(2, "the options").options()?);
    let (offset, lag) =
        (options.take("offset").or(Vec2::ZERO, Named::flat)?, options.take("lag").or(0.15, Named::amount)?);
    let (min, max) = (options.take("min").optional(Named::flat)?, options.take("max").optional(Named::flat)?);
    let limits = min.or(max).map(|_| [min.unwrap_or(Vec2::splat(-1e9)), max.unwrap_or(Vec2::splat(1e9))]);
    let snap = options.take("snap").flag()?;
    options.finish()?;
    host.play.borrow_mut().camera.follow =
        target.map(|target| Follow { entity: target.handle.id, offset, lag, limits });
    if let Some(target) = target.filter(|target| snap && host.world.borrow().alive(target.handle)) {
        host.settle(lua, target.handle)?;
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
    lua.give(host.viewpoint().to_world(lua.named(1, "the point").flat()?, host.settings.borrow().view))
}

fn to_view(lua: &mut Lua, host: &Host) -> Outcome {
    lua.give(host.viewpoint().to_view(lua.named(1, "the point").flat()?, host.settings.borrow().view))
}
