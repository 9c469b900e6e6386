//! Luau with Reprise's patches, and a shim for what its C API cannot do. `patches/` has each change and its reason,
//! `native/` the C++ of our own, and `reprise-script` the shim's declarations.

mod imports;

pub use imports::link;
pub use mlua_sys as ffi;

/// The static library that holds Luau and the shim, for tests of what it asks of the C library.
pub const ARCHIVE: &str = env!("LUAU_ARCHIVE");
