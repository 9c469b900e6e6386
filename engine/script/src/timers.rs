//! Timers: what each calls, and with what. `reprise_sim` has the order in which they fall due.

use std::cell::RefCell;

use reprise_luau::{Anchor, Anchors, Lua, Table, Value};
use reprise_packages::Problem;
use reprise_program::PackageId;
use reprise_sim::{self as sim, EntityId, Handle, KindId, Tick, Timer, TimerId};
use reprise_snapshot::{Holder, Merge, Val, View};
use serde::{Deserialize, Serialize};

use crate::heap::{Capture, Restore, damaged};
use crate::modules::Place;
use crate::values::Checked;

const MAX_TIMERS: usize = 4_000_000;
const MAX_ARGUMENTS: usize = 199;

/// For whom a timer runs.
#[derive(Clone, Copy)]
pub struct TimerOwner {
    /// The entity that it calls a method or a function of, and goes with.
    pub entity: Option<Handle>,
    /// The package that set it.
    pub package: PackageId,
    /// Where it was set, if its method did not exist then.
    pub doubted: Option<Place>,
}

/// What a timer does.
#[derive(Clone, Copy)]
struct Callback {
    /// A function, or the name of a method.
    callee: Anchor,
    /// A list of its arguments, with `nil`s, and their count.
    arguments: Option<(Anchor, u8)>,
    owner: TimerOwner,
}

/// The timers of one VM.
pub struct Timers {
    values: Anchors,
    queue: RefCell<sim::Timers<Callback>>,
}

/// The arguments of a timer.
pub(crate) struct ArgumentList<'l>(Option<Table<'l>>, u8);

/// A timer that has fallen due.
pub(crate) struct Due<'l> {
    pub callee: Value<'l>,
    pub arguments: ArgumentList<'l>,
    pub owner: TimerOwner,
}

#[derive(Serialize, Deserialize)]
struct SavedCallback {
    callee: Val,
    arguments: Vec<Val>,
    package: PackageId,
}

/// It is part of the save format.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTimers {
    pending: Vec<(TimerId, Timer<SavedCallback>)>,
    last: TimerId,
}

fn with_action<Old, New>(timer: &Timer<Old>, action: New) -> Timer<New> {
    Timer { due: timer.due, every: timer.every, entity: timer.entity, action }
}

impl<'l> ArgumentList<'l> {
    pub fn iter(&self) -> impl Iterator<Item = Value<'l>> + use<'l> {
        let list = self.0;
        (0..self.1).map(move |index| list.map_or(Value::NIL, |list| list.at(index.into())))
    }
}

impl Timers {
    pub(crate) fn new(lua: &Lua) -> Self {
        Self { values: Anchors::new(lua), queue: sim::Timers::new(TimerId(0)).into() }
    }

