//! What a host on an operating system gives the engine: [`Disk`] is its storage, and [`Threads`] are its workers.

#![forbid(unsafe_code)]

mod disk;
mod folder;
mod threads;
mod watch;

pub use disk::{Disk, data_folder};
pub use threads::Threads;
