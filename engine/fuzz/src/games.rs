//! Generated games. Each must end within its limits, load its own save, and play alike twice, as machine code and
//! when it is restored after every tick.

use std::rc::Rc;

use glam::Vec2;
use reprise_runtime::{Game, Report, Save, Setup, Start};
use reprise_system::Disk;
use reprise_vm::{Crash, Input, Native, Options, Plain, Program, Snapshot, Vm};

use crate::case::{Case, Finding, failed, no_panic_in, within};

const TICKS: u32 = 6;
/// Each snapshot of a greedy game may take gigabytes.
const GREEDY_TICKS: u32 = 2;

/// How a game is played.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Interpreted,
    Compiled,
    Restored,
}

/// The state and what was printed after each tick, and what stopped the game if anything did.
pub struct Run {
    pub ticks: Vec<(Snapshot, Vec<String>)>,
    pub failure: Option<Crash>,
}

enum Stop {
    Failed(Crash),
    Found(Finding),
}

fn input(tick: u32) -> Input {
    let mut input = Input::default();
    if tick % 3 == 1 {
        input.hold("move", Vec2::X);
        input.hold("fire", Vec2::ZERO);
    }
    input
}

fn attempt<T>(seconds: u64, what: &str, work: impl FnOnce() -> Result<T, Crash>) -> Result<T, Stop> {
    within(seconds, what, work).map_err(Stop::Found)?.map_err(Stop::Failed)
}

fn play_into(ticks: &mut Vec<(Snapshot, Vec<String>)>, program: &Rc<Program>, way: Way, last: u32) -> Result<(), Stop> {
    let native = if way == Way::Compiled { Native::On } else { Native::Off };
    let load = || Vm::load(program, &Default::default(), Options { native, ..Options::default() });
    let mut vm = attempt(3, "loading", load)?;
    attempt(3, "the start", || vm.begin(1, Plain::Nil, Default::default()))?;
    for tick in 1..=last {
        let snapshot = vm.snapshot().map_err(Stop::Failed)?;
        ticks.push((snapshot.clone(), vm.take_output().prints));
        if way == Way::Restored {
            vm = load().map_err(Stop::Failed)?;
            let again = vm.restore(&snapshot).and_then(|()| vm.snapshot()).map_err(Stop::Failed)?;
            if again.hash() != snapshot.hash() {
                return Err(Stop::Found(format!("a restore changed {}", again.difference(&snapshot))));
            }
            vm.take_output();
        }
        attempt(1, "a tick", || vm.tick(&input(tick)))?;
    }
    Ok(())
}

fn play(program: &Rc<Program>, way: Way, last: u32) -> Result<Run, Finding> {
    let mut ticks = Vec::new();
    match play_into(&mut ticks, program, way, last) {
        Ok(()) => Ok(Run { ticks, failure: None }),
        Err(Stop::Failed(failure)) => {
            no_panic_in(&failure.problem.message).map(|()| Run { ticks, failure: Some(failure) })
        }
        Err(Stop::Found(finding)) => Err(finding),
    }
}

/// What differs, and the bytes around it, which show a difference between two texts.
fn difference(own: &Snapshot, other: &Snapshot) -> String {
    let first = own.bytes.iter().zip(&other.bytes).take_while(|(a, b)| a == b).count();
    let [own_bytes, other_bytes] = [own, other]
        .map(|it| it.bytes[first.saturating_sub(80)..it.bytes.len().min(first + 80)].escape_ascii().to_string());
    format!("{}\n{own_bytes}\n{other_bytes}", other.difference(own))
}

impl Run {
    /// Plays it in the interpreter, unbroken.
    pub fn of(program: &Rc<Program>) -> Result<Self, Finding> {
        play(program, Way::Interpreted, TICKS)
    }

