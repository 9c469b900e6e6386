//! What replaces parts of Luau's own library: `print`, `require`, random numbers, raw access, and the setting of globals.

use reprise_luau::{Lua, Outcome, Value};
use reprise_packages::Problem;
use reprise_script::{Arguments, Host, Named, Phase, identify, is_core_field, is_guest_path, set_global, to_plain};
use reprise_sim::Random;

use crate::namespace::Namespace;

/// Whole numbers are exact up to here.
const MAX_EXACT: f64 = 9_007_199_254_740_992.0;

pub(crate) fn install(globals: Namespace, internals: Namespace) {
    globals.add("print", print).add("require", require).add("rawget", raw_get).add("rawset", raw_set);
    globals.set("vec", globals.child("vector").table.field(globals.lua, "create"));
    globals.child("math").add("random", random).add("randomseed", random_seed);
    globals.child("table").set("foreach", Value::NIL).set("foreachi", Value::NIL).add("clear", clear);
    internals.add("note_coroutine", note_coroutine);
    internals.child("globals").set("__metatable", false).set("__index", globals.table).add("__newindex", new_global);
}

fn print(lua: &mut Lua, host: &Host) -> Outcome {
    let mut line = String::new();
    for place in 1..=lua.height() {
        lua.push_shown(place);
        if let Some(text) = lua.top().str() {
            host.context.may_print(line.len() + text.bytes().len())?;
            line.extend([if place > 1 { "\t" } else { "" }, &text.text()]);
        }
        lua.truncate(lua.height() - 1);
    }
    host.context.print(line)?;
    Ok(0)
}

fn require(lua: &mut Lua, host: &Host) -> Outcome {
    let name = lua.named(1, "the module's name").text()?.into_owned();
    let path = host.modules.require(lua, &name)?;
    if host.context.phase() != Phase::Watching {
        return Ok(1);
    }
    // A bot's `require` must know whether the module is the bot's own.
    lua.push(is_guest_path(&path));
    Ok(2)
}

/// To it an entity has no core fields, mirrored or not.
fn raw_get(lua: &mut Lua, _: &Host) -> Outcome {
    let (table, key) = (lua.named(1, "the first argument of rawget").table()?, lua.arg(2));
    let is_core = key.str().is_some_and(|name| is_core_field(name.bytes())) && identify(table.into()).is_some();
    lua.give(if is_core { Value::NIL } else { table.get(key) })
}

/// It cannot get around the engine on an entity or a package's globals.
fn raw_set(lua: &mut Lua, host: &Host) -> Outcome {
    let (table, key, value) = (lua.named(1, "the first argument of rawset").table()?, lua.arg(2), lua.arg(3));
    if table.is_frozen() {
        return Err(Problem::new("attempt to modify a readonly table"));
    }
    if key.is_nil() {
        return Err(Problem::new("table index is nil"));
    }
    match identify(table.into()).filter(|_| table.get(key).is_nil()) {
        Some(entity) => host.entities.set_absent(lua, table, entity, (key, value))?,
        None if host.modules.is_globals(lua, table) => set_global(lua, table, key, value)?,
        None => table.set(lua, key, value),
    }
    lua.give(table)
}

fn random(lua: &mut Lua, host: &Host) -> Outcome {
    let limit = |place| lua.named(place, "a limit of math.random").within(-MAX_EXACT..=MAX_EXACT).map(f64::trunc);
    let (low, high) = match lua.height() {
        0 => return lua.give(host.random.with(Random::unit)),
        1 => (1.0, limit(1)?),
        _ => (limit(1)?, limit(2)?),
    };
    if low > high {
        return Err(Problem::new(format!("math.random has no whole number from {low} to {high}")));
    }
    lua.give(low + (host.random.with(Random::unit) * (high - low + 1.0)).floor())
}

fn random_seed(lua: &mut Lua, host: &Host) -> Outcome {
    let seed = lua.named(1, "the seed").within(f64::MIN..=f64::MAX)?;
    host.random.with(|random| *random = Random::new(seed.to_bits()));
    Ok(0)
}

fn clear(lua: &mut Lua, _: &Host) -> Outcome {
    let table = lua.named(1, "the argument of table.clear").table()?;
    if table.is_frozen() || identify(table.into()).is_some() {
        return Err(Problem::new("table.clear cannot empty an entity or a readonly table"));
    }
    table.clear(lua);
    Ok(0)
}

fn new_global(lua: &mut Lua, _: &Host) -> Outcome {
    set_global(lua, lua.named(1, "the globals").table()?, lua.arg(2), lua.arg(3))?;
    Ok(0)
}

fn note_coroutine(lua: &mut Lua, host: &Host) -> Outcome {
    if matches!(host.context.phase(), Phase::Playing | Phase::Loading) {
        host.coroutines.note(lua, lua.arg(1), host.modules.here(lua));
    }
    lua.give(lua.arg(1))
}

/// The shell's one way to ask something of the program that it runs in.
pub(crate) fn request(lua: &mut Lua, host: &Host) -> Outcome {
    let request = lua.named(1, "the request").optional(Named::table)?;
    host.context.request(to_plain(lua, request.into())?);
    Ok(0)
}
