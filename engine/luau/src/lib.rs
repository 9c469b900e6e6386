//! Luau as Reprise builds it, with a shim for what its C API cannot do. There is only C++ here: `build.rs` has the
//! flags, and `reprise-script` the declarations.
