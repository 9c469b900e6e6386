//! `spawner`: many entities from one call, with no Lua for each unless their kind has handlers.

use std::f64::consts::TAU;

use reprise_packages::Problem;
use reprise_sim::{Pattern, Spawn};

use super::Library;
use crate::arguments::{Checked, Named, Options};
use crate::entity::Batch;
use crate::host::Host;
use crate::luau::{Lua, Outcome};

const MAX_COUNT: u32 = 2_000_000;

pub(super) fn install(spawner: Library) {
    spawner.add("ring", ring).add("fan", fan).add("line", line).add("grid", grid).add("scatter", scatter);
}

fn count(options: &mut Options, name: &'static str) -> Checked<usize> {
    Ok(options.take(name).count(0..=MAX_COUNT)? as usize)
}

fn radius(options: &mut Options) -> Checked<f64> {
    options.take("radius").or(0.0, Named::number)
}

fn ring(lua: &mut Lua, host: &Host) -> Outcome {
    spawn(lua, host, |it| Ok((Pattern::Ring { radius: radius(it)? }, count(it, "count")?)))
}

fn fan(lua: &mut Lua, host: &Host) -> Outcome {
    spawn(lua, host, |it| {
        Ok((Pattern::Fan { spread: it.take("spread").number()?, radius: radius(it)? }, count(it, "count")?))
    })
}

fn line(lua: &mut Lua, host: &Host) -> Outcome {
    spawn(lua, host, |it| Ok((Pattern::Line { to: it.take("to").vector()? }, count(it, "count")?)))
}

fn grid(lua: &mut Lua, host: &Host) -> Outcome {
    spawn(lua, host, |it| {
        let (columns, rows) = (count(it, "columns")?, count(it, "rows")?);
        Ok((Pattern::Grid { columns, spacing: it.take("spacing").both_axes()? }, columns * rows))
    })
}

fn scatter(lua: &mut Lua, host: &Host) -> Outcome {
    spawn(lua, host, |it| {
        let (size, spread) =
            (it.take("size").or(glam::Vec2::ZERO, Named::both_axes)?, it.take("spread").or(TAU, Named::number)?);
        Ok((Pattern::Scatter { radius: radius(it)?, size, spread }, count(it, "count")?))
    })
}

/// Options that the pattern does not take become fields of each entity.
fn spawn(lua: &mut Lua, host: &Host, read: impl FnOnce(&mut Options) -> Checked<(Pattern, usize)>) -> Outcome {
    host.may_change("spawner")?;
    let (kind, mut options) = (host.kind(lua.named(1, "what to spawn"))?, lua.named(2, "the pattern").options()?);
    let ((pattern, count), usual) = (read(&mut options)?, host.kinds.borrow().get(kind).resolved.at);
    let (pos, angle) = (
        options.take("pos").or(usual.pose.pos, Named::vector)?,
        options.take("angle").or(usual.pose.angle.into(), Named::number)?,
    );
    let speeds = options.take("speed").optional(Named::range)?;
    let (vel, spin) =
        (options.take("vel").optional(Named::vector)?, options.take("spin").or(usual.velocity.spin, Named::real)?);
    let vel = vel.or(speeds.is_none().then_some(usual.velocity.vel));
    host.world.borrow().room_for(count).map_err(Problem::new)?;
    let (rest, owner, is_3d) = (options.rest(), host.author(lua), host.is_3d());
    let fields = (rest.len() > 0).then(|| {
        let fields = lua.table(0, rest.len());
        rest.for_each(|(name, value)| fields.set(lua, lua.str(name), value));
        lua.push(fields);
        lua.height()
    });
    let unused = host.play.borrow().random;
    let mut batch = Batch::new();
    for index in 0..count {
        reprise_guard::check_deadline();
        let mut at = host.with_random(|random| {
            let [low, high] = speeds.unwrap_or_default().map(f64::from);
            let speed = if low == high { low } else { low + (high - low) * random.unit() };
            pattern.place(index, count, (pos, angle), speed, random)
        });
        at = if is_3d { pattern.laid_flat(at, pos) } else { at };
        at.velocity = reprise_sim::Velocity { vel: at.velocity.vel + vel.unwrap_or_default(), spin };
        if let Err(problem) = host.spawn(lua, Spawn { kind, owner, at }, fields, &mut batch) {
            // All get the same fields, so a wrong one is refused at the first.
            if index == 0 {
                host.play.borrow_mut().random = unused;
            }
            return Err(problem);
        }
    }
    Ok(0)
}
