//! `on`, `off` and `emit`.

use reprise_packages::Problem;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Library;
use crate::host::{Host, Phase};
use crate::luau::{Anchor, Lua, Outcome, Value};
use crate::program::PackageId;

const MAX_HANDLERS: usize = 100_000;
const MAX_EVENTS: usize = 100_000;
const MAX_NAME: usize = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Handler {
    pub function: Anchor,
    pub package: PackageId,
    /// One added in play is state. One added while loading comes back with the code.
    pub from_play: bool,
}

#[derive(Default)]
pub(crate) struct Events {
    pub handlers: FxHashMap<Box<[u8]>, Vec<Handler>>,
}

impl Events {
    fn check_room(&self, event: &str) -> Result<(), Problem> {
        match self.handlers.get(event.as_bytes()) {
            Some(handlers) if handlers.len() >= MAX_HANDLERS => {
                Err(Problem::new(format!("\"{event}\" would have more than 100,000 handlers")))
            }
            None if self.handlers.len() >= MAX_EVENTS || event.len() > MAX_NAME => {
                Err(Problem::new("at most 100,000 events have handlers, each with a name of at most 1,000 bytes"))
            }
            _ => Ok(()),
        }
    }

    pub fn add(&mut self, event: &[u8], handler: Handler) {
        let handlers = self.handlers.entry(event.into()).or_default();
        // Load order is by package, even for a module that a later package is the first to require.
        let place = if handler.from_play {
            handlers.len()
        } else {
            handlers.partition_point(|other| other.package <= handler.package)
        };
        handlers.insert(place, handler);
    }
}

pub(super) fn install(globals: Library) {
    globals.add("on", on).add("off", off).add("emit", emit);
}

impl Host {
    /// Calls the handlers that `wanted` packages have for an event, with the values on top of the stack, and pops those.
    pub fn emit(&self, lua: &mut Lua, event: &[u8], arguments: usize, wanted: impl Fn(PackageId) -> bool) {
        let below = lua.height() - arguments;
        let mut packages: SmallVec<[PackageId; 8]> = SmallVec::new();
        // On the stack they are safe from a handler that adds or removes others.
        for handler in
            self.events.borrow().handlers.get(event).into_iter().flatten().filter(|handler| wanted(handler.package))
        {
            lua.push(self.anchors.get(lua, handler.function));
            packages.push(handler.package);
        }
        for (index, package) in packages.into_iter().enumerate() {
            lua.push(lua.arg(below + arguments + index + 1));
            (1..=arguments).for_each(|argument| lua.push(lua.arg(below + argument)));
            self.on_behalf(if package == crate::program::STD { self.owner.get() } else { package }, None, || {
                lua.call(arguments, Some(0))
            });
        }
        lua.truncate(below);
    }
}

fn on(lua: &mut Lua, host: &Host) -> Outcome {
    let (event, function) = (lua.named(1, "the event").text()?, lua.named(2, "the handler").function()?);
    let from_play = host.phase.get() != Phase::Loading;
    let package = if from_play { host.may_change("on").map(|()| host.author(lua))? } else { host.definer(lua).package };
    host.events.borrow().check_room(&event)?;
    if !from_play {
        let (roots, key) =
            (host.known.roots.table(lua), lua.str(format!("on {}/{event}", host.program.package(package).id())));
        let list = roots.get(key).table().unwrap_or_else(|| lua.table(0, 0));
        list.set(lua, list.items().count() + 1, function);
        roots.set(lua, key, list);
    }
    let handler = Handler { function: host.anchors.add(lua, function), package, from_play };
    host.events.borrow_mut().add(event.as_bytes(), handler);
    lua.give(function)
}

fn off(lua: &mut Lua, host: &Host) -> Outcome {
    host.may_change("off")?;
    let (event, function) = (lua.named(1, "the event").text()?, Value::from(lua.named(2, "the handler").function()?));
    let events = &mut *host.events.borrow_mut();
    let Some(handlers) = events.handlers.get_mut(event.as_bytes()) else { return Ok(0) };
    match handlers.iter().rposition(|handler| host.anchors.get(lua, handler.function) == function) {
        Some(place) if handlers[place].from_play => host.anchors.release(lua, handlers.remove(place).function),
        Some(_) => {
            return Err(Problem::new(
                "off takes away only handlers that were added in play; give this one a condition",
            ));
        }
        None => {}
    }
    if handlers.is_empty() {
        events.handlers.remove(event.as_bytes());
    }
    Ok(0)
}

fn emit(lua: &mut Lua, host: &Host) -> Outcome {
    if host.phase.get() == Phase::Watching {
        host.may_change("emit")?;
    }
    let event: SmallVec<[u8; 32]> = lua.named(1, "the event").text()?.as_bytes().into();
    host.emit(lua, &event, lua.height() - 1, |_| true);
    Ok(0)
}
