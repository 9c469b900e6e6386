//! Saves: a snapshot with the blueprint that it is relative to, so that it outlasts updates of the game and its mods.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use reprise_packages::{Problem, Storage};
use reprise_vm::{Program, Snapshot, Store};
use serde::{Deserialize, Serialize};

use crate::container::{self, Stored};
use crate::migrations::Save1;
use crate::{Game, Home, Replay, Setup, Start, copies};

/// A game at one tick.
#[derive(Serialize, Deserialize)]
pub struct Save {
    /// All of its state.
    pub snapshot: Snapshot,
    /// The run up to here, if it has been unbroken since tick 0. A run that goes on from it can then still be ranked.
    pub(crate) run: Option<Replay>,
    /// The hashes of the saves that this run has gone on from.
    #[serde(skip)]
    pub(crate) ancestors: Vec<u64>,
}

impl Stored for Save {
    const SORT: u8 = b's';
    const VERSION: u32 = 2;

    fn migrate(version: u32, packed: &[u8]) -> Option<Self> {
        container::unpack::<Save1>(packed).filter(|_| version == 1).map(Self::from)
    }
}

impl Save {
    /// Saves a game.
    pub fn of(game: &mut Game) -> Result<Self, Problem> {
        let run = game.replay_until(game.now()).filter(|replay| matches!(replay.start(), Start::Fresh { .. }));
        let snapshot = game.snapshot()?;
        game.saves.push(snapshot.hash());
        Ok(Self { snapshot, run, ancestors: game.saves.clone() })
    }

    /// Reads a save of the game with that id.
    pub fn read(storage: &dyn Storage, path: &Path, game: &str) -> Result<Self, Problem> {
        let save: Self = container::read(storage, path)?;
        let own = save.packages().next().unwrap_or_default().to_string();
        if own == game {
            Ok(save)
        } else {
            Err(copies::about(path, format!("the file is a save of {own}, not of {game}")))
        }
    }

    /// The ids of its game and then its mods.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.snapshot.blueprint.versions.iter().skip(1).map(|version| version.id.as_str())
    }

    /// Whether it is of the same run as another, and no earlier.
    fn descends_from(&self, earlier: &Self) -> bool {
        let runs = self.run.as_ref().zip(earlier.run.as_ref());
        self.ancestors.contains(&earlier.snapshot.hash()) || runs.is_some_and(|(own, other)| own.continues(other))
    }

    /// Whether nothing is lost with another. Under other code, mods or settings, a merge or "migrate" may have dropped
    /// something that only the earlier one holds.
    fn covers(&self, earlier: &Self) -> bool {
        self.descends_from(earlier) && self.snapshot.blueprint.hash() == earlier.snapshot.blueprint.hash()
    }

    /// Writes it. A file in the way that may be the only copy of something is set aside, and its new name is returned.
    pub fn write(&self, storage: &dyn Storage, path: &Path) -> Result<Option<PathBuf>, Problem> {
        let copy =
            copies::spare(storage, path, || container::read(storage, path).is_ok_and(|earlier| self.covers(&earlier)))?;
        container::write(storage, path, self)?;
        Ok(copy)
    }

    /// Goes on from it, under the same code or other. `stores` are the player's, which take the place of those it holds.
    pub fn resume(self, program: Rc<Program>, setup: Setup, stores: Option<Store>) -> Game {
        let mut snapshot = self.snapshot.clone();
        if let Some(stores) = &stores {
            // One that cannot be read is reported when it is restored.
            snapshot.edit_store(|saved| update_store(saved, stores, &program)).ok();
        }
        let mut game = Game::with_stores(program, Start::From(snapshot), setup, stores.unwrap_or_default());
        game.saves.push(self.snapshot.hash());
        let is_same = |now: Snapshot| {
            now.hash() == self.snapshot.hash() && now.blueprint.versions == self.snapshot.blueprint.versions
        };
        if let Some(mut run) =
            self.run.filter(|run| run.inputs.end() == self.snapshot.tick && game.snapshot().is_ok_and(is_same))
        {
            run.recording.settings = std::mem::take(&mut game.recording.settings);
            (game.recording, game.history.inputs) = (run.recording, run.inputs);
        }
        game
    }
}

/// Puts the stores of a program's packages in place of those that were saved, unless they hold the same. The run is
/// then still the one that was saved, and can be ranked. Returns whether they differ.
fn update_store(saved: &mut Store, stores: &Store, program: &Program) -> bool {
    let wanted = |store: &Store| {
        let own = store.iter().filter(|(id, own)| !own.is_empty() && program.has(id));
        own.map(|(id, own)| (id.clone(), own.clone())).collect::<Store>()
    };
    let differs = container::pack(&wanted(saved)) != container::pack(&wanted(stores));
    if differs {
        *saved = wanted(stores);
    }
    differs
}

impl Home {
    /// Writes the save that Continue loads. Returns the copy of the one before, if that may hold something more.
    pub fn keep_save(&self, game: &mut Game) -> Result<Option<PathBuf>, Problem> {
        let mut save = Save::of(game)?;
        save.run = save.run.map(Replay::anonymised);
        let _lock = self.lock()?;
        save.write(self.storage(), &self.save(game.program().game().id()))
    }

    /// Takes away the save of a run that has ended. That of another run stays.
    pub fn end_save(&self, game: &mut Game) -> Result<(), Problem> {
        let path = self.save(game.program().game().id());
        let storage = self.storage();
        if !storage.exists(&path) {
            return Ok(());
        }
        let (end, _lock) = (Save::of(game)?, self.lock()?);
        let Some(saved) = container::read(storage, &path).ok().filter(|saved| end.descends_from(saved)) else {
            return Ok(());
        };
        copies::spare(storage, &path, || end.covers(&saved))?;
        storage.remove(&path).map_err(|error| copies::about(&path, format!("cannot remove it: {error}")))
    }
}
