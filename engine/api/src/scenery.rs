//! The calls of `draw` that only a 3D game has.

use glam::Vec3;
use reprise_geometry::{Shape, TICKS_PER_SECOND};
use reprise_luau::{Lua, Outcome};
use reprise_packages::Problem;
use reprise_scene::{Atmosphere, Light, Stance, Volume};
use reprise_script::{Arguments, Checked, Host, Named, PICTURES, scale_in_3d};

use crate::draw::Call;
use crate::namespace::Namespace;

pub(crate) fn install(draw: Namespace) {
    draw.add("model", model).add("light", light).add("atmosphere", atmosphere);
}

fn call_in_3d<'l>(lua: &'l Lua, host: &Host, place: usize) -> Checked<Call<'l>> {
    let flat = || Problem::new("this draws only in 3D").help("say game { dimensions = 3 }".to_string());
    if host.config.is_3d() { Call::new(lua, host, place) } else { Err(flat()) }
}

/// The options that models and shapes share.
fn figure(call: &mut Call, pos: Vec3) -> Checked<(Stance, Volume)> {
    let rotation = call.options.take("rotation").or(Vec3::Z * call.angle, Named::vector)?;
    call.brush.color = call.options.take("tint").or(call.brush.color, Named::color)?;
    let volume = Volume {
        scale: call.options.take("scale").or(Vec3::ONE, scale_in_3d)?,
        glow: call.options.take("glow").or(0.0, Named::amount)?,
        shadow: call.options.take("shadow").or(true, Named::flag)?,
        ..Volume::default()
    };
    Ok((Stance::new(call.places(pos), [rotation; 2]), volume))
}

pub(crate) fn solid(host: &Host, mut call: Call, shape: &Shape, pos: Vec3) -> Outcome {
    let (stance, mut volume) = figure(&mut call, pos)?;
    volume.texture = call.options.take("texture").unless_off(|given| host.files.given_asset(given, PICTURES))?;
    volume.texture_size = call.options.take("texture_size").or(1.0, Named::amount)?.max(1e-3);
    call.finish(host, |stage, brush, _| stage.solid(brush, stance, shape, &volume))
}

fn model(lua: &mut Lua, host: &Host) -> Outcome {
    let mut call = call_in_3d(lua, host, 3)?;
    let file = host.files.model(&lua.named(1, "the model").text()?, host.context.author(lua))?;
    let (stance, mut volume) = figure(&mut call, lua.named(2, "the position").vector()?)?;
    volume.animation = call.options.take("animation").unless_off(Named::text)?.map(Into::into);
    let now = f64::from(host.entities.world().tick()) / f64::from(TICKS_PER_SECOND);
    let time = call.options.take("time").or(now, Named::number)?;
    call.finish(host, |stage, brush, _| stage.model(brush, stance, &file, &volume, time))
}

fn light(lua: &mut Lua, host: &Host) -> Outcome {
    let mut call = call_in_3d(lua, host, 2)?;
    let light = Light {
        places: call.places(lua.named(1, "the position").vector()?),
        color: call.brush.color,
        strength: call.options.take("strength").or(1.0, Named::amount)? * call.brush.alpha.clamp(0.0, 1.0),
        range: call.options.take("range").or(6.0, Named::amount)?.max(1e-3),
    };
    call.finish(host, |stage, _, _| stage.list.scenery.lights.push(light))
}

fn atmosphere(lua: &mut Lua, host: &Host) -> Outcome {
    let (mut call, now) = (call_in_3d(lua, host, 1)?, host.context.stage.borrow().list.scenery.atmosphere);
    let options = &mut call.options;
    let atmosphere = Atmosphere {
        sun: options.take("sun").or(now.sun, Named::vector)?,
        sun_color: options.take("sun_color").or(now.sun_color, Named::color)?,
        sky: options.take("sky").or(now.sky, Named::color)?,
        ground: options.take("ground").or(now.ground, Named::color)?,
        fog: options.take("fog").or(now.fog, |given| given.unless_off(Named::color))?,
        fog_range: [
            options.take("fog_from").or(now.fog_range[0], Named::amount)?,
            options.take("fog_to").or(now.fog_range[1], Named::amount)?,
        ],
    };
    call.finish(host, |stage, _, _| stage.list.scenery.atmosphere = atmosphere)
}
