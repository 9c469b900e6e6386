//! Whole games, made of strings and played in memory.

mod blame;
mod boundary;
mod edits;
mod files;
mod graphs;
mod keeping;
mod mods;
mod mutations;
mod owners;
mod rewind;
mod rules;
mod sandbox;
mod state;

use std::rc::Rc;
use std::sync::Arc;

use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;
use reprise_packages::{File, Origin, Package, Problem};
use reprise_system::{Disk, Threads};
use reprise_vm::{Input, Plain, Program};

use crate::{Game, OnError, Report, Setup, Start, Twin, bundled_script};

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() }
}

/// A package from one text, in which a line `--- path` begins each file after `main.lua`. The game's id is `g`.
fn package(id: &str, text: &str) -> Arc<Package> {
    let manifest =
        format!("id = '{id}'\ntitle = 'T'\nversion = '1.0.0'\n{}", if id == "g" { "" } else { "game = 'g'" });
    let text = format!("--- package.toml\n{manifest}\n--- main.lua\n{text}");
    let files = text.split("--- ").filter_map(|part| part.split_once('\n'));
    let files = files.map(|(path, body)| (path.trim().to_string(), File::new(body.as_bytes().to_vec())));
    Arc::new(Package::new(id, Origin::Bundled, files.collect()).unwrap())
}

fn program(game: &str, mods: &[(&str, &str)]) -> Rc<Program> {
    let mods: Vec<_> = mods.iter().map(|(id, text)| package(id, text)).collect();
    reprise_jobs::install(&Threads);
    Rc::new(Program::new(bundled_script("std").unwrap(), package("g", game), &mods, Default::default()).unwrap())
}

fn fresh() -> Start {
    Start::Fresh { seed: 1, value: Plain::Nil, store: Default::default() }
}

/// A game, and all that it has reported.
struct Played {
    game: Game,
    prints: Vec<String>,
    warnings: Vec<String>,
    errors: Vec<Problem>,
}

impl Played {
    fn of(game: Game) -> Self {
        let mut played = Self { game, prints: Vec::new(), warnings: Vec::new(), errors: Vec::new() };
        played.run(0);
        played
    }

    fn new(game: &str) -> Self {
        Self::of(Game::new(program(game, &[]), fresh(), Setup { on_error: OnError::Wait, ..Setup::default() }))
    }

    fn modded(game: &str, mods: &[(&str, &str)]) -> Self {
        Self::of(Game::new(program(game, mods), fresh(), Setup::default()))
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.game.step(Input::default());
        }
        for report in self.game.take_reports() {
            match report {
                Report::Print(line) => self.prints.push(line.replace('\t', " ")),
                Report::Warning(problem) => self.warnings.push(format!("{}: {}", problem.place(), problem.message)),
                Report::Error(problem, _) => self.errors.push(problem),
                _ => {}
            }
        }
        self
    }

    /// Runs with a twin that is rebuilt after every tick.
    fn verify(&mut self, ticks: u32) -> &mut Self {
        let mut twin = Twin::default();
        for tick in 0..=ticks {
            self.run(tick.min(1));
            assert_eq!(self.errors, []);
            twin.follow(&mut self.game, true).unwrap();
        }
        self
    }

    fn edit(&mut self, game: &str) -> &mut Self {
        self.game.reload(program(game, &[]));
        self.run(0)
    }

    fn value(&mut self, expression: &str) -> String {
        self.game.intervene(|vm| vm.evaluate(expression)).unwrap_or_else(|problem| panic!("{problem}"))
    }

    fn hash(&mut self) -> u64 {
        self.game.snapshot().unwrap().hash()
    }

    /// The one error, as `place: message`.
    fn error(&self) -> String {
        assert_eq!(self.errors.len(), 1, "{:?}", self.errors);
        format!("{}: {}", self.errors[0].place(), self.errors[0].message)
    }
}

/// What a game prints in that many ticks, with `|` between lines. It must pass `--verify-state` too.
#[track_caller]
fn printed(game: &str, ticks: u32) -> String {
    Played::new(game).verify(ticks).prints.join("|")
}
