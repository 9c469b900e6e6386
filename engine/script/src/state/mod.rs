//! All of a game's state as data, and the way back.
//!
//! Loading makes the same objects every time, and a walk numbers them: that is the [`Blueprint`]. A [`Snapshot`] holds
//! the world, the numbered objects that play has changed, and the objects that play has made. To restore one into
//! other code, the two blueprints are matched, and the snapshot is first rewritten against the new one.

mod capture;
mod draft;
mod graph;
mod matching;
mod merge;
mod pairing;
mod paths;
mod restore;
mod templates;

use std::rc::Rc;

use reprise_packages::Problem;
use reprise_sim::Tick;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub(crate) use self::capture::Base;
pub use self::draft::Draft;
use self::graph::{Graph, State};
use crate::Store;
use crate::syntax::Outline;

/// Which package, exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// The hash of its files; for the standard library, of those that the game uses.
    pub hash: u64,
}

/// What loading made, and an outline of the code that made it.
#[derive(Serialize, Deserialize)]
pub struct Blueprint {
    /// The standard library, the game and the mods, in load order.
    pub versions: Vec<Version>,
    /// Each Lua file by `package/path`.
    files: Vec<(String, Rc<Outline>)>,
    kinds: Vec<String>,
    /// Object 0 is the table of roots.
    graph: Graph,
    /// The hash of `graph`, and that of all that a snapshot depends on.
    digests: [u64; 2],
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

impl Blueprint {
    /// A hash of the packages' files and of all that loading made. State goes unchanged between two loads that share it.
    pub fn hash(&self) -> u64 {
        xxh3_64_with_seed(&encode(&self.versions), self.digests[1])
    }

    fn new(versions: Vec<Version>, files: Vec<(String, Rc<Outline>)>, kinds: Vec<String>, graph: Graph) -> Self {
        let (contents, ids) =
            (xxh3_64(&encode(&graph)), versions.iter().map(|version| &version.id).collect::<Vec<_>>());
        let digests = [contents, xxh3_64_with_seed(&encode(&(ids, &files, &kinds)), contents)];
        Self { versions, files, kinds, graph, digests }
    }
}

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
        xxh3_64_with_seed(&self.bytes, self.blueprint.digests[0])
    }

    fn state(&self) -> Result<State, Problem> {
        postcard::from_bytes(&self.bytes)
            .ok()
            .filter(|state: &State| state.is_sound(&self.blueprint))
            .ok_or_else(damaged)
    }

    /// Lets `edit` change what the packages' stores hold. It returns whether it has, and so does this.
    pub fn edit_store(&mut self, edit: impl FnOnce(&mut Store) -> bool) -> Result<bool, Problem> {
        let mut state = self.state()?;
        let is_changed = edit(&mut state.play.store);
        if is_changed {
            self.bytes = encode(&state);
        }
        Ok(is_changed)
    }

    /// In words, the first thing in which two snapshots of one program differ.
    pub fn difference(&self, other: &Self) -> String {
        let both =
            self.state().ok().zip(other.state().ok()).filter(|_| self.blueprint.digests == other.blueprint.digests);
        both.map_or_else(
            || "what loading makes".into(),
            |(own, other)| paths::difference(&self.blueprint, &own, &other),
        )
    }
}

fn damaged() -> Problem {
    Problem::new("the saved state is damaged")
}
