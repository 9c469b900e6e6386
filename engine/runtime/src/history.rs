//! The past of a run: a snapshot every few seconds, and every input. Any past tick is a restore and a short run.

use std::rc::Rc;

use reprise_script::{Blueprint, Program, Snapshot, Tick};

use crate::inputs::Inputs;

pub(crate) const TICKS_BETWEEN_KEYFRAMES: Tick = 240;
/// Keyframes older than this many ticks go: fifteen minutes.
const HORIZON: Tick = 15 * 3600;
const KEYFRAME_BUDGET: usize = 96 << 20;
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
        let bytes = lz4_flex::decompress_size_prepended(&self.packed).expect("it was packed here");
        Snapshot { blueprint: self.blueprint.clone(), tick: self.tick, bytes }
    }
}

#[derive(Default)]
pub(crate) struct History {
    /// By tick.
    keyframes: Vec<Keyframe>,
    pub inputs: Inputs,
}

impl History {
    pub fn new(inputs: Inputs) -> Self {
        Self { keyframes: Vec::new(), inputs }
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
        let later = self.keyframes.partition_point(|keyframe| keyframe.tick <= tick);
        let spared = self.keyframes[later..].iter().take_while(|keyframe| from_break && !keyframe.is_break).count();
        self.keyframes.truncate(later + spared);
    }

    /// A break takes the place of every keyframe from its tick on.
    pub fn add(&mut self, snapshot: &Snapshot, program: &Rc<Program>, is_break: bool) {
        let (tick, mut packed) = (snapshot.tick, lz4_flex::compress_prepend_size(&snapshot.bytes));
        packed.shrink_to_fit();
        self.keyframes.retain(|keyframe| keyframe.tick < tick || (!is_break && keyframe.tick > tick));
        let place = self.keyframes.partition_point(|keyframe| keyframe.tick < tick);
        let keyframe =
            Keyframe { tick, program: program.clone(), is_break, blueprint: snapshot.blueprint.clone(), packed };
        self.keyframes.insert(place, keyframe);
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
