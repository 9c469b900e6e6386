//! Luau behind a safe interface. All of the crate's `unsafe` is in this folder.
//!
//! The collector runs only inside calls into Lua, and those take `&mut Lua`. A [`Value`] borrows the `Lua`,
//! so the compiler proves that none is held across a collection. To keep one, push it or put it in [`Anchors`].
//! A Lua error is a C++ exception, which unwinds through Rust frames up to [`Lua::protect`].

mod anchors;
mod function;
mod machine;
mod parse;
mod stack;
mod table;
mod value;
mod watchdog;

pub use anchors::{Anchor, Anchors, Pinned};
pub use function::{Cell, Code, Function};
pub use machine::{MAX_MEMORY, MEMORY_SPENT, Machine};
pub use parse::{What, compile, walk_syntax};
pub use stack::{Binding, Frame, Lua, Outcome, Trouble};
pub use table::{Column, Table};
pub use value::{Buffer, Seen, Str, Value};
pub use watchdog::start_watchdog;
