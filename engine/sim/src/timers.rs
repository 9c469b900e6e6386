//! Timers, which fall due by tick and then in the order in which they were made.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{EntityId, Tick};

/// A timer's number. Numbers rise in order of making.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TimerId(pub u64);

/// Something to do later.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timer<Action> {
    /// The tick in which it next falls due.
    pub due: Tick,
    /// The ticks between repeats, if it repeats.
    pub every: Option<Tick>,
    /// The entity whose removal cancels it.
    pub entity: Option<EntityId>,
    /// Opaque to the simulation.
    pub action: Action,
}

/// Every pending timer.
pub struct Timers<Action> {
    timers: FxHashMap<TimerId, Timer<Action>>,
    queue: BTreeSet<(Tick, TimerId)>,
    by_entity: FxHashMap<EntityId, SmallVec<[TimerId; 2]>>,
    last: TimerId,
}

impl<Action: Copy> Timers<Action> {
    /// No timers. The next one made is numbered after `last`.
    pub fn new(last: TimerId) -> Self {
        Self { timers: FxHashMap::default(), queue: BTreeSet::new(), by_entity: FxHashMap::default(), last }
    }

    /// The number of the last timer made.
    pub fn last(&self) -> TimerId {
        self.last
    }

    /// How many are pending.
    pub fn pending(&self) -> usize {
        self.timers.len()
    }

    /// Adds a new timer.
    pub fn start(&mut self, timer: Timer<Action>) -> TimerId {
        self.last.0 += 1;
        self.restore(self.last, timer);
        self.last
    }

    /// Adds a timer under the number that it had before.
    pub fn restore(&mut self, id: TimerId, timer: Timer<Action>) {
        self.timers.insert(id, timer);
        self.queue.insert((timer.due, id));
        if let Some(entity) = timer.entity {
            self.by_entity.entry(entity).or_default().push(id);
        }
    }

    /// Takes a timer out, if it is pending.
    pub fn cancel(&mut self, id: TimerId) -> Option<Timer<Action>> {
        let timer = self.timers.remove(&id)?;
        self.queue.remove(&(timer.due, id));
        if let Some(entity) = timer.entity
            && let Some(ids) = self.by_entity.get_mut(&entity)
        {
            ids.retain(|other| *other != id);
            if ids.is_empty() {
                self.by_entity.remove(&entity);
            }
        }
        Some(timer)
    }

    /// Whether an entity has any.
    #[inline]
    pub fn has_any(&self, entity: EntityId) -> bool {
        self.by_entity.contains_key(&entity)
    }

    /// The timers of one entity.
    pub fn of(&self, entity: EntityId) -> SmallVec<[(TimerId, Action); 2]> {
        self.by_entity.get(&entity).into_iter().flatten().map(|id| (*id, self.timers[id].action)).collect()
    }

    /// The next timer that is due by `tick`. One that repeats stays pending.
    pub fn next_due(&mut self, tick: Tick) -> Option<Timer<Action>> {
        let &(_, id) = self.queue.first().filter(|(due, _)| *due <= tick)?;
        let timer = self.timers.get_mut(&id)?;
        let Some(every) = timer.every else { return self.cancel(id) };
        timer.due = tick.saturating_add(every.max(1));
        self.queue.pop_first();
        self.queue.insert((timer.due, id));
        Some(*timer)
    }

    /// Every pending timer, in the order in which they will fall due.
    pub fn iter(&self) -> impl Iterator<Item = (TimerId, &Timer<Action>)> {
        self.queue.iter().map(|(_, id)| (*id, &self.timers[id]))
    }
}
