//! The commands.

mod arguments;
mod check;
mod export;
mod gradle;
mod interrupt;
mod mods;
mod new;
mod outcome;
mod phone;
#[cfg_attr(not(feature = "window"), path = "headless.rs")]
mod play;
mod replay;
mod run;
mod scores;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use reprise_runtime::{Cartridge, Home, Library};

use crate::arguments::{Arguments, Command};
use crate::outcome::{Outcome, Status, say};

fn obey(arguments: Arguments) -> Outcome {
    let cartridge = Cartridge::own()?;
    let library = Library::new(Home::find(cartridge.as_ref()), cartridge);
    let print = |text: &str| {
        say(text.trim_end());
        Ok(Status::Success)
    };
    match arguments.command {
        None => play::launcher(library, arguments.touch),
        Some(Command::Play(arguments)) => play::play(library, &arguments, false),
        Some(Command::Dev(arguments)) if arguments.android => phone::dev(&library, &arguments.play.packages),
        Some(Command::Dev(arguments)) => play::play(library, &arguments.play, true),
        Some(Command::Run(arguments)) => run::run(&library, &arguments),
        Some(Command::Replay(arguments)) => replay::replay(library, &arguments),
        Some(Command::Check(arguments)) => check::check(&library, &arguments),
        Some(Command::Test { packages, filter }) => test::test(&library, &packages, filter.as_deref()),
        Some(Command::New(what)) => new::new(&library, &what),
        Some(Command::Mods(action)) => mods::mods(&library, &action),
        Some(Command::Scores(action)) => scores::scores(&library, &action),
        Some(Command::Pack { package, output }) => mods::pack(&library, &package, output),
        Some(Command::Export(arguments)) => export::export(&library, &arguments),
        Some(Command::Licences) => print(&reprise_runtime::licences()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "reprise", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    reprise_script::lead_cores();
    let status = obey(arguments).unwrap_or_else(|problem| {
        eprintln!("error: {problem}");
        Status::WrongCall
    });
    ExitCode::from(status as u8)
}
