//! What a snapshot encodes. The order of the fields is the save format.

use reprise_packages::Problem;
use reprise_scene::Camera;
use reprise_sim::{Random, WorldRecord};
use reprise_snapshot::{Blueprint, Delta, Merge, ObjectId, Paths, View, first_difference};
use serde::{Deserialize, Serialize};

use crate::entities::{MergedWorld, SavedFields};
use crate::events::SavedEvents;
use crate::input::SavedInputs;
use crate::progress::SavedProgress;
use crate::store::Store;
use crate::timers::SavedTimers;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    pub world: WorldRecord,
    pub random: Random,
    pub inputs: SavedInputs,
    pub camera: Camera,
    pub progress: SavedProgress,
    pub store: Store,
    pub objects: Delta,
    pub entities: SavedFields,
    pub timers: SavedTimers,
    pub events: SavedEvents,
}

impl State {
    fn view<'a>(&'a self, blueprint: &'a Blueprint) -> View<'a> {
        View { blueprint, delta: &self.objects }
    }

    /// Whether it is safe to merge and to put into a VM, whoever wrote the file.
    pub fn is_valid(&self, blueprint: &Blueprint) -> bool {
        let view = self.view(blueprint);
        view.is_valid()
            && self.world.is_sound(blueprint.kinds.len(), blueprint.versions.len())
            && self.entities.is_valid(view)
            && self.timers.is_valid(view)
            && self.events.is_valid(view)
    }

    /// It in the terms of other code, and what could not be carried over.
    pub fn merge(self, old: &Blueprint, new: &Blueprint) -> (Self, Vec<Problem>) {
        let mut merge = Merge::new(View { blueprint: old, delta: &self.objects }, new);
        let world = MergedWorld::new(self.world, &mut merge);
        let progress = self.progress.merge(&merge);
        let timers = self.timers.merge(&mut merge, |entity| world.old_kind(entity));
        let events = self.events.merge(&mut merge);
        let entities = self.entities.merge(&mut merge, &world);
        let (objects, warnings) = merge.finish();
        (Self { world: world.record, progress, objects, entities, timers, events, ..self }, warnings)
    }

    /// How a script would reach each object.
    pub fn paths(&self, blueprint: &Blueprint) -> Paths {
        let view = self.view(blueprint);
        let holders = self.entities.holders(view).into_iter();
        Paths::new(view, holders.chain(self.timers.holders(view)).chain(self.events.holders(view)))
    }

    /// In words, the first thing in which it differs from another.
    pub fn difference(&self, other: &Self, blueprint: &Blueprint) -> String {
        let (own, theirs) = (self.view(blueprint), other.view(blueprint));
        let shared = own.object_count().min(theirs.object_count()) as ObjectId;
        if let Some(id) = (0..shared).find(|id| own.object(*id) != theirs.object(*id)) {
            let key = first_difference(own, own.object(id).entries(), theirs.object(id).entries());
            let problem = self.paths(blueprint).problem(id, |path| format!("{path}{key}"));
            return format!("{} ({})", problem.message, problem.place());
        }
        SavedFields::difference(own, (&self.entities, &self.world), (&other.entities, &other.world))
            .unwrap_or_else(|| "the timers, the random stream or which entities exist".into())
    }
}
