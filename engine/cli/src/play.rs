//! What needs a graphics device: the launcher, `play`, `dev`, a replay on show and a screenshot.

use std::path::Path;

use reprise_app::{Launch, Opening};
use reprise_packages::Problem;
use reprise_runtime::{Library, Playback, Preferences};
use reprise_scene::DrawList;

use crate::arguments::{Play, plain};
use crate::interrupt::catch_interrupt;
use crate::outcome::{Outcome, Status};

fn open(library: Library, opening: Opening) -> Outcome {
    reprise_desktop::open(library, opening, catch_interrupt()?).map(Status::failing_if)
}

pub fn launcher(library: Library, is_touch: bool) -> Outcome {
    open(library, Opening::Launcher(is_touch))
}

pub fn play(library: Library, arguments: &Play, is_dev: bool) -> Outcome {
    let preferences = Preferences::read(&library.home).0;
    let enabled: Vec<String> = preferences.mods.iter().filter(|_| !is_dev).cloned().collect();
    let (program, _) = arguments.packages.program(&library, &enabled, preferences.choices())?;
    if let Some(bot) = &arguments.bot {
        program.find_bot(bot)?;
    }
    let launch = Launch {
        program,
        is_dev,
        seed: arguments.seed,
        start: arguments.start.as_deref().map(plain),
        bot: arguments.bot.clone(),
        is_touch: arguments.touch,
        frames: arguments.frames,
    };
    open(library, Opening::Game(launch))
}

pub fn show(library: Library, playback: Playback) -> Outcome {
    open(library, Opening::Replay(Box::new(playback)))
}

pub fn screenshot(list: &DrawList, path: &Path) -> Result<(), Problem> {
    reprise_render::screenshot(list, path).map_err(Problem::new)
}
