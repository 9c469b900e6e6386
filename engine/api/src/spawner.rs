//! `spawner`: many entities from one call, with no Lua for each unless their kind has handlers.

use std::f64::consts::TAU;

use glam::Vec2;
use reprise_luau::{Lua, Outcome};
use reprise_packages::Problem;
use reprise_script::{Arguments, Batch, Checked, Host, Named, OptionTable};
use reprise_sim::{Pattern, Spawn, Velocity};

use crate::namespace::Namespace;

const MAX_COUNT: u32 = 2_000_000;

pub(crate) fn install(spawner: Namespace) {
    spawner.add("ring", ring).add("fan", fan).add("line", line).add("grid", grid).add("scatter", scatter);
}

fn count(options: &mut OptionTable, name: &'static str) -> Checked<usize> {
    Ok(options.take(name).count(0..=MAX_COUNT)? as usize)
}

fn radius(options: &mut OptionTable) -> Checked<f64> {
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
        let size = it.take("size").or(Vec2::ZERO, Named::both_axes)?;
        let spread = it.take("spread").or(TAU, Named::number)?;
        Ok((Pattern::Scatter { radius: radius(it)?, size, spread }, count(it, "count")?))
    })
}

/// Pushes a table of the options that were not taken, if there are any. Returns its place on the stack.
fn push_rest<'l>(lua: &'l Lua, options: OptionTable<'l>) -> Option<usize> {
    let rest = options.rest();
    if rest.len() == 0 {
        return None;
    }
    let fields = lua.table(0, rest.len());
    for (name, value) in rest {
        fields.set(lua, lua.str(name), value);
    }
    lua.push(fields);
    Some(lua.height())
}

/// Options that the pattern does not take become fields of each entity.
fn spawn(lua: &mut Lua, host: &Host, read: impl FnOnce(&mut OptionTable) -> Checked<(Pattern, usize)>) -> Outcome {
    host.context.may_change("spawner")?;
    let kind = host.kinds.given(lua.named(1, "what to spawn"))?;
    let mut options = lua.named(2, "the pattern").options()?;
    let (pattern, count) = read(&mut options)?;
    let usual = host.kinds.get(kind).resolved.at;
    let pos = options.take("pos").or(usual.pose.pos, Named::vector)?;
    let angle = options.take("angle").or(usual.pose.angle.into(), Named::number)?;
    let speeds = options.take("speed").optional(Named::range)?;
    let vel = options.take("vel").optional(Named::vector)?.or(speeds.is_none().then_some(usual.velocity.vel));
    let spin = options.take("spin").or(usual.velocity.spin, Named::real)?;
    host.entities.world().room_for(count).map_err(Problem::new)?;
    let fields = push_rest(lua, options);

    let (owner, is_3d, unused) = (host.context.author(lua), host.config.is_3d(), host.random.capture());
    let mut batch = Batch::new();
    for index in 0..count {
        reprise_guard::check_deadline();
        let mut at = host.random.with(|random| {
            let [low, high] = speeds.unwrap_or_default().map(f64::from);
            let speed = if low == high { low } else { low + (high - low) * random.unit() };
            pattern.place(index, count, (pos, angle), speed, random)
        });
        if is_3d {
            at = pattern.laid_flat(at, pos);
        }
        at.velocity = Velocity { vel: at.velocity.vel + vel.unwrap_or_default(), spin };
        if let Err(problem) = host.entities.spawn(lua, Spawn { kind, owner, at }, fields, &mut batch) {
            // All get the same fields, so a wrong one is refused at the first.
            if index == 0 {
                host.random.with(|random| *random = unused);
            }
            return Err(problem);
        }
    }
    Ok(0)
}
