//! How far a run has got: which packages have started, what music plays, and how it has ended.

use std::cell::RefCell;
use std::rc::Rc;

use reprise_luau::Lua;
use reprise_program::{PackageId, Plain};
use reprise_snapshot::Merge;
use serde::{Deserialize, Serialize};

use crate::context::Context;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    /// What the game calls it.
    pub outcome: Option<String>,
    /// The score.
    pub score: Option<f64>,
}

/// What should be looping.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MusicChoice {
    /// As `package:path`; `None` is silence.
    pub file: Option<String>,
    /// 1 is as recorded.
    pub volume: f32,
    /// The seconds over which it replaces what played before.
    pub fade: f32,
}

/// It is part of the save format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct SavedProgress {
    music: MusicChoice,
    finish: Option<Finish>,
    /// The packages that have had their "start".
    started: Vec<String>,
    start_value: Plain,
}

/// The progress of one VM's run.
pub struct Progress {
    context: Rc<Context>,
    state: RefCell<SavedProgress>,
}

impl Progress {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        Self { context, state: RefCell::default() }
    }

    /// Begins a new run, whose "start" handlers get that value.
    pub(crate) fn begin(&self, start_value: Plain) {
        self.state.replace(SavedProgress { start_value, ..SavedProgress::default() });
    }

    /// Counts every package as started. Returns those that were not, and the value for their handlers.
    pub(crate) fn start_packages(&self) -> (Vec<PackageId>, Plain) {
        let (program, state) = (&self.context.program, &mut *self.state.borrow_mut());
        let new = program.ids().filter(|id| state.started.iter().all(|it| it != program.id(*id))).collect();
        state.started = program.packages().iter().map(|package| package.id().into()).collect();
        (new, state.start_value.clone())
    }

    /// What should be looping.
    pub fn music(&self) -> MusicChoice {
        self.state.borrow().music.clone()
    }

    /// Changes what should be looping.
    pub fn set_music(&self, music: MusicChoice) {
        self.state.borrow_mut().music = music;
    }

    /// How the run ended, if it has.
    pub fn finish(&self) -> Option<Finish> {
        self.state.borrow().finish.clone()
    }

    /// Ends the run, unless it has ended.
    pub fn end(&self, lua: &Lua, finish: Finish, is_resumable: bool) {
        let state = &mut *self.state.borrow_mut();
        if state.finish.is_none() {
            state.finish = Some(finish);
            // As a root it is saved, and needs no field in the format.
            self.context.roots(lua).set_field(lua, "resumable", is_resumable.then_some(true));
        }
    }

    /// Whether the run, though it has ended, is still to be saved.
    pub fn is_resumable(&self, lua: &Lua) -> bool {
        self.context.roots(lua).field(lua, "resumable").is_true()
    }

    pub(crate) fn capture(&self) -> SavedProgress {
        self.state.borrow().clone()
    }

    pub(crate) fn restore(&self, saved: SavedProgress) {
        self.state.replace(saved);
    }
}

impl SavedProgress {
    /// A mod that is switched off starts afresh if it is switched on again.
    pub fn merge(mut self, merge: &Merge) -> Self {
        let [_, new] = merge.blueprints();
        self.started.retain(|id| new.versions.iter().any(|version| version.id == *id));
        self
    }
}
