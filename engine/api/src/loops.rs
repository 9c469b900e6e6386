//! `pairs` and `next`, and the two functions that the compiler has every loop and every test of `next` call.

use reprise_luau::{ANY_NEXT, EACH, Lua, Outcome, Table, Typed, Value};
use reprise_packages::Problem;
use reprise_script::{Arguments, Host, Loops, VIEW};

use crate::namespace::Namespace;

pub(crate) fn install(globals: Namespace, internals: Namespace, host: &Host) {
    let lua = globals.lua;
    let (next, step) = (lua.binding(next), lua.binding(step));
    host.loops.set_functions(lua, [next, step]);
    globals.set("next", next).add("pairs", pairs).add(EACH, each).add(ANY_NEXT, any_next);
    internals.set("step", step);
}

#[inline]
fn metamethod<'l>(lua: &'l Lua, of: Value<'l>, name: &str) -> Value<'l> {
    of.table().and_then(Table::metatable).map(|metatable| metatable.field(lua, name)).into()
}

/// What a generic `for` loops over in place of its own three values.
fn each(lua: &mut Lua, host: &Host) -> Outcome {
    let mut first = 1;
    let iterate = metamethod(lua, lua.arg(1), "__iter");
    if !iterate.is_nil() {
        first = lua.height() + 1;
        lua.push_all([iterate, lua.arg(1)]);
        lua.call(1, Some(3));
    }
    let [function, state, control] = [0, 1, 2].map(|offset| lua.arg(first + offset));
    let table = match function.typed() {
        Typed::Table(table) if metamethod(lua, function, "__call").is_nil() => Some(table),
        Typed::Function(_) if function == host.loops.next_function(lua) && control.is_nil() => state.table(),
        _ => None,
    };
    if let Some(table) = table {
        return Ok(host.loops.begin(lua, table));
    }
    host.coroutines.note_loop(lua, function);
    lua.push_all([function, state, control]);
    Ok(3)
}

fn step(lua: &mut Lua, _: &Host) -> Outcome {
    let Some((key, value)) = Loops::step(lua, lua.named(1, "the loop's state").table()?) else { return Ok(0) };
    lua.push_all([key, value]);
    Ok(2)
}

fn next(lua: &mut Lua, host: &Host) -> Outcome {
    let (table, after) = (lua.named(1, "the first argument of next").table()?, lua.arg(2));
    if after.number().is_some_and(f64::is_nan) {
        return Err(Problem::new("invalid key to next"));
    }
    let Some((key, value)) = host.loops.next(lua, table, after) else { return lua.give(Value::NIL) };
    lua.push_all([key, value]);
    Ok(2)
}

/// `next(t)` for a caller that only asks whether there is a first key. It gets the caller's `next` before `t`.
fn any_next(lua: &mut Lua, host: &Host) -> Outcome {
    let is_plain = lua.arg(1) == host.loops.next_function(lua) && lua.height() == 2;
    if let Some(table) = lua.arg(2).table().filter(|table| is_plain && table.get(false).is_nil()) {
        return lua.give(if Loops::is_empty(table) { Value::NIL } else { true.into() });
    }
    lua.call(lua.height() - 1, Some(1));
    Ok(1)
}

fn pairs(lua: &mut Lua, host: &Host) -> Outcome {
    let table = lua.named(1, "the argument of pairs").table()?;
    // The engine's own views, such as `kinds`, hold nothing themselves.
    if let Some(view) = table.metatable().filter(|metatable| metatable.get(VIEW).is_true()) {
        lua.push_all([view.field(lua, "__iter"), table.into()]);
        lua.call(1, Some(3));
    } else {
        lua.push_all([host.loops.next_function(lua), table.into(), Value::NIL]);
    }
    Ok(3)
}
