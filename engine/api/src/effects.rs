//! `sound` and `particles`: outputs, which no script can read back.

use std::f32::consts::TAU;

use glam::Vec3;
use reprise_luau::{Lua, Outcome};
use reprise_scene::{Brush, Burst, Cue};
use reprise_script::{Arguments, Checked, Host, MusicChoice, Named, OptionTable, PICTURES, SOUNDS};
use smallvec::SmallVec;

use crate::draw::{brush, sheet};
use crate::namespace::Namespace;

const PARTICLE_LAYER: f32 = 50.0;

pub(crate) fn install(sound: Namespace, particles: Namespace) {
    sound.add("play", play).add("music", music);
    particles.add("burst", burst);
}

fn volume(options: &mut OptionTable) -> Checked<f32> {
    Ok(options.take("volume").or(1.0, |given| given.within(0.0..=4.0))? as f32)
}

/// A number from a range, drawn from the stream for outputs.
fn pick(host: &Host, [low, high]: [f32; 2]) -> f32 {
    low + (high - low) * host.context.stage.borrow_mut().random.unit() as f32
}

fn play(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("sound")?;
    let (given, mut options) = (lua.named(1, "the sound"), lua.named(2, "the options").options()?);
    let find = |given: Named| host.files.given_asset(given, SOUNDS);
    let sounds: SmallVec<[_; 1]> =
        if given.value.str().is_some() { [find(given)?].into() } else { given.list(find)?.into() };
    let chosen = (pick(host, [0.0, sounds.len() as f32]) as usize).min(sounds.len().saturating_sub(1));
    let sound = sounds.into_iter().nth(chosen).ok_or_else(|| given.wrong("a file, or a list of files to pick from"))?;
    let volume = volume(&mut options)?;
    let pitch = pick(host, options.take("pitch").or([1.0; 2], Named::range)?).clamp(0.1, 8.0);
    let pan = options.take("pan").or(0.0, Named::real)?.clamp(-1.0, 1.0);
    options.finish()?;
    host.context.stage.borrow_mut().cue(Cue { sound, volume, pitch, pan });
    Ok(0)
}

fn music(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("sound")?;
    let file = lua.named(1, "the music").unless_off(|given| {
        let (name, author) = (given.text()?, host.context.author(lua));
        host.files.asset(&name, author, SOUNDS)?;
        Ok(host.files.find(&name, author)?.name.clone())
    })?;
    let mut options = lua.named(2, "the options").options()?;
    let volume = volume(&mut options)?;
    let fade = options.take("fade").or(1.0, |given| given.within(0.0..=60.0))? as f32;
    options.finish()?;
    host.progress.set_music(MusicChoice { file, volume, fade });
    Ok(0)
}

fn burst(lua: &mut Lua, host: &Host) -> Outcome {
    host.context.may_change("particles")?;
    let mut options = lua.named(1, "the burst").options()?;
    let (brush, sheet) = (brush(&mut options, PARTICLE_LAYER)?, sheet(&mut options)?);
    let sprite = options.take("sprite").optional(|given| host.files.given_asset(given, PICTURES))?;
    let pieces = options.take("pieces").or(0, |given| given.count(0..=32))?;
    let is_3d = host.config.is_3d() && brush.parallax != 0.0;
    let mut direction = None;
    if is_3d {
        direction = Some(options.take("direction").or(Vec3::Y, Named::vector)?.normalize_or(Vec3::Y));
    }
    let burst = Burst {
        direction,
        pos: options.take("pos").vector()?,
        radius: options.take("radius").or(0.0, Named::amount)?,
        count: options
            .take("count")
            .or(12, |given| given.count(0..=100_000))
            .map(|count| if pieces > 0 { pieces * pieces } else { count })?,
        angle: options.take("angle").or(0.0, Named::real)?,
        spread: options.take("spread").or(TAU, Named::real)?,
        speed: options.take("speed").or(if is_3d { [1.0, 3.0] } else { [40.0, 160.0] }, Named::range)?,
        vel: options.take("vel").or(Vec3::ZERO, Named::vector)?,
        gravity: options.take("gravity").or(Vec3::ZERO, Named::vector)?,
        drag: options.take("drag").or(0.0, Named::amount)?,
        spin: options.take("spin").or([0.0; 2], Named::range)?,
        life: options.take("life").or([0.3, 0.7], Named::range)?.map(|life| life.min(60.0)),
        size: options.take("size").optional(Named::range)?,
        grow: options.take("grow").or(1.0, Named::amount)?,
        last_color: brush.color2.unwrap_or(brush.color),
        brush: Brush { color2: None, ..brush },
        sprite: sprite.map(|sprite| (sprite, sheet)),
        pieces,
    };
    options.finish()?;
    host.context.stage.borrow_mut().burst(host.entities.world().tick(), burst);
    Ok(0)
}