    fn callback<'l>(
        &self,
        lua: &'l Lua,
        callee: Value<'l>,
        arguments: impl ExactSizeIterator<Item = Value<'l>>,
        owner: TimerOwner,
    ) -> Callback {
        let count = arguments.len() as u8;
        let arguments = if count > 0 { Some((self.values.add(lua, lua.list(arguments)), count)) } else { None };
        Callback { callee: self.values.add(lua, callee), arguments, owner }
    }

    fn arguments<'l>(&self, lua: &'l Lua, callback: &Callback) -> ArgumentList<'l> {
        match callback.arguments {
            Some((list, count)) => ArgumentList(self.values.get(lua, list).table(), count),
            None => ArgumentList(None, 0),
        }
    }

    fn release(&self, lua: &Lua, callback: Callback) {
        if let Some((list, _)) = callback.arguments {
            self.values.release(lua, list);
        }
        self.values.release(lua, callback.callee);
    }

    /// Starts a timer that falls due at one tick, and perhaps every so many after.
    pub fn start<'l>(
        &self,
        lua: &'l Lua,
        (due, every): (Tick, Option<Tick>),
        callee: Value<'l>,
        arguments: impl ExactSizeIterator<Item = Value<'l>>,
        owner: TimerOwner,
    ) -> Checked<TimerId> {
        if arguments.len() > MAX_ARGUMENTS || self.queue.borrow().pending() >= MAX_TIMERS {
            let message = "a timer takes at most 199 arguments, and at most 4,000,000 timers can be pending";
            return Err(Problem::new(message));
        }
        let action = self.callback(lua, callee, arguments, owner);
        Ok(self.queue.borrow_mut().start(Timer { due, every, entity: owner.entity.map(|it| it.id), action }))
    }

    /// Cancels a timer, if it is pending.
    pub fn cancel(&self, lua: &Lua, id: TimerId) {
        if let Some(timer) = self.queue.borrow_mut().cancel(id) {
            self.release(lua, timer.action);
        }
    }

    /// Cancels an entity's timers that call `callee`, or with `nil`, all.
    #[inline]
    pub fn cancel_of(&self, lua: &Lua, entity: EntityId, callee: Value) {
        if !self.queue.borrow().has_any(entity) {
            return;
        }
        let own = self.queue.borrow().of(entity);
        for (id, callback) in own {
            reprise_guard::check_deadline();
            if callee.is_nil() || self.values.get(lua, callback.callee) == callee {
                self.cancel(lua, id);
            }
        }
    }

    /// The next timer that is due by `tick`. One that does not repeat is then gone.
    pub(crate) fn next_due<'l>(&self, lua: &'l Lua, tick: Tick) -> Option<Due<'l>> {
        let Timer { every, action, .. } = self.queue.borrow_mut().next_due(tick)?;
        let (callee, arguments) = (self.values.get(lua, action.callee), self.arguments(lua, &action));
        if every.is_none() {
            self.release(lua, action);
        }
        Some(Due { callee, arguments, owner: action.owner })
    }

    pub(crate) fn capture<'l>(&self, lua: &'l Lua, heap: &mut Capture<'_, 'l>) -> SavedTimers {
        let queue = self.queue.borrow();
        let mut pending = Vec::with_capacity(queue.pending());
        for (id, timer) in queue.iter() {
            let callee = heap.value(self.values.get(lua, timer.action.callee));
            let arguments = self.arguments(lua, &timer.action).iter().map(|it| heap.value(it)).collect();
            let saved = SavedCallback { callee, arguments, package: timer.action.owner.package };
            pending.push((id, with_action(timer, saved)));
        }
        SavedTimers { pending, last: queue.last() }
    }

    /// `handle_of` finds a living entity.
    pub(crate) fn restore<'l>(
        &self,
        lua: &'l Lua,
        saved: &SavedTimers,
        heap: &Restore<'_, 'l>,
        handle_of: impl Fn(EntityId) -> Option<Handle>,
    ) -> Checked<()> {
        let mut queue = sim::Timers::new(saved.last);
        for (id, timer) in &saved.pending {
            let entity = timer.entity.map(|id| handle_of(id).ok_or_else(damaged)).transpose()?;
            let owner = TimerOwner { entity, package: timer.action.package, doubted: None };
            let arguments = timer.action.arguments.iter().map(|argument| heap.value(*argument));
            let callback = self.callback(lua, heap.value(timer.action.callee), arguments, owner);
            queue.restore(*id, with_action(timer, callback));
        }
        self.queue.replace(queue);
        Ok(())
    }
}

impl SavedCallback {
    fn values(&self) -> impl Iterator<Item = Val> {
        self.arguments.iter().copied().chain([self.callee])
    }
}

impl SavedTimers {
    pub fn is_valid(&self, view: View) -> bool {
        self.pending.iter().all(|(_, Timer { action, .. })| {
            usize::from(action.package) < view.blueprint.versions.len()
                && action.arguments.len() <= u8::MAX.into()
                && action.values().all(|value| view.is_value(value))
        })
    }

    /// A timer goes with its package, its entity or what it calls. `old_kind` is that of an entity which lives on.
    pub fn merge(self, merge: &mut Merge, old_kind: impl Fn(EntityId) -> Option<KindId>) -> Self {
        let carry = |(id, timer): (TimerId, Timer<SavedCallback>)| {
            let package = merge.package(timer.action.package)?;
            let kind = match timer.entity {
                Some(entity) => Some(old_kind(entity)?.index()),
                None => None,
            };
            let callee = merge.carry_callee(timer.action.callee, kind)?;
            let arguments = timer.action.arguments.iter().map(|argument| merge.carry(*argument)).collect();
            Some((id, with_action(&timer, SavedCallback { callee, arguments, package })))
        };
        Self { pending: self.pending.into_iter().filter_map(carry).collect(), last: self.last }
    }

    pub fn holders(&self, view: View) -> impl Iterator<Item = Holder> {
        self.pending.iter().flat_map(move |(_, Timer { action, .. })| {
            let package = &view.blueprint.versions[usize::from(action.package)].id;
            let holder = |object| Holder { object, name: "a timer".into(), package: package.clone() };
            action.values().filter_map(Val::object).map(holder)
        })
    }
}
