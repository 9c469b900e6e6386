//! What a game without a window tells the terminal: prints, diagnostics, the closing JSON and the exit status.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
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

/// Says where the file that was in the way has gone, if one was.
pub fn note_copy(path: &Path, copy: Option<PathBuf>) {
    if let Some(copy) = copy {
        eprintln!(
            "note: {} held something that the new file does not; it is kept as {}",
            path.display(),
            copy.display()
        );
    }
}

#[derive(Serialize)]
struct Timings {
    median_ms: f64,
    p99_ms: f64,
    max_ms: f64,
    /// Of the whole run: the tick, counted from its start, and its milliseconds.
    slowest: (usize, f64),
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

/// A bar for work of that many steps, or a count. It shows only on a terminal, and goes when it is dropped.
pub fn progress(steps: Option<u64>, what: &str) -> ProgressBar {
    let template = if steps.is_some() {
        "{bar:30} {human_pos} of {human_len} {msg}, {eta} left"
    } else {
        "{spinner} {human_pos} {msg}"
    };
    let bar = ProgressBar::with_draw_target(steps, ProgressDrawTarget::stderr_with_hz(8));
    let style = ProgressStyle::with_template(template).expect("the template is sound");
    bar.with_style(style).with_message(what.to_string()).with_finish(ProgressFinish::AndClear)
}

pub struct Transcript {
    errors: Vec<Problem>,
    bar: ProgressBar,
}

impl Transcript {
    /// For a run of that many ticks.
    pub fn new(ticks: Option<u64>, shows_progress: bool) -> Self {
        Self { errors: Vec::new(), bar: if shows_progress { progress(ticks, "ticks") } else { ProgressBar::hidden() } }
    }

    pub fn error(&mut self, problem: Problem) {
        self.bar.suspend(|| eprintln!("error: {problem}"));
        self.errors.push(problem);
    }

    pub fn relay(&mut self, game: &mut Game) {
        let mut printed = Vec::new();
        for report in game.take_reports() {
            match report {
                Report::Print(line) => printed.push(line),
                Report::Error(problem, _) => self.error(problem),
                other => {
                    if let Some(notice) = other.notice() {
                        self.bar.suspend(|| eprintln!("{notice}"));
                    }
                }
            }
        }
        if !printed.is_empty() {
            self.bar.suspend(|| say(printed.join("\n")));
        }
        self.bar.inc(1);
    }

    /// Writes the closing line. `times` are those of every tick.
    pub fn close(mut self, game: &mut Game, times: Option<&mut Vec<Duration>>) -> Status {
        self.relay(game);
        self.bar.finish_and_clear();
        let hash = game.hash().map(|hash| format!("{hash:016x}"));
        if let Err(problem) = &hash
            && game.fault().is_none()
        {
            self.error(problem.clone());
        }
        let hash = hash.ok();
        let timings = times.map(|times| {
            let slowest = (1..).zip(&*times).max_by_key(|(_, time)| **time);
            let slowest = slowest.map_or((0, 0.0), |(tick, time)| (tick, time.as_nanos() as f64 / 1e6));
            times.drain(..times.len() / 2);
            times.sort_unstable();
            let at = |share: f64| {
                times
                    .get(((times.len() as f64 * share).ceil() as usize).saturating_sub(1))
                    .map_or(0.0, |time| time.as_nanos() as f64 / 1e6)
            };
            Timings { median_ms: at(0.5), p99_ms: at(0.99), max_ms: at(1.0), slowest }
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
