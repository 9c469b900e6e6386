//! Event handlers. One added while loading comes back with the code, and one added in play is state.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use reprise_luau::{Anchor, Anchors, Function, Lua};
use reprise_packages::Problem;
use reprise_program::{PackageId, STD};
use reprise_snapshot::{Holder, Merge, Val, View};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::context::Context;
use crate::heap::{Capture, Restore};
use crate::values::Checked;

const MAX_HANDLERS: usize = 100_000;
const MAX_EVENTS: usize = 100_000;
const MAX_NAME: usize = 1000;

#[derive(Clone, Copy)]
struct Handler {
    function: Anchor,
    package: PackageId,
    is_from_play: bool,
}

/// The handlers of one VM.
pub struct Events {
    context: Rc<Context>,
    functions: Anchors,
    /// By event, in the order in which they run.
    handlers: RefCell<FxHashMap<Box<[u8]>, Vec<Handler>>>,
}

#[derive(Serialize, Deserialize)]
struct SavedHandler {
    event: Vec<u8>,
    package: PackageId,
    function: Val,
}

/// The handlers that were added in play. It is part of the save format.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedEvents(Vec<SavedHandler>);

impl Events {
    pub(crate) fn new(lua: &Lua, context: Rc<Context>) -> Self {
        Self { context, functions: Anchors::new(lua), handlers: RefCell::default() }
    }

    /// The handlers of an event, if there is room for one more.
    fn with_room(&self, event: &str) -> Checked<RefMut<'_, Vec<Handler>>> {
        let all = self.handlers.borrow_mut();
        if (all.len() >= MAX_EVENTS || event.len() > MAX_NAME) && !all.contains_key(event.as_bytes()) {
            return Err(Problem::new("at most 100,000 events have handlers, each with a name of at most 1,000 bytes"));
        }
        let handlers = RefMut::map(all, |all| all.entry(event.as_bytes().into()).or_default());
        if handlers.len() >= MAX_HANDLERS {
            return Err(Problem::new(format!("\"{event}\" would have more than 100,000 handlers")));
        }
        Ok(handlers)
    }

    /// Adds a handler while a package loads.
    pub fn define<'l>(&self, lua: &'l Lua, event: &str, function: Function<'l>, package: PackageId) -> Checked<()> {
        let mut handlers = self.with_room(event)?;
        // Under the roots, what it has captured is in every snapshot.
        let (roots, key) = (self.context.roots(lua), format!("on {}/{event}", self.context.program.id(package)));
        let list = roots.field(lua, &key).table().unwrap_or_else(|| lua.table(0, 0));
        list.set(lua, list.items().count() + 1, function);
        roots.set_field(lua, &key, list);
        let function = self.functions.add(lua, function);
        // Load order is by package, even for a module that a later package is the first to require.
        let place = handlers.partition_point(|other| other.package <= package);
        handlers.insert(place, Handler { function, package, is_from_play: false });
        Ok(())
    }

    /// Adds a handler in play.
    pub fn add<'l>(&self, lua: &'l Lua, event: &str, function: Function<'l>, package: PackageId) -> Checked<()> {
        let mut handlers = self.with_room(event)?;
        let function = self.functions.add(lua, function);
        handlers.push(Handler { function, package, is_from_play: true });
        Ok(())
    }

    /// Takes away the last handler of an event that is that function, if there is one.
    pub fn remove<'l>(&self, lua: &'l Lua, event: &str, function: Function<'l>) -> Checked<()> {
        let all = &mut *self.handlers.borrow_mut();
        let Some(handlers) = all.get_mut(event.as_bytes()) else { return Ok(()) };
        let is_it = |handler: &Handler| self.functions.get(lua, handler.function) == function.into();
        let Some(place) = handlers.iter().rposition(is_it) else { return Ok(()) };
        if !handlers[place].is_from_play {
            let message = "off takes away only handlers that were added in play; give this one a condition";
            return Err(Problem::new(message));
        }
        self.functions.release(lua, handlers.remove(place).function);
        if handlers.is_empty() {
            all.remove(event.as_bytes());
        }
        Ok(())
    }

    /// Calls an event's handlers with that many values from the top of the stack, and pops those.
    pub fn emit(&self, lua: &mut Lua, event: &[u8], arguments: usize) {
        self.emit_to(lua, event, arguments, |_| true);
    }

    /// As [`Self::emit`], for the handlers of the packages that are `wanted`.
    pub fn emit_to(&self, lua: &mut Lua, event: &[u8], arguments: usize, wanted: impl Fn(PackageId) -> bool) {
        let below = lua.height() - arguments;
        let mut packages: SmallVec<[PackageId; 8]> = SmallVec::new();
        // On the stack they are safe from a handler that adds or removes others.
        for handler in self.handlers.borrow().get(event).into_iter().flatten().filter(|it| wanted(it.package)) {
            lua.push(self.functions.get(lua, handler.function));
            packages.push(handler.package);
        }
        for (index, package) in packages.into_iter().enumerate() {
            lua.push(lua.arg(below + arguments + index + 1));
            lua.push_all((1..=arguments).map(|argument| lua.arg(below + argument)));
            let owner = if package == STD { self.context.owner() } else { package };
            self.context.on_behalf(owner, None, || lua.call(arguments, Some(0)));
        }
        lua.truncate(below);
    }

    pub(crate) fn capture<'l>(&self, lua: &'l Lua, heap: &mut Capture<'_, 'l>) -> SavedEvents {
        let all = self.handlers.borrow();
        let mut added = Vec::new();
        for (event, handlers) in all.iter() {
            added.extend(handlers.iter().filter(|it| it.is_from_play).map(|handler| (event, handler)));
        }
        // The sort is stable, so each event's handlers keep their order.
        added.sort_by_key(|(event, _)| *event);
        let saved = added.into_iter().map(|(event, handler)| SavedHandler {
            event: event.to_vec(),
            package: handler.package,
            function: heap.value(self.functions.get(lua, handler.function)),
        });
        SavedEvents(saved.collect())
    }

    pub(crate) fn restore<'l>(&self, lua: &'l Lua, saved: &SavedEvents, heap: &Restore<'_, 'l>) {
        for SavedHandler { event, package, function } in &saved.0 {
            let function = self.functions.add(lua, heap.value(*function));
            let handler = Handler { function, package: *package, is_from_play: true };
            self.handlers.borrow_mut().entry(event.as_slice().into()).or_default().push(handler);
        }
    }
}

impl SavedEvents {
    pub fn is_valid(&self, view: View) -> bool {
        self.0.iter().all(|it| usize::from(it.package) < view.blueprint.versions.len() && view.is_value(it.function))
    }

    /// A handler goes with its package or its function.
    pub fn merge(self, merge: &mut Merge) -> Self {
        let carry = |handler: SavedHandler| {
            let package = merge.package(handler.package)?;
            Some(SavedHandler { event: handler.event, package, function: merge.carry_callee(handler.function, None)? })
        };
        Self(self.0.into_iter().filter_map(carry).collect())
    }

    pub fn holders(&self, view: View) -> impl Iterator<Item = Holder> {
        self.0.iter().filter_map(move |handler| {
            let package = view.blueprint.versions[usize::from(handler.package)].id.clone();
            Some(Holder { object: handler.function.object()?, name: "a handler".into(), package })
        })
    }
}
