//! The past of a run: a snapshot every few seconds, and every input. Any past tick is a restore and a short run.

use std::collections::HashSet;
use std::io::{Read, Write};
use std::rc::Rc;

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use reprise_jobs::{Pending, in_background};
use reprise_vm::{Blueprint, Draft, Program, Snapshot, Tick};

use crate::inputs::Inputs;

const TICKS_BETWEEN_KEYFRAMES: Tick = 240;
/// Keyframes older than this many ticks go: fifteen minutes.
const HORIZON: Tick = 15 * 3600;
const KEYFRAME_BUDGET: usize = 64 << 20;
/// Earlier code may take this much of it.
const CODE_BUDGET: usize = KEYFRAME_BUDGET / 2;
/// A script or a table takes about this many times its size once it has been parsed.
const PARSED_SIZE: usize = 24;
/// A draft of more entities and objects than this is packed on another thread.
const LARGE: usize = 2000;
/// Past this, inputs older than the oldest keyframe go, and a replay can no longer start from the beginning.
const INPUT_BUDGET: usize = 16 << 20;

pub(crate) struct Keyframe {
    pub tick: Tick,
    pub program: Rc<Program>,
    /// Whether something from outside happened here, so that running earlier inputs does not lead to it.
    pub is_break: bool,
    blueprint: Rc<Blueprint>,
    /// What that takes.
    blueprint_bytes: usize,
    packed: Vec<u8>,
}

impl Keyframe {
    pub fn snapshot(&self) -> Snapshot {
        let mut bytes = Vec::new();
        FrameDecoder::new(&self.packed[..]).read_to_end(&mut bytes).expect("it was packed here");
        Snapshot { blueprint: self.blueprint.clone(), tick: self.tick, bytes }
    }
}

/// What `write` writes, compressed, and what it returns.
fn pack<T>(write: impl FnOnce(&mut FrameEncoder<Vec<u8>>) -> T) -> (Vec<u8>, T) {
    let mut encoder = FrameEncoder::new(Vec::new());
    let result = write(&mut encoder);
    let mut packed = encoder.finish().expect("a list takes any bytes");
    packed.shrink_to_fit();
    (packed, result)
}

/// A job that gives a keyframe's bytes and hash.
type Packing = Pending<(Vec<u8>, u64)>;

#[derive(Default)]
pub(crate) struct History {
    /// By tick.
    keyframes: Vec<Keyframe>,
    /// A keyframe whose bytes and hash another thread is making. Until it has, an earlier one serves.
    pending: Option<(Keyframe, Packing)>,
    pub inputs: Inputs,
}

impl History {
    pub fn new(inputs: Inputs) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// The first tick that can be returned to.
    pub fn first_tick(&self) -> Tick {
        self.keyframes.first().map_or(0, |first| first.tick)
    }

    /// The last keyframe at or before `tick`, or else the first.
    pub fn before(&self, tick: Tick) -> Option<&Keyframe> {
        self.keyframes.get(self.keyframes.partition_point(|keyframe| keyframe.tick <= tick).saturating_sub(1))
    }

    /// The earliest keyframe from which inputs alone lead to `tick`.
    pub fn unbroken_since(&self, tick: Tick) -> Option<&Keyframe> {
        self.keyframes.iter().rfind(|keyframe| keyframe.is_break && keyframe.tick <= tick).or(self.keyframes.first())
    }

    /// Forgets the keyframes after `tick`; with `from_break`, only from the first of them that is a break.
    pub fn forget_after(&mut self, tick: Tick, from_break: bool) {
        self.pending.take_if(|(keyframe, _)| keyframe.tick > tick);
        let later = self.keyframes.partition_point(|keyframe| keyframe.tick <= tick);
        let spared = self.keyframes[later..].iter().take_while(|keyframe| from_break && !keyframe.is_break).count();
        self.keyframes.truncate(later + spared);
    }

    /// Adds a keyframe at which something from outside happened. It takes the place of every one from its tick on.
    pub fn add_break(&mut self, snapshot: &Snapshot, program: &Rc<Program>) {
        let (tick, blueprint) = (snapshot.tick, snapshot.blueprint.clone());
        let (packed, _) = pack(|out| out.write_all(&snapshot.bytes));
        self.pending = None;
        self.keyframes.retain(|keyframe| keyframe.tick < tick);
        self.insert(Keyframe {
            tick,
            program: program.clone(),
            is_break: true,
            blueprint_bytes: blueprint.bytes(),
            blueprint,
            packed,
        });
    }

    /// When the next keyframe is due, as seen from `tick`.
    pub fn next_due(&self, tick: Tick) -> Tick {
        let known = self.before(tick).into_iter().chain(self.pending.as_ref().map(|(keyframe, _)| keyframe));
        known.map(|keyframe| keyframe.tick + TICKS_BETWEEN_KEYFRAMES).max().unwrap_or(0)
    }

