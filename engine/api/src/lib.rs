//! The globals that scripts see, and the sandbox around them. Each file holds the bindings of one Lua module, and its
//! `install` lists them. A binding checks its arguments, calls a part of [`Host`], and pushes the results.

#![forbid(unsafe_code)]

mod base;
mod camera;
mod data;
mod draw;
mod effects;
mod entities;
mod events;
mod game;
mod input;
mod kinds;
mod loops;
mod namespace;
mod scenery;
mod shapes;
mod spawner;
mod store;
mod timers;
mod trajectory;
mod world;

use namespace::Namespace;
use reprise_luau::{Lua, Value};
use reprise_script::{Checked, Host};

/// What Luau offers that could reach outside the game or tell one run from another.
const FORBIDDEN: [&str; 9] =
    ["os", "debug", "getfenv", "setfenv", "newproxy", "gcinfo", "collectgarbage", "loadstring", "_G"];

/// Turns Luau's globals into the API, and freezes it.
pub fn install(lua: &mut Lua, host: &Host) -> Checked<()> {
    bind(lua, host);
    host.publish_time(lua);
    host.modules.run_engine_lua(lua, "[core]", include_str!("../prelude/core.lua"), 0)?;
    lua.truncate(0);
    for holder in [lua.globals(), host.context.internals(lua)] {
        for table in holder.hashed().filter_map(|(_, value)| value.table()) {
            table.set_frozen(lua, true);
        }
    }
    lua.globals().frozen(lua).trust_builtins(true);
    Ok(())
}

fn bind(lua: &Lua, host: &Host) {
    let (globals, internals) = (Namespace::of(lua, lua.globals()), Namespace::of(lua, host.context.internals(lua)));
    let traceback = globals.child("debug").table.field(lua, "traceback");
    for name in FORBIDDEN {
        globals.set(name, Value::NIL);
    }
    globals.child("debug").set("traceback", traceback);
    globals.set("world", host.config.world_table(lua));
    internals.set("methods", host.entities.methods(lua)).set("entity", host.entities.metatable(lua));

    base::install(globals, internals);
    loops::install(globals, internals, host);
    game::install(globals);
    data::install(globals, internals);
    kinds::install(globals, internals);
    entities::install(globals, internals);
    events::install(globals);
    shapes::install(globals);
    world::install(globals.child("world"));
    timers::install(globals.child("world"), internals.child("methods"));
    spawner::install(globals.child("spawner"));
    trajectory::install(globals.child("trajectory"));
    input::install(globals.child("input"));
    store::install(globals.child("store"));
    camera::install(globals.child("camera"));
    draw::install(globals.child("draw"));
    scenery::install(globals.child("draw"));
    effects::install(globals.child("sound"), globals.child("particles"));
    if host.context.options.is_shell {
        globals.child("host").add("request", base::request);
    }
}
