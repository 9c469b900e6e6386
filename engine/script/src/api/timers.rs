//! Timers: `:after`, `:every` and `:cancel`, and the world's own.

use reprise_packages::Problem;
use reprise_sim::{Handle, Timer, TimerId};

use super::Library;
use super::entities::living;
use crate::arguments::{Checked, Named};
use crate::failure::Place;
use crate::host::Host;
use crate::luau::{Anchor, Lua, Outcome, Table, Value};
use crate::program::PackageId;

const MAX_TIMERS: usize = 4_000_000;

/// What a timer does.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    /// A function, or the name of a method.
    pub callee: Anchor,
    /// A list of its arguments, with `nil`s, and their count.
    pub arguments: Option<(Anchor, u8)>,
    pub entity: Option<Handle>,
    pub owner: PackageId,
    /// Where it was set, if its method did not exist then.
    pub doubted: Option<Place>,
}

pub(super) fn install(world: Library, methods: Library) {
    world
        .add("after", |lua: &mut Lua, host: &Host| for_world(lua, host, false))
        .add("every", |lua: &mut Lua, host: &Host| for_world(lua, host, true));
    methods
        .add("after", |lua: &mut Lua, host: &Host| for_entity(lua, host, false))
        .add("every", |lua: &mut Lua, host: &Host| for_entity(lua, host, true));
    world.add("cancel", cancel_for_world);
    methods.add("cancel", cancel_for_entity);
}

impl Task {
    pub fn new<'l>(
        lua: &'l Lua,
        host: &Host,
        callee: Value<'l>,
        arguments: impl ExactSizeIterator<Item = Value<'l>>,
    ) -> Self {
        let count = arguments.len() as u8;
        let arguments = (count > 0).then(|| (host.anchors.add(lua, lua.list(arguments)), count));
        Self { callee: host.anchors.add(lua, callee), arguments, entity: None, owner: 0, doubted: None }
    }

    pub fn arguments<'l>(&self, lua: &'l Lua, host: &Host) -> impl ExactSizeIterator<Item = Value<'l>> + use<'l> {
        let (list, count) =
            self.arguments.map_or((None, 0), |(list, count)| (host.anchors.get(lua, list).table(), count));
        (0..count).map(move |index| list.map_or(Value::NIL, |list: Table| list.at(index.into())))
    }

    fn release(self, lua: &Lua, host: &Host) {
        self.arguments
            .into_iter()
            .map(|(list, _)| list)
            .chain([self.callee])
            .for_each(|anchor| host.anchors.release(lua, anchor));
    }
}

/// Starts a timer from the seconds, the callee and the arguments that lie on the stack from `first` on.
fn start(lua: &Lua, host: &Host, first: usize, entity: Option<Handle>, repeats: bool) -> Checked<TimerId> {
    let (ticks, callee) = (lua.named(first, "the seconds").ticks()?, lua.named(first + 1, "what to call"));
    let doubted = match callee.value.str().zip(entity) {
        Some((method, entity)) => {
            host.field(lua, host.entity(lua, entity), method).function().is_none().then(|| host.here(lua))
        }
        None => callee.function().map(|_| None)?,
    };
    if lua.height() > first + 200 || host.timers.borrow().pending() >= MAX_TIMERS {
        return Err(Problem::new("a timer takes at most 199 arguments, and at most 4,000,000 timers can be pending"));
    }
    let task = Task::new(lua, host, callee.value, (first + 2..lua.height() + 1).map(|place| lua.arg(place)));
    let (due, action) =
        (host.world.borrow().tick().saturating_add(ticks), Task { entity, owner: host.author(lua), doubted, ..task });
    Ok(host.timers.borrow_mut().start(Timer {
        due,
        every: repeats.then_some(ticks),
        entity: entity.map(|handle| handle.id),
        action,
    }))
}

fn for_world(lua: &mut Lua, host: &Host, repeats: bool) -> Outcome {
    host.may_change("a timer")?;
    lua.give(start(lua, host, 1, None, repeats)?.0 as f64)
}

fn for_entity(lua: &mut Lua, host: &Host, repeats: bool) -> Outcome {
    living(lua, host, "a timer")?.map(|handle| start(lua, host, 2, Some(handle), repeats)).transpose()?;
    Ok(0)
}

fn cancel_for_world(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("world.cancel")?;
    let id = lua.named(1, "the timer").optional(|given: Named| given.within(0.0..=f64::MAX))?;
    id.and_then(|id| host.timers.borrow_mut().cancel(TimerId(id as u64)))
        .inspect(|timer| timer.action.release(lua, host));
    Ok(0)
}

fn cancel_for_entity(lua: &mut Lua, host: &Host) -> Outcome {
    let method = lua.arg(2);
    living(lua, host, ":cancel")?
        .inspect(|handle| host.cancel_timers(lua, *handle, |callee| method.is_nil() || callee == method));
    Ok(0)
}

impl Host {
    #[inline]
    pub fn cancel_timers(&self, lua: &Lua, entity: Handle, wanted: impl Fn(Value) -> bool) {
        let timers = &mut *self.timers.borrow_mut();
        for (id, task) in
            timers.of(entity.id).into_iter().filter(|(_, task)| wanted(self.anchors.get(lua, task.callee)))
        {
            reprise_guard::check_deadline();
            timers.cancel(id);
            task.release(lua, self);
        }
    }

    pub fn run_timers(&self, lua: &mut Lua) -> Checked<()> {
        let tick = self.world.borrow().tick();
        while let Some(Timer { every, action: task, .. }) = { self.timers.borrow_mut().next_due(tick) } {
            let (callee, entity) =
                (self.anchors.get(lua, task.callee), task.entity.map(|handle| self.entity(lua, handle)));
            let kind = task.entity.map(|handle| self.world.borrow().kind_of(handle));
            let function = callee.str().zip(entity).map_or(callee, |(method, entity)| self.field(lua, entity, method));
            if let Some((method, kind)) = callee.str().zip(kind).filter(|_| function.function().is_none()) {
                let kinds = self.kinds.borrow();
                let known: Vec<_> =
                    kinds.get(kind).table.table(lua).named().into_iter().map(|(name, _)| name.text()).collect();
                let help = reprise_packages::did_you_mean(&method.text(), known.iter().map(|name| &**name));
                let problem = Problem::new(format!(
                    "a timer calls \"{}\", which is no method of {}",
                    method.text(),
                    kinds.get(kind).name
                ));
                return Err(self.placed(problem.help(help), task.doubted.unwrap_or(kinds.get(kind).author.place)));
            }
            let below = lua.height();
            [function]
                .into_iter()
                .chain(entity.map(Value::from))
                .chain(task.arguments(lua, self))
                .for_each(|value| lua.push(value));
            if every.is_none() {
                task.release(lua, self);
            }
            self.on_behalf(task.owner, kind, || lua.call(lua.height() - below - 1, Some(0)));
        }
        Ok(())
    }
}
