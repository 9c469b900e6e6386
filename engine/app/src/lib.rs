//! What is in the window: games, the shell's menus, sound and the developer overlay.
//!
//! It has no loop, thread, clock or file system of its own. A host makes an [`App`] with a [`Host`], tells it of each
//! [`Event`], has it [`App::advance`], and draws it on a [`Display`].

#![forbid(unsafe_code)]

mod app;
mod audio;
mod devices;
mod display;
mod event;
mod host;
mod input;
mod launch;
mod lifecycle;
mod menu;
mod notices;
mod overlay;
mod requests;
mod session;
mod shell;
#[cfg(test)]
mod tests;
mod touch;

pub use app::App;
pub use display::{Display, Frame};
pub use event::{Event, TouchPhase};
pub use host::{Clock, Host, Orientation, Platform, Speaker, WindowStyle};
pub use launch::{Launch, Opening};
