//! The globals that scripts see, and the sandbox around them. Each module converts arguments and calls.

pub(crate) mod base;
pub(crate) mod camera;
pub(crate) mod draw;
pub(crate) mod effects;
mod entities;
pub(crate) mod events;
mod input;
mod kinds;
mod scenery;
mod shapes;
mod spawner;
mod store;
pub(crate) mod timers;
mod trajectory;
mod world;

use crate::arguments::Checked;
use crate::host::Host;
use crate::luau::{Binding, Lua, Table, Value};
use crate::modules::Realm;
use crate::program::STD;
use crate::syntax::Chunk;
use crate::{data, entity, loading, modules, order};

/// Marks the metatable of a table that stands for something of the engine's, so that `pairs` asks its `__iter`.
pub(crate) const VIEW: Value = Value::secret(3);

/// What Luau offers that could reach outside the game or tell one run from another.
const FORBIDDEN: [&str; 9] =
    ["os", "debug", "getfenv", "setfenv", "newproxy", "gcinfo", "collectgarbage", "loadstring", "_G"];

/// A table being filled with bindings.
#[derive(Clone, Copy)]
pub(crate) struct Library<'l> {
    lua: &'l Lua,
    pub table: Table<'l>,
}

impl<'l> Library<'l> {
    pub fn of(lua: &'l Lua, table: Table<'l>) -> Self {
        Self { lua, table }
    }

    pub fn set(self, name: &str, value: impl Into<Value<'l>>) -> Self {
        self.table.set(self.lua, self.lua.str(name), value);
        self
    }

    pub fn add(self, name: &str, binding: impl Binding) -> Self {
        self.set(name, self.lua.binding(binding))
    }

    /// The table of that name in this one, made if it is not there.
    pub fn library(self, name: &str) -> Self {
        let table = self.table.field(self.lua, name).table().unwrap_or_else(|| self.lua.table(0, 0));
        self.set(name, table);
        Self { table, ..self }
    }

    /// Gives the table a metatable that scripts cannot reach, and returns that.
    pub fn metatable(self) -> Self {
        let metatable = Self::of(self.lua, self.lua.table(0, 0)).set("__metatable", false);
        self.table.set_metatable(self.lua, Some(metatable.table));
        metatable
    }
}

thread_local!(pub(crate) static CHUNKS: crate::program::Cache<Chunk> = Default::default());

impl Host {
    /// Runs some of the engine's own Lua, which gets the internals and any arguments on the stack. Leaves its result.
    pub fn run_engine_lua(&self, lua: &mut Lua, (name, source): (&str, &str), arguments: usize) -> Checked<()> {
        let chunk = CHUNKS.with(|chunks| chunks.get_or_make(source.as_ptr().addr() as u64, || Chunk::new(source)))?;
        let first = lua.height() + 1 - arguments;
        lua.push(lua.globals());
        let main = self.load_chunk(lua, (STD, name), Realm::Engine, chunk);
        lua.push(main.get(lua));
        lua.push(self.known.internals.get(lua));
        (first..first + arguments).for_each(|place| lua.push(lua.arg(place)));
        lua.call(1 + arguments, Some(1));
        Ok(())
    }

    /// Turns Luau's globals into the API, and freezes it.
    pub fn install_api(&self, lua: &mut Lua) -> Checked<()> {
        let (globals, internals) = (Library::of(lua, lua.globals()), Library::of(lua, self.known.internals.table(lua)));
        let traceback = globals.library("debug").table.field(lua, "traceback");
        FORBIDDEN.into_iter().for_each(|name| _ = globals.set(name, Value::NIL));
        globals.library("debug").set("traceback", traceback);
        globals.set("vec", globals.library("vector").table.field(lua, "create")).set("next", self.known.next.get(lua));
        globals.add("pairs", order::pairs).add(order::EACH, order::each).add(order::ANY_NEXT, order::any_next);
        globals.add("rawget", entity::raw_get).add("rawset", entity::raw_set).add("require", modules::require);
        globals
            .add("game", loading::game)
            .add("patch", loading::patch)
            .add("replace", loading::replace)
            .add("setting", loading::setting);
        globals
            .add("data", data::data)
            .library("cell")
            .add("kind", data::cell_kind)
            .add("path", data::cell_path)
            .add("fail", data::cell_fail);
        internals
            .add("define", loading::define)
            .set("step", self.known.step.get(lua))
            .set("methods", self.known.methods.get(lua));
        internals.library("row").add("__index", data::row_index).add("__newindex", data::row_new_index);
        internals
            .set("entity", self.entities.metatable.get(lua))
            .library("entity")
            .set("__metatable", false)
            .add("__index", entity::index)
            .add("__newindex", entity::new_index)
            .add("__tostring", entity::to_string);
        base::install(globals, internals);
        entities::install(globals, internals.library("methods"));
        events::install(globals);
        shapes::install(globals);
        kinds::install(globals.library("kinds"));
        world::install(
            globals.set("world", self.known.world.get(lua)).library("world").set("view", self.settings.borrow().view),
        );
        timers::install(globals.library("world"), internals.library("methods"));
        spawner::install(globals.library("spawner"));
        trajectory::install(globals.library("trajectory"));
        input::install(globals.library("input"));
        store::install(globals.library("store"));
        camera::install(globals.library("camera"));
        draw::install(globals.library("draw"));
        effects::install(globals.library("sound"), globals.library("particles"));
        if self.options.is_shell {
            globals.library("host").add("request", base::request);
        }
        self.publish_time(lua);
        self.run_engine_lua(lua, ("[core]", include_str!("../../prelude/core.lua")), 0)?;
        lua.truncate(0);
        for holder in [lua.globals(), self.known.internals.table(lua)] {
            holder.hashed().filter_map(|(_, value)| value.table()).for_each(|table| _ = table.set_frozen(lua, true));
        }
        lua.globals().set_frozen(lua, true).trust_builtins(true);
        Ok(())
    }
}
