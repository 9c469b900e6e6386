//! The past of a run: a snapshot every few seconds, and every input. Any past tick is a restore and a short run.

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
        self.insert(Keyframe { tick, program: program.clone(), is_break: true, blueprint, packed });
    }

    /// When the next keyframe is due, as seen from `tick`.
    pub fn next_due(&self, tick: Tick) -> Tick {
        let known = self.before(tick).into_iter().chain(self.pending.as_ref().map(|(keyframe, _)| keyframe));
        known.map(|keyframe| keyframe.tick + TICKS_BETWEEN_KEYFRAMES).max().unwrap_or(0)
    }

    /// Adds a keyframe of play. Returns its hash, unless that is left to [`Self::collect`].
    pub fn add(&mut self, draft: Draft, blueprint: Rc<Blueprint>, program: Rc<Program>, at_once: bool) -> Option<u64> {
        let keyframe = Keyframe { tick: draft.tick(), program, is_break: false, blueprint, packed: Vec::new() };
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
        while self.keyframes.len() > 2
            && self.keyframes.iter().map(|keyframe| keyframe.packed.len()).sum::<usize>() > KEYFRAME_BUDGET
        {
            // Thinning the distant past first keeps the whole span within reach, and the recent past quick to reach.
            let gap = |place: &usize| {
                let [before, it, after] =
                    [place - 1, *place, place + 1].map(|place| f64::from(self.keyframes[place].tick));
                (after - before) / ((f64::from(now) - it).abs() + 1.0).sqrt()
            };
            let spare = (1..self.keyframes.len() - 1)
                .filter(|place| !self.keyframes[*place].is_break && self.keyframes[*place].tick != now);
            self.keyframes.remove(spare.min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0));
        }
        if self.inputs.bytes() > INPUT_BUDGET {
            self.inputs.forget_until(self.first_tick());
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.inputs.bytes() + self.keyframes.iter().map(|keyframe| keyframe.packed.len()).sum::<usize>()
    }
}