    fn has_met_a_limit(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.is_cap)
    }

    fn ending(&self) -> &'static str {
        match &self.failure {
            None => "played to the end",
            Some(failure) if failure.is_cap => "met a limit",
            Some(_) if self.ticks.is_empty() => "failed to start",
            Some(_) => "failed in a tick",
        }
    }

    fn compare(&self, other: &Self, way: Way) -> Result<(), Finding> {
        for ((own, own_prints), (other, other_prints)) in self.ticks.iter().zip(&other.ticks) {
            if own.hash() != other.hash() {
                return Err(format!("{way:?}, tick {} differs: {}", own.tick, difference(own, other)));
            } else if own_prints != other_prints {
                return Err(format!("{way:?}, tick {} prints {other_prints:?} for {own_prints:?}", own.tick));
            }
        }
        let end = |run: &Self| (run.ticks.len(), run.failure.as_ref().map(|failure| failure.problem.message.clone()));
        if end(self) == end(other) || self.has_met_a_limit() || other.has_met_a_limit() {
            return Ok(());
        }
        Err(format!("{way:?}, it ends with {:?} for {:?}", end(other), end(self)))
    }
}

/// Plays and draws as a window does, with its recovery from errors.
pub fn play_on(game: &mut Game, ticks: u32) -> Result<(), Finding> {
    for _ in 0..ticks {
        game.step(input(game.now() + 1));
        game.draw();
    }
    game.take_reports().iter().filter_map(Report::notice).try_for_each(|notice| no_panic_in(&notice))
}

/// Goes on from a snapshot by way of a file.
fn save_and_resume(program: &Rc<Program>, snapshot: &Snapshot) -> Result<Game, Finding> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let path = folder.path().join("g.save");
    let mut game = Game::new(program.clone(), Start::From(snapshot.clone()), Setup::default());
    Save::of(&mut game).and_then(|save| save.write(&Disk, &path)).map_err(failed("saving"))?;
    let mut resumed =
        Save::read(&Disk, &path, "g").map_err(failed("loading"))?.resume(program.clone(), Setup::default(), None);
    let again = resumed.snapshot().map_err(failed("going on from its save"))?;
    if again.hash() != snapshot.hash() {
        return Err(format!("a save changed {}", again.difference(snapshot)));
    }
    Ok(resumed)
}

/// The same game with some lines left out, moved or taken from another.
fn edit(case: &mut Case, main: &str) -> String {
    let other = case.generate("game");
    if case.random.u32(..4) == 0 {
        return other;
    }
    let is_statement = |line: &&str| line.starts_with("try(") && line.ends_with(')');
    let statements: Vec<&str> = main.lines().chain(other.lines()).filter(is_statement).collect();
    let lines = main.lines().map(|line| match case.random.u32(..8) {
        0 if is_statement(&line) => "",
        1 if is_statement(&line) => statements[case.random.usize(..statements.len())],
        _ => line,
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A game that calls anything with anything.
pub fn ordinary(case: &mut Case) -> Result<&'static str, Finding> {
    let main = case.generate("game");
    let program = case.program("game", &main);
    let run = Run::of(&program)?;
    if run.has_met_a_limit() {
        return Ok(run.ending());
    }
    for way in [Way::Interpreted, Way::Compiled, Way::Restored] {
        run.compare(&play(&program, way, TICKS)?, way)?;
    }
    if let Some((snapshot, _)) = case.random.choice(&run.ticks) {
        let mut game = save_and_resume(&program, snapshot)?;
        play_on(&mut game, 2)?;
        let edited = edit(case, &main);
        game.reload(case.program("edited", &edited));
        play_on(&mut game, 2)?;
    }
    Ok(run.ending())
}

/// A game that asks for too much.
pub fn greedy(case: &mut Case) -> Result<&'static str, Finding> {
    let main = case.generate("greedy_game");
    let way = if case.random.bool() { Way::Compiled } else { Way::Interpreted };
    play(&case.program("game", &main), way, GREEDY_TICKS).map(|run| run.ending())
}
