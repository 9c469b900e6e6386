//! What loading made, and an outline of the code that made it. These types are part of the save format.

use std::rc::Rc;

use reprise_outline::{Literal, Outline, Variable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::graph::{Graph, Object, Site};

/// About what the allocator adds to each block.
const ALLOCATION: usize = 24;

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

/// One load of a game.
#[derive(Serialize, Deserialize)]
pub struct Blueprint {
    /// The standard library, the game and the mods, in load order.
    pub versions: Vec<Version>,
    /// Each Lua file by `package/path`, in the order of those names.
    pub files: Vec<(String, Rc<Outline>)>,
    /// Each kind, as `package:name`.
    pub kinds: Vec<String>,
    /// Object 0 is the table of roots.
    pub graph: Graph,
    /// The hash of `graph`, and that of all that a delta depends on.
    digests: [u64; 2],
}

/// The one encoding of a value.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always encodes")
}

impl Blueprint {
    /// Puts one together.
    pub fn new(versions: Vec<Version>, files: Vec<(String, Rc<Outline>)>, kinds: Vec<String>, graph: Graph) -> Self {
        let contents = xxh3_64(&encode(&graph));
        let ids: Vec<&String> = versions.iter().map(|version| &version.id).collect();
        let digests = [contents, xxh3_64_with_seed(&encode(&(ids, &files, &kinds)), contents)];
        Self { versions, files, kinds, graph, digests }
    }

    /// A hash of the packages' files and of all that loading made. State goes unchanged between two loads that share it.
    pub fn hash(&self) -> u64 {
        xxh3_64_with_seed(&encode(&self.versions), self.digests[1])
    }

    /// A hash of its objects alone, with which the hash of a state begins.
    pub fn graph_hash(&self) -> u64 {
        self.digests[0]
    }

    /// Whether a delta of one is a delta of the other, with no merge.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        self.digests == other.digests
    }

    /// About how much memory its strings and objects take.
    pub fn bytes(&self) -> usize {
        let held = |object: &Object| match object {
            Object::Table { entries, .. } => size_of_val(entries.as_slice()),
            Object::Closure { slots, .. } => size_of_val(slots.as_slice()),
            Object::Buffer(bytes) => bytes.len(),
            Object::Cell(_) | Object::Finished { .. } => 0,
        };
        let Graph { strings, objects } = &self.graph;
        let lengths = objects.iter().map(held).chain(strings.iter().map(Vec::len));
        size_of_val(strings.as_slice())
            + size_of_val(objects.as_slice())
            + lengths.map(|it| it + ALLOCATION).sum::<usize>()
    }

    pub(crate) fn literal(&self, (file, number): Site) -> &Literal {
        &self.files[file as usize].1.literals[number as usize]
    }

    pub(crate) fn variable(&self, (file, number): Site) -> &Variable {
        &self.files[file as usize].1.variables[number as usize]
    }

    /// The variable in each slot of a literal's closures.
    pub(crate) fn captured(&self, literal: Site) -> impl Iterator<Item = Site> {
        self.literal(literal).slots.iter().map(move |slot| (literal.0, *slot))
    }

    pub(crate) fn is_file_level(&self, variable: Site) -> bool {
        self.literal((variable.0, self.variable(variable).owner)).parent.is_none()
    }
}
