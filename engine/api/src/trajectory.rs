//! `trajectory`: where something will fly, and how to launch it at a target.

use std::cell::RefCell;

use glam::{Vec2, Vec3};
use reprise_geometry::{Aim, Forces, Pace};
use reprise_luau::{Lua, Outcome, Value};
use reprise_packages::Problem;
use reprise_script::{Arguments, Checked, Host, Named, identify, set_placement};
use reprise_sim::{Filter, Form, Handle, Placement, Throw};

use crate::namespace::Namespace;
use crate::world::{families, hit};

const MAX_SECONDS: f64 = 3600.0;

pub(crate) fn install(trajectory: Namespace) {
    trajectory.add("predict", predict).add("aim", aim);
}

/// The form and the placement of a kind or of an entity.
#[inline]
fn flyer(given: Named, host: &Host) -> Checked<(Form, Placement, Option<Handle>)> {
    let Some(entity) = identify(given.value) else {
        let kind = host.kinds.get(host.kinds.given(given)?);
        return Ok((kind.resolved.form.clone(), kind.resolved.at, None));
    };
    if !host.entities.world().exists(entity.handle) {
        return Err(Problem::new(format!("{} is an entity that has been removed", given.name)));
    }
    host.entities.pull_one(given.lua, entity.handle)?;
    let world = &mut *host.entities.world_mut();
    Ok((world.form(entity.handle).clone(), world.placement(entity.handle), Some(entity.handle)))
}

fn predict(lua: &mut Lua, host: &Host) -> Outcome {
    thread_local!(static POINTS: RefCell<Vec<Vec3>> = RefCell::default());
    host.context.may_look("trajectory")?;
    lua.collect_step();
    let (mut form, mut at, own) = flyer(lua.named(1, "what flies"), host)?;
    let mut options = lua.named(2, "the launch").options()?;
    for name in ["pos", "vel", "angle", "spin"] {
        options.take(name).optional(|given| set_placement(&mut at, given))?;
    }
    form.gravity = options.take("gravity").or(form.gravity, Named::vector)?;
    let ticks = reprise_sim::ticks(options.take("seconds").within(0.0..=MAX_SECONDS)?);
    let stop = options.take("stop").or(Filter::Solids, |given| families(given, host))?;
    let ignore = options.take("ignore").optional(Named::entity)?.map(|entity| entity.handle).or(own);
    let tilt = match own {
        _ if !host.config.is_3d() => Vec2::ZERO,
        Some(own) => host.entities.world_mut().rotations(own)[1].truncate(),
        None => host.kinds.get(host.kinds.given(lua.named(1, "what flies"))?).resolved.tilts[0],
    };
    options.finish()?;
    POINTS.with_borrow_mut(|points| {
        let found =
            host.entities.world_mut().predict(&Throw { form: &form, at, tilt, ticks, stop: &stop, ignore }, points);
        lua.give(lua.record(&[("points", lua.list(points.iter().copied()).into()), ("hit", hit(lua, host, found))]))
    })
}

fn aim(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_look("trajectory")?;
    let ((form, at, _), mut options) = (flyer(lua.named(1, "what flies"), host)?, lua.named(2, "the shot").options()?);
    let from = options.take("pos").or(at.pose.pos, Named::vector)?;
    let gravity = options.take("gravity").or(form.gravity, Named::vector)?;
    let (forces, target) = (Forces::new(gravity, form.drag), options.take("target"));
    let mut shot = Aim { from, forces, target: Vec3::ZERO, target_vel: Vec3::ZERO, target_forces: Forces::NONE };
    if identify(target.value).is_some() {
        let (form, at, handle) = flyer(target, host)?;
        let falls = !handle.is_some_and(|handle| host.entities.world_mut().grounded(handle));
        (shot.target, shot.target_vel) = (at.pose.pos, at.velocity.vel);
        shot.target_forces = Forces::new(if falls { form.gravity } else { Vec3::ZERO }, form.drag);
    } else {
        shot.target = target.vector()?;
    }
    shot.target_vel = options.take("target_vel").or(shot.target_vel, Named::vector)?;
    let speed = options.take("speed").optional(Named::amount)?;
    let seconds = options.take("seconds").optional(|given| given.within(1e-3..=60.0))?;
    let pace = match (speed.map(f64::from), seconds, options.take("high").flag()?) {
        (Some(speed), None, true) => Pace::High(speed),
        (Some(speed), None, false) => Pace::Low(speed),
        (None, Some(seconds), _) => Pace::Seconds(seconds),
        _ => return Err(Problem::new("trajectory.aim needs either a speed or the seconds of flight")),
    };
    options.finish()?;
    let Some(launch) = shot.solve(pace) else { return lua.give(Value::NIL) };
    lua.push(launch.vel);
    lua.push(launch.seconds);
    Ok(2)
}
