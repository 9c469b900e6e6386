//! The commands.

#![forbid(unsafe_code)]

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
use reprise_packages::Problem;
use reprise_runtime::{Cartridge, Home, Library};
use reprise_system::{Disk, Threads, data_folder};

use crate::arguments::{Arguments, Command};
use crate::outcome::{Outcome, Status, say};

/// The game that this program was exported with, if it was. One that may be run but not read has none.
fn own_cartridge() -> Result<Option<Cartridge>, Problem> {
    let Ok(path) = std::env::current_exe() else { return Ok(None) };
    let Ok(program) = std::fs::File::open(&path) else { return Ok(None) };
    Cartridge::in_program(program)
        .map_err(|problem| Problem::new(&problem.message).in_file("", &path.display().to_string()))
}

fn open_library() -> Result<Library, Problem> {
    let cartridge = own_cartridge()?;
    let game = cartridge.as_ref().and_then(|it| it.packages.first()).map(|game| game.id());
    let mut library = Library::new(Home::new(Disk, data_folder(game)), cartridge);
    library.scripts = std::env::var_os("REPRISE_SCRIPTS").map(Into::into);
    Ok(library)
}

fn obey(arguments: Arguments) -> Outcome {
    let library = open_library()?;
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
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("off"));
    Threads::install();
    let status = obey(arguments).unwrap_or_else(|problem| {
        eprintln!("error: {problem}");
        Status::WrongCall
    });
    ExitCode::from(status as u8)
}
