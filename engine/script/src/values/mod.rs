//! What can be said of a Lua value with no game around it: checks, words, order, and copies as plain data.

mod arguments;
mod describe;
mod identity;
mod order;
mod plain;

pub(crate) use arguments::is_sane;
pub use arguments::{Arguments, Checked, Named, OptionTable};
pub use describe::show;
pub(crate) use describe::thrown;
pub use identity::{Identity, identify, is_core_field};
pub(crate) use identity::{NO_KIND, OVERRIDES, is_mirrored};
pub use order::sorted_entries;
pub(crate) use order::{SMALL, compare, is_visible, sort_entries, visible};
pub(crate) use plain::build;
pub use plain::{from_plain, to_plain, to_plain_within};
