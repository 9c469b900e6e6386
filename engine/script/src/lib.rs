//! The Luau VM: sandbox, bindings, capture and restore of Lua state.
