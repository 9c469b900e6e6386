//! The input of every tick of a run, packed ten seconds at a time.

use std::cell::RefCell;
use std::collections::VecDeque;

use reprise_vm::{Input, Tick};
use serde::{Deserialize, Serialize};

use crate::container::{pack, unpack};

const BLOCK: usize = 600;

/// Inputs for an unbroken stretch of ticks.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Inputs {
    /// The tick before the first that has an input.
    after: Tick,
    blocks: VecDeque<Vec<u8>>,
    recent: Vec<Input>,
    /// The block that was last unpacked, with the tick before its first.
    #[serde(skip)]
    unpacked: RefCell<Option<(Tick, Vec<Input>)>>,
}

impl Inputs {
    pub fn starting_after(tick: Tick) -> Self {
        Self { after: tick, ..Self::default() }
    }

    /// The tick before the first that has an input.
    pub fn start(&self) -> Tick {
        self.after
    }

    /// The last tick that has an input.
    pub fn end(&self) -> Tick {
        self.after.saturating_add((self.blocks.len() * BLOCK + self.recent.len()) as Tick)
    }

    pub fn bytes(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum()
    }

    pub fn push(&mut self, input: Input) {
        self.recent.push(input);
        if self.recent.len() == BLOCK {
            let mut packed = pack(&self.recent);
            packed.shrink_to_fit();
            self.blocks.push_back(packed);
            self.recent.clear();
        }
    }

    pub fn get(&self, tick: Tick) -> Option<Input> {
        let index = tick.checked_sub(self.after)?.checked_sub(1)? as usize;
        let Some(block) = self.blocks.get(index / BLOCK) else {
            return self.recent.get(index - self.blocks.len() * BLOCK).cloned();
        };
        let (before, unpacked) = (tick - 1 - (index % BLOCK) as Tick, &mut *self.unpacked.borrow_mut());
        if unpacked.as_ref().is_none_or(|(known, _)| *known != before) {
            *unpacked = Some((before, unpack(block)?));
        }
        unpacked.as_ref()?.1.get(index % BLOCK).cloned()
    }

    /// Whether it has all of another's inputs, for the same ticks.
    pub fn starts_with(&self, earlier: &Self) -> bool {
        let packed = earlier.end().saturating_sub(earlier.recent.len() as Tick);
        self.after == earlier.after
            && self.blocks.iter().take(earlier.blocks.len()).eq(&earlier.blocks)
            && (packed..earlier.end()).all(|tick| self.get(tick + 1) == earlier.get(tick + 1))
    }

    /// Forgets every input after `tick`.
    pub fn truncate(&mut self, tick: Tick) {
        let kept = tick.saturating_sub(self.after) as usize;
        if let Some(block) = self.blocks.get(kept / BLOCK) {
            self.recent = unpack(block).unwrap_or_default();
            self.blocks.truncate(kept / BLOCK);
            self.unpacked.take();
        }
        self.recent.truncate(kept - self.blocks.len() * BLOCK);
    }

    /// Forgets the blocks that end by `tick`.
    pub fn forget_until(&mut self, tick: Tick) {
        while self.after + BLOCK as Tick <= tick && self.blocks.pop_front().is_some() {
            self.after += BLOCK as Tick;
        }
    }
}
