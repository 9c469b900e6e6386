//! Version 1 of replays, saves and leaderboards. What they hold of snapshots is read as it is: version 2 only adds a sort
//! of object to those.

use reprise_packages::Origin;
use reprise_vm::{Choices, Finish, Snapshot, Tick, Version};
use serde::Deserialize;

use crate::inputs::Inputs;
use crate::replay::Recording;
use crate::{Entry, Replay, Save, Start};

#[derive(Deserialize)]
pub(crate) struct Replay1 {
    start: Start,
    origins: Vec<(String, Origin)>,
    choices: Choices,
    versions: Vec<Version>,
    stops: Vec<(Tick, String)>,
    hashes: Vec<(Tick, u64)>,
    pulses: Vec<u16>,
    inputs: Inputs,
    finish: Option<Finish>,
    signature: Option<(String, u64)>,
}

#[derive(Deserialize)]
pub(crate) struct Save1 {
    snapshot: Snapshot,
    run: Option<Replay1>,
}

#[derive(Deserialize)]
pub(crate) struct Entry1 {
    name: String,
    score: f64,
    date: u64,
    mods: Vec<String>,
    key: u64,
}

impl From<Replay1> for Replay {
    fn from(old: Replay1) -> Self {
        let Replay1 { start, origins, choices, versions, stops, hashes, pulses, inputs, finish, signature } = old;
        // It does not say where its start value came from, and so ranks as it did.
        let (rules, is_start_given, settings) = (1, false, Vec::new());
        let recording =
            Recording { start, origins, choices, versions, stops, hashes, pulses, rules, is_start_given, settings };
        Self { recording, inputs, finish, signature }
    }
}

impl From<Save1> for Save {
    fn from(Save1 { snapshot, run }: Save1) -> Self {
        Self { snapshot, run: run.map(Replay::from), ancestors: Vec::new() }
    }
}

impl From<Entry1> for Entry {
    fn from(Entry1 { name, score, date, mods, key }: Entry1) -> Self {
        Self { name, score, date, mods, settings: Vec::new(), key }
    }
}
