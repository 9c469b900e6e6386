//! `make fuzz`. Each seed is one case. Workers are processes, so that a crash or a hang is a finding like any other.

#![forbid(unsafe_code)]

mod case;
mod damage;
mod declared;
mod games;
mod grammar;
mod packages;
mod supervisor;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Plays generated games and reads damaged files. Exits with 1 if it finds a fault.
#[derive(Parser)]
struct Arguments {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    from: u64,
    /// Stop after this many seeds
    #[arg(long, default_value_t = u64::MAX, hide_default_value = true)]
    cases: u64,
    /// Stop after this long
    #[arg(long, default_value_t = 60)]
    minutes: u64,
    /// How many cases run at once [default: one for each core]
    #[arg(long)]
    jobs: Option<usize>,
    /// Run the first seed alone, and write its packages into this folder
    #[arg(long, value_name = "FOLDER")]
    show: Option<PathBuf>,
    /// Run each seed on standard input
    #[arg(long, hide = true)]
    worker: bool,
}

fn main() -> std::io::Result<ExitCode> {
    let arguments = Arguments::parse();
    if arguments.worker {
        return supervisor::work().map(|()| ExitCode::SUCCESS);
    }
    let is_clean = if let Some(folder) = arguments.show {
        let outcome = case::run(arguments.from, Some(folder));
        println!("{}", outcome.as_ref().unwrap_or_else(|finding| finding));
        outcome.is_ok()
    } else {
        let jobs = arguments.jobs.unwrap_or(std::thread::available_parallelism()?.get());
        let seeds = arguments.from..arguments.from.saturating_add(arguments.cases);
        supervisor::run(seeds, std::time::Duration::from_secs(arguments.minutes.saturating_mul(60)), jobs)?
    };
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
