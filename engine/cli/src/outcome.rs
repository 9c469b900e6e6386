//! What a game without a window tells the terminal: prints, diagnostics, the closing JSON and the exit status.

use std::io::Write;
use std::time::Duration;

use reprise_packages::Problem;
use reprise_runtime::{Game, Report};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    Failure,
    WrongCall,
}

pub type Outcome = Result<Status, Problem>;

impl Status {
    pub fn failing_if(failed: bool) -> Self {
        if failed { Self::Failure } else { Self::Success }
    }
}

/// Writes a line to standard output. If the reader has gone, as `head` does, so does the program.
pub fn say(line: impl std::fmt::Display) {
    if writeln!(std::io::stdout(), "{line}").is_err() {
        std::process::exit(Status::WrongCall as i32);
    }
}

#[derive(Serialize)]
struct Timings {
    median_ms: f64,
    p99_ms: f64,
    max_ms: f64,
}

#[derive(Serialize)]
struct Summary<'a> {
    tick: u32,
    hash: Option<String>,
    entities: usize,
    outcome: Option<String>,
    score: Option<serde_json::Number>,
    errors: &'a [Problem],
    #[serde(flatten)]
    timings: Option<Timings>,
}

#[derive(Default)]
pub struct Transcript {
    pub errors: Vec<Problem>,
}

impl Transcript {
    pub fn error(&mut self, problem: Problem) {
        eprintln!("error: {problem}");
        self.errors.push(problem);
    }

    pub fn relay(&mut self, game: &mut Game) {
        let mut printed = Vec::new();
        for report in game.take_reports() {
            match report {
                Report::Print(line) => printed.push(line),
                Report::Error(problem, _) => self.error(problem),
                other => other.notice().into_iter().for_each(|notice| eprintln!("{notice}")),
            }
        }
        if !printed.is_empty() {
            say(printed.join("\n"));
        }
    }

    /// Writes the closing line. `times` are those of the ticks to report on.
    pub fn close(mut self, game: &mut Game, times: Option<&mut [Duration]>) -> Status {
        self.relay(game);
        let hash = game.hash().map(|hash| format!("{hash:016x}"));
        let hash = hash.map_err(|problem| game.fault().is_none().then(|| self.error(problem))).ok();
        let timings = times.map(|times| {
            times.sort_unstable();
            let at = |share: f64| {
                times
                    .get(((times.len() as f64 * share).ceil() as usize).saturating_sub(1))
                    .map_or(0.0, |time| time.as_nanos() as f64 / 1e6)
            };
            Timings { median_ms: at(0.5), p99_ms: at(0.99), max_ms: at(1.0) }
        });
        let (entities, finish) = game.vm().map_or((0, None), |vm| (vm.population(), vm.finish()));
        let (outcome, score) = finish.map_or((None, None), |finish| (finish.outcome, finish.score));
        let score = score.and_then(|score| {
            if score == (score as i64) as f64 {
                Some((score as i64).into())
            } else {
                serde_json::Number::from_f64(score)
            }
        });
        let summary = Summary { tick: game.now(), hash, entities, outcome, score, errors: &self.errors, timings };
        say(serde_json::to_string(&summary).expect("a summary is plain data"));
        Status::failing_if(!self.errors.is_empty())
    }
}