    /// Adds a keyframe of play. Returns its hash, unless that is left to [`Self::collect`].
    pub fn add(&mut self, draft: Draft, blueprint: Rc<Blueprint>, program: Rc<Program>, at_once: bool) -> Option<u64> {
        let sharer = self.keyframes.iter().rfind(|other| Rc::ptr_eq(&other.blueprint, &blueprint));
        let blueprint_bytes = sharer.map_or_else(|| blueprint.bytes(), |other| other.blueprint_bytes);
        let keyframe =
            Keyframe { tick: draft.tick(), program, is_break: false, blueprint, blueprint_bytes, packed: Vec::new() };
        let (is_large, finish) = (draft.size() > LARGE, || pack(|out| draft.write(out)));
        if is_large && !at_once {
            self.pending = Some((keyframe, in_background(finish)));
            return None;
        }
        let (packed, hash) = finish();
        self.insert(Keyframe { packed, ..keyframe });
        Some(hash)
    }

    /// Takes in the pending keyframe if it is ready, or with `wait`, once it is. Returns its tick and its hash.
    pub fn collect(&mut self, wait: bool) -> Option<(Tick, u64)> {
        let (keyframe, job) = self.pending.take_if(|(_, job)| wait || job.is_finished())?;
        let (tick, (packed, hash)) = (keyframe.tick, job.wait()?);
        self.insert(Keyframe { packed, ..keyframe });
        Some((tick, hash))
    }

    fn insert(&mut self, keyframe: Keyframe) {
        let tick = keyframe.tick;
        self.keyframes.retain(|other| other.tick != tick);
        self.keyframes.insert(self.keyframes.partition_point(|other| other.tick < tick), keyframe);
        self.keep_to_budget(tick);
    }

    fn keep_to_budget(&mut self, now: Tick) {
        let outdated = self.keyframes.partition_point(|keyframe| keyframe.tick + HORIZON <= now).saturating_sub(1);
        self.keyframes.drain(..outdated);
        // Each reload leaves code behind, which goes only with all the keyframes that it ran.
        while self.keyframes[0].tick < now && self.earlier_code_bytes() > CODE_BUDGET {
            self.keyframes.remove(0);
        }
        let room = KEYFRAME_BUDGET.saturating_sub(self.earlier_code_bytes());
        while self.keyframes.len() > 2 && self.packed_bytes() > room {
            self.keyframes.remove(self.least_needed(now).unwrap_or(0));
        }
        if self.inputs.bytes() > INPUT_BUDGET {
            self.inputs.forget_until(self.first_tick());
        }
    }

    /// The keyframe that leaves the smallest gap for its age. To thin the distant past first keeps the whole span within
    /// reach, and the recent past quick to reach.
    fn least_needed(&self, now: Tick) -> Option<usize> {
        let gap = |place: &usize| {
            let [before, it, after] = [place - 1, *place, place + 1].map(|place| f64::from(self.keyframes[place].tick));
            (after - before) / ((f64::from(now) - it).abs() + 1.0).sqrt()
        };
        let may_go = |place: &usize| !self.keyframes[*place].is_break && self.keyframes[*place].tick != now;
        (1..self.keyframes.len() - 1).filter(may_go).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    fn packed_bytes(&self) -> usize {
        self.keyframes.iter().map(|keyframe| keyframe.packed.len()).sum()
    }

    /// About what the blueprints and the files take that only the keyframes before the last still need.
    fn earlier_code_bytes(&self) -> usize {
        let Some(last) = self.keyframes.last() else { return 0 };
        let mut blueprints = HashSet::from([Rc::as_ptr(&last.blueprint)]);
        let (mut programs, mut files) = (HashSet::new(), HashSet::new());
        let mut bytes = 0;
        for keyframe in self.keyframes.iter().rev() {
            if blueprints.insert(Rc::as_ptr(&keyframe.blueprint)) {
                bytes += keyframe.blueprint_bytes;
            }
            if !programs.insert(Rc::as_ptr(&keyframe.program)) {
                continue;
            }
            for (path, file) in keyframe.program.packages().iter().flat_map(|package| &package.files) {
                if files.insert(file.hash) && !Rc::ptr_eq(&keyframe.program, &last.program) {
                    let is_parsed =
                        [".lua", ".csv", ".tsv", ".toml", ".tmx"].iter().any(|ending| path.ends_with(ending));
                    bytes += file.as_ref().len() * if is_parsed { PARSED_SIZE } else { 1 };
                }
            }
        }
        bytes
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.inputs.bytes() + self.packed_bytes() + self.earlier_code_bytes()
    }
}
