//! Luau with Reprise's patches, behind a safe interface. `patches/` has each change and its reason, and `native/` a shim
//! for what the C API cannot do.
//!
//! Three rules keep safe code from misusing it:
//! - The collector runs only inside calls into Lua, and those take `&mut Lua`. A [`Value`] borrows the [`Lua`], so none
//!   is held across a collection. To keep one, push it, pin it or put it in [`Anchors`].
//! - A `Lua` exists only within [`Machine::enter`], and a thread is in one machine at a time. So no value can reach
//!   another machine. What outlasts an entry, such as a [`Pinned`], knows its machine and refuses any other.
//! - Bytecode comes only from the compiler, and a captured variable's [`Cell`] is no value.
//!
//! A Lua error is a C++ exception, which unwinds through Rust frames up to [`Machine::enter`].

mod anchors;
mod columns;
mod function;
mod imports;
mod machine;
mod script;
mod source;
mod stack;
mod table;
mod value;
mod watchdog;

pub use anchors::{Anchor, Anchors, Pinned, PinnedSlots};
pub use columns::{Columns, Row};
pub use function::{Cell, Code, Function, Slot};
pub use machine::{Embedder, LuaError, MAX_MEMORY, MEMORY_SPENT, Machine};
pub use script::Script;
pub use source::{ANY_NEXT, Chunk, EACH};
pub use stack::{Binding, Frame, Lua, Outcome};
pub use table::Table;
pub use value::{Buffer, Str, Typed, Value};
pub use watchdog::start_watchdog;

/// The static library that holds Luau and the shim, for tests of what it asks of the C library.
pub const ARCHIVE: &str = env!("LUAU_ARCHIVE");
