//! A table that is being filled with bindings.

use reprise_luau::{Binding, Lua, Table, Value};
use reprise_script::Host;

#[derive(Clone, Copy)]
pub(crate) struct Namespace<'l> {
    pub lua: &'l Lua,
    pub table: Table<'l>,
}

impl<'l> Namespace<'l> {
    pub fn of(lua: &'l Lua, table: Table<'l>) -> Self {
        Self { lua, table }
    }

    pub fn set(self, name: &str, value: impl Into<Value<'l>>) -> Self {
        self.table.set_field(self.lua, name, value);
        self
    }

    pub fn add(self, name: &str, binding: impl Binding<Host>) -> Self {
        self.set(name, self.lua.binding(binding))
    }

    /// The table of that name in this one, made if it is not there.
    pub fn child(self, name: &str) -> Self {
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
