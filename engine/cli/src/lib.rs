//! The commands.

mod arguments;
mod check;
mod mods;
mod new;
mod outcome;
mod play;
mod replay;
mod run;
mod scores;
mod test;

use std::process::ExitCode;

use clap::Parser;
use reprise_runtime::{Home, Library};

use crate::arguments::{Arguments, Command};
use crate::outcome::Status;

/// Runs the command line.
pub fn main() -> ExitCode {
    reprise_script::lead_cores();
    let library = Library { home: Home::find() };
    let result = match Arguments::parse().command {
        None => play::launcher(library),
        Some(Command::Play(arguments)) => play::play(library, &arguments, false),
        Some(Command::Dev(arguments)) => play::play(library, &arguments, true),
        Some(Command::Run(arguments)) => run::run(&library, &arguments),
        Some(Command::Replay(arguments)) => replay::replay(library, &arguments),
        Some(Command::Check(arguments)) => check::check(&library, &arguments),
        Some(Command::Test { packages, filter }) => test::test(&library, &packages, filter.as_deref()),
        Some(Command::New(what)) => new::new(&library, &what),
        Some(Command::Mods(action)) => mods::mods(&library, &action),
        Some(Command::Scores(action)) => scores::scores(&library, &action),
        Some(Command::Pack { package, output }) => mods::pack(&library, &package, output),
    };
    let status = result.unwrap_or_else(|problem| {
        eprintln!("error: {problem}");
        Status::WrongCall
    });
    ExitCode::from(status as u8)
}
