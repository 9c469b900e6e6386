//! Saves: a snapshot with the blueprint that it is relative to, so that it outlasts updates of the game and its mods.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use reprise_packages::Problem;
use reprise_script::{Program, Snapshot, Store};
use serde::{Deserialize, Serialize};

use crate::container::{self, Stored};
use crate::{Game, Replay, Setup, Start};

/// A game at one tick.
#[derive(Serialize, Deserialize)]
pub struct Save {
    /// All of its state.
    pub snapshot: Snapshot,
    /// The run up to here, if it has been unbroken since tick 0. A run that goes on from it can then still be ranked.
    run: Option<Replay>,
}

impl Stored for Save {
    const SORT: u8 = b's';
    const VERSION: u32 = 1;
}

impl Save {
    /// Saves a game.
    pub fn of(game: &mut Game) -> Result<Self, Problem> {
        let run = game.replay_until(game.now()).filter(|replay| matches!(replay.start(), Start::Fresh { .. }));
        Ok(Self { snapshot: game.snapshot()?, run })
    }

    /// Reads a save of the game with that id.
    pub fn read(path: &Path, game: &str) -> Result<Self, Problem> {
        let save: Self = container::read(path)?;
        let own = save.packages().next().unwrap_or_default().to_string();
        if own == game {
            Ok(save)
        } else {
            Err(container::about(path, format!("the file is a save of {own}, not of {game}")))
        }
    }

    /// The ids of its game and then its mods.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.snapshot.blueprint.versions.iter().skip(1).map(|version| version.id.as_str())
    }

    /// Writes it. A file in the way that cannot be read, or that holds a package which this one lacks,
    /// may be the only copy of something; it is set aside, and its new name is returned.
    pub fn write(&self, path: &Path) -> Result<Option<PathBuf>, Problem> {
        let is_covered = |old: Self| old.packages().all(|id| self.packages().any(|own| own == id));
        let is_precious =
            path.metadata().is_ok_and(|about| about.len() > 0) && !container::read(path).is_ok_and(is_covered);
        let aside = is_precious.then(|| container::set_aside(path)).transpose()?;
        container::write(path, self).map(|()| aside)
    }

    /// Goes on from it, under the same code or other. With a `store`, that replaces the one that the save holds.
    pub fn resume(self, program: Rc<Program>, setup: Setup, store: Option<Store>) -> Game {
        let mut game = Game::new(program, Start::From(self.snapshot.clone()), setup);
        if let Some(store) = store.filter(|store| game.vm().is_some_and(|vm| *vm.store() != *store)) {
            let replace = |vm: &mut reprise_script::Vm| {
                *vm.store() = store;
                Ok(())
            };
            game.intervene(replace).unwrap_or_else(|problem| game.halt(problem));
        }
        let is_same = |now: Snapshot| {
            now.hash() == self.snapshot.hash() && now.blueprint.versions == self.snapshot.blueprint.versions
        };
        if let Some(run) =
            self.run.filter(|run| run.inputs.end() == self.snapshot.tick && game.snapshot().is_ok_and(is_same))
        {
            (game.recording, game.history.inputs) = (run.recording, run.inputs);
        }
        game
    }
}
