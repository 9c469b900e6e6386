//! The functions and captured locals of a Lua file, as plain data. The source pass makes an outline, and the merge uses
//! two of them to find the same function again after an edit. These types are part of the save format.

#![forbid(unsafe_code)]

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// How many word hashes stand for a function when two are compared.
const SKETCH: usize = 24;

/// What is needed to find a file's functions and locals again after an edit.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outline {
    /// In the compiler's order: each comes after those inside it, and so the file itself is the last.
    pub literals: Vec<Literal>,
    /// In the order of their first capture.
    pub variables: Vec<Variable>,
}

/// A function literal.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Literal {
    /// The literal that it stands in; `None` for the file.
    pub parent: Option<u32>,
    /// Its name, field or receiving call, within the parent.
    pub label: String,
    /// Where it begins.
    pub line: u32,
    /// The [`digest`] of its text.
    pub text: u64,
    /// The least hashes of its words, in order.
    pub sketch: Vec<u16>,
    /// The variable in each slot of its closures.
    pub slots: Vec<u32>,
}

/// A local that some function captures.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Variable {
    /// As it is written.
    pub name: String,
    /// The literal that declares it.
    pub owner: u32,
    /// Where it is declared.
    pub line: u32,
    /// Whether it is assigned anywhere, and so lives in a cell.
    pub assigned: bool,
    /// The [`digest`] of its first value's text.
    pub first_value: u64,
    /// Whether that text makes a table, which is then this variable's own and no alias.
    pub makes_table: bool,
}

/// A hash of some code's words and signs, without the white space.
pub fn digest(text: &str) -> u64 {
    let mut hash = Xxh3::new();
    for part in text.split_ascii_whitespace() {
        hash.update(part.as_bytes());
    }
    hash.digest()
}

fn sketch(text: &str) -> Vec<u16> {
    const COMMON: [&str; 9] = ["local", "function", "end", "if", "then", "do", "return", "self", "_"];
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty() && !COMMON.contains(word));
    let mut hashes: Vec<u16> = words.map(|word| xxh3_64(word.as_bytes()) as u16).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.truncate(SKETCH);
    hashes
}

impl Outline {
    /// Whether every number in it refers to something.
    pub fn is_valid(&self) -> bool {
        let (literals, variables) = (self.literals.len() as u32, self.variables.len() as u32);
        let is_whole = |literal: &Literal| {
            literal.parent.is_none_or(|parent| parent < literals) && literal.slots.iter().all(|slot| *slot < variables)
        };
        literals > 0
            && self.literals.iter().all(is_whole)
            && self.variables.iter().all(|variable| variable.owner < literals)
    }
}

impl Literal {
    /// One with that text, and as yet no parent or slots.
    pub fn new(text: &str, label: String, line: u32) -> Self {
        Self { label, line, text: digest(text), sketch: sketch(text), ..Self::default() }
    }

    /// From 0 to 1: about what share of their words the two have in common.
    ///
    /// This is MinHash. The least hashes are a fair sample of a text's words, and two texts sample a shared word alike.
    /// A full sketch says nothing of the words past its last hash, so both are counted only up to there.
    pub fn likeness(&self, other: &Self) -> f32 {
        let full = [self, other].into_iter().filter(|it| it.sketch.len() >= SKETCH);
        let ceiling = full.filter_map(|it| it.sketch.last().copied()).min().unwrap_or(u16::MAX);
        let count = |it: &Self| it.sketch.partition_point(|hash| *hash <= ceiling);
        let shared = self.sketch.iter().filter(|hash| other.sketch.binary_search(hash).is_ok()).count();
        shared as f32 / (count(self) + count(other)).saturating_sub(shared).max(1) as f32
    }
}
