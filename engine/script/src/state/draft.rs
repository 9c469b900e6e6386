//! A copy of all state that is yet to be sorted and encoded. That is most of a snapshot's cost, and any thread can bear it.

use std::io::{self, BufWriter, Write};
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use reprise_jobs::in_background;
use reprise_sim::{EntityRecord, Tick};
use reprise_snapshot::{Blueprint, encode};
use xxhash_rust::xxh3::Xxh3;

use super::Snapshot;
use super::saved::State;
use crate::entities::SavedFields;

/// The fresh pages for this many entities take about a millisecond.
const WORTH_A_THREAD: usize = 30_000;

/// The memory of the last draft's entities. To fill fresh pages would take several times as long.
#[derive(Clone, Default)]
pub(super) struct Spare(Arc<Mutex<(Vec<EntityRecord>, SavedFields)>>);

impl Spare {
    pub fn take(&self) -> (Vec<EntityRecord>, SavedFields) {
        self.0.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default()
    }

    /// Has another thread touch enough memory for that many entities, and for some more.
    pub fn grow(&self, entities: usize) {
        if self.0.try_lock().is_ok_and(|spare| entities > spare.0.len() + WORTH_A_THREAD) {
            let spare = self.0.clone();
            in_background(move || {
                if let Ok(mut spare) = spare.lock() {
                    spare.0.resize(entities + entities / 16, EntityRecord::default());
                }
            });
        }
    }
}

/// A game between two ticks.
pub struct Draft {
    pub(super) state: State,
    pub(super) seed: u64,
    pub(super) spare: Spare,
}

struct Hashing<Out>(Xxh3, Out);

impl<Out: Write> Write for Hashing<Out> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        self.1.write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Draft {
    /// The last tick played.
    pub fn tick(&self) -> Tick {
        self.state.world.tick
    }

    /// How many entities and objects it holds.
    pub fn size(&self) -> usize {
        self.state.world.entities.len() + self.state.objects.made.objects.len()
    }

    /// Writes [`Snapshot::bytes`], without holding them all, to something that cannot fail. Returns [`Snapshot::hash`].
    pub fn write(mut self, out: impl Write) -> u64 {
        self.state.world.sort();
        let mut hashing = Hashing(Xxh3::with_seed(self.seed), out);
        postcard::to_io(&self.state, BufWriter::new(&mut hashing)).expect("plain data always encodes");
        hashing.0.digest()
    }

    /// Does the rest of the work. `blueprint` is that of the VM that it is from.
    pub fn finish(mut self, blueprint: Rc<Blueprint>) -> Snapshot {
        self.state.world.sort();
        Snapshot { blueprint, tick: self.tick(), bytes: encode(&self.state) }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        self.state.entities.0.clear();
        if let Ok(mut spare) = self.spare.0.lock() {
            *spare = (std::mem::take(&mut self.state.world.entities), std::mem::take(&mut self.state.entities));
        }
    }
}
