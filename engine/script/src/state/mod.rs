//! All of a game's state as data, and the way back. Each part captures, checks, merges and restores its own; this
//! folder only puts them in order.

mod draft;
mod saved;

use std::rc::Rc;

pub use draft::Draft;
use draft::Spare;
use reprise_luau::Lua;
use reprise_sim::Tick;
use reprise_snapshot::{Blueprint, encode};
use saved::State;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::coroutines::Unfinished;
use crate::entities::Entities;
use crate::game::Host;
use crate::heap::{Baseline, Restore, damaged};
use crate::store::Store;
use crate::values::Checked;

/// A game between two ticks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    /// The load that it is relative to.
    pub blueprint: Rc<Blueprint>,
    /// The last tick played.
    pub tick: Tick,
    /// The state, encoded. Equal states have equal bytes.
    pub bytes: Vec<u8>,
}

impl Snapshot {
    /// A hash of all state.
    pub fn hash(&self) -> u64 {
        xxh3_64_with_seed(&self.bytes, self.blueprint.graph_hash())
    }

    fn state(&self) -> Checked<State> {
        let state = postcard::from_bytes::<State>(&self.bytes).ok();
        state.filter(|state| state.is_valid(&self.blueprint)).ok_or_else(damaged)
    }

    /// Lets `edit` change what the packages' stores hold. It returns whether it has, and so does this.
    pub fn edit_store(&mut self, edit: impl FnOnce(&mut Store) -> bool) -> Checked<bool> {
        let mut state = self.state()?;
        let is_changed = edit(&mut state.store);
        if is_changed {
            self.bytes = encode(&state);
        }
        Ok(is_changed)
    }

    /// In words, the first thing in which two snapshots of one program differ.
    pub fn difference(&self, other: &Self) -> String {
        match (self.state(), other.state()) {
            (Ok(own), Ok(theirs)) if self.blueprint.is_equivalent(&other.blueprint) => {
                own.difference(&theirs, &self.blueprint)
            }
            _ => "what loading makes".into(),
        }
    }
}

/// Makes and restores the snapshots of one VM.
pub struct Snapshots {
    baseline: Baseline,
    spare: Spare,
}

impl Snapshots {
    /// Numbers what loading has made.
    pub fn new(lua: &Lua, host: &Host) -> Checked<Self> {
        let kinds = host.kinds.ids().map(|kind| host.kinds.get(kind).name.to_string()).collect();
        let unfinished = host.coroutines.take_unfinished(lua);
        let baseline = Baseline::new(lua, &host.context, &host.modules, kinds, &unfinished)?;
        Ok(Self { baseline, spare: Spare::default() })
    }

    /// What loading made.
    pub fn blueprint(&self) -> &Rc<Blueprint> {
        &self.baseline.blueprint
    }

    /// Gets memory ready for a draft that is soon to be made.
    pub fn prepare(&self, host: &Host) {
        self.spare.grow(host.entities.world().population());
    }

    /// Refuses a state that holds a coroutine which was made since the last check, and has not finished.
    pub fn check_coroutines(&self, lua: &Lua, host: &Host) -> Checked<()> {
        let unfinished = host.coroutines.take_unfinished(lua);
        if !unfinished.is_empty() {
            self.capture_knowing(lua, host, &unfinished)?;
        }
        Ok(())
    }

    /// Copies all state.
    pub fn capture(&self, lua: &Lua, host: &Host) -> Checked<Draft> {
        self.capture_knowing(lua, host, &[])
    }

    /// The order of the parts decides how objects are numbered, and so is part of every hash.
    fn capture_knowing(&self, lua: &Lua, host: &Host, unfinished: &[Unfinished]) -> Checked<Draft> {
        let (records, mut entities) = self.spare.take();
        let world = host.entities.world();
        let is_alive = |handle| world.alive(handle);
        let mut heap = self.baseline.capture(lua, &is_alive);
        host.entities.capture_living(lua, &mut heap, &mut entities);
        let timers = host.timers.capture(lua, &mut heap);
        let events = host.events.capture(lua, &mut heap);
        Entities::capture_removed(&mut heap, &mut entities);
        let (objects, unsavable) = heap.finish();
        let state = State {
            world: world.record(records),
            random: host.random.capture(),
            inputs: host.inputs.capture(),
            camera: host.camera.capture(),
            progress: host.progress.capture(),
            store: host.stores.capture(),
            objects,
            entities,
            timers,
            events,
        };
        match unsavable {
            Some(unsavable) => Err(unsavable.explain(&host.modules, &state.paths(self.blueprint()), unfinished)),
            None => Ok(Draft { state, seed: self.blueprint().graph_hash(), spare: self.spare.clone() }),
        }
    }

    /// Puts a snapshot, of this code or other, into a VM that has just loaded. What cannot be carried over becomes a
    /// warning.
    pub fn restore(&self, lua: &Lua, host: &Host, snapshot: &Snapshot) -> Checked<()> {
        let (old, new) = (&snapshot.blueprint, self.blueprint());
        let mut state = snapshot.state()?;
        if !old.is_equivalent(new) {
            let warnings;
            (state, warnings) = state.merge(old, new);
            for warning in warnings {
                host.context.warn(warning);
            }
        }
        // A file may lie about its blueprint.
        if !Rc::ptr_eq(old, new) && !state.is_valid(new) {
            return Err(damaged());
        }
        let entities = host.entities.begin_restore(lua, &state.world, &state.entities);
        let table_of = |id| entities.table(id);
        let heap = Restore::new(lua, &host.context, &host.modules, (&self.baseline, &state.objects), &table_of)?;
        host.modules.restore(lua);
        entities.finish(&heap, old.versions != new.versions);
        host.timers.restore(lua, &state.timers, &heap, |id| entities.handle(id))?;
        host.events.restore(lua, &state.events, &heap);
        host.random.restore(state.random);
        host.inputs.restore(state.inputs);
        host.camera.restore(state.camera);
        host.progress.restore(state.progress);
        host.stores.restore(state.store);
        host.publish_time(lua);
        Ok(())
    }
}
