//! Stands in for `play.rs` in a build without the feature `window`.

use std::path::Path;

use reprise_packages::Problem;
use reprise_runtime::{Library, Playback};
use reprise_scene::DrawList;

use crate::arguments::Play;
use crate::outcome::Outcome;

fn refuse<T>() -> Result<T, Problem> {
    Err(Problem::new("this program was built without the feature `window`"))
}

pub fn launcher(_: Library, _: bool) -> Outcome {
    refuse()
}

pub fn play(_: Library, _: &Play, _: bool) -> Outcome {
    refuse()
}

pub fn show(_: Library, _: Playback) -> Outcome {
    refuse()
}

pub fn screenshot(_: &DrawList, _: &Path) -> Result<(), Problem> {
    refuse()
}
