//! Stops work for a package that has run too long or has panicked, and lets the program go on.
//!
//! Both unwind to the nearest [`catch`], past any `pcall`. What the work was changing is then in an unknown state.

#![forbid(unsafe_code)]

mod deadline;
mod panics;

pub use deadline::{Deadline, abandon_if_late, check_deadline};
pub use panics::{Stop, catch, catch_without_unwinding, guarded, hush_this_thread};
