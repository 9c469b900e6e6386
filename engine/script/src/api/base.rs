//! What replaces parts of Luau's own library: `print`, random numbers, globals, and a watch on coroutines.

use reprise_packages::Problem;
use reprise_sim::Random;

use super::Library;
use crate::Plain;
use crate::arguments::Named;
use crate::entity::identify;
use crate::failure::Place;
use crate::host::{Host, Phase};
use crate::luau::{Anchor, Lua, Outcome, Value};
use crate::modules::set_global;

const MAX_PRINTED: usize = 64 << 20;
/// Whole numbers are exact up to here.
const MAX_EXACT: f64 = 9_007_199_254_740_992.0;

/// The coroutines and iterators made since Lua was entered, none of which a snapshot could hold.
#[derive(Default)]
pub(crate) struct Fleeting {
    made: Vec<(Anchor, Place)>,
}

impl Fleeting {
    /// Forgets the last one made if it is `iterator`, which a `for` is about to use up.
    #[inline]
    pub fn consume(&mut self, lua: &Lua, host: &Host, iterator: Value) {
        let used =
            self.made.pop_if(|(anchor, _)| host.anchors.get(lua, *anchor) == iterator && iterator.function().is_some());
        used.inspect(|(anchor, _)| host.anchors.release(lua, *anchor));
    }

    /// Lets go of them all. Returns the address of each that has not finished, with where it was made.
    pub fn unfinished(&mut self, lua: &Lua, host: &Host) -> Vec<(usize, Place)> {
        let made = self.made.drain(..).filter_map(|(anchor, place)| {
            let value = host.anchors.get(lua, anchor);
            host.anchors.release(lua, anchor);
            // A snapshot keeps only that it has finished, and not how.
            unwrapped(value).close_if_finished();
            value.address().filter(|_| !is_spent(value)).zip(Some(place))
        });
        made.collect()
    }
}

/// The coroutine behind a function from `coroutine.wrap`, or else the value itself.
fn unwrapped(value: Value) -> Value {
    let native = value.function().filter(|function| function.code().is_none());
    native.and_then(|function| function.slots().next()).unwrap_or(value)
}

/// Whether it is a coroutine that has finished, or `coroutine.wrap`'s function for one.
pub(crate) fn is_spent(value: Value) -> bool {
    unwrapped(value).is_finished_thread()
}

pub(super) fn install(globals: Library, internals: Library) {
    globals.add("print", print).library("math").add("random", random).add("randomseed", random_seed);
    globals.library("table").set("foreach", Value::NIL).set("foreachi", Value::NIL).add("clear", clear);
    internals.add("note_fleeting", note_fleeting);
    internals.library("globals").set("__metatable", false).set("__index", globals.table).add("__newindex", new_global);
}

fn print(lua: &mut Lua, host: &Host) -> Outcome {
    let mut line = String::new();
    let check_room = |bytes: usize| {
        let is_full = host.output.borrow().printed + bytes + size_of::<String>() > MAX_PRINTED;
        if is_full { Err(Problem::new("one tick printed more than 64 MiB")) } else { Ok(()) }
    };
    for place in 1..=lua.height() {
        lua.push_shown(place);
        if let Some(text) = lua.top().str() {
            check_room(line.len() + text.bytes().len())?;
            line.extend([if place > 1 { "\t" } else { "" }, &text.text()]);
        }
        lua.truncate(lua.height() - 1);
    }
    check_room(line.len())?;
    let output = &mut *host.output.borrow_mut();
    output.printed += line.len() + size_of::<String>();
    output.prints.push(line);
    Ok(0)
}

impl Host {
    /// The stream that the running code draws from. Only play uses the game's own.
    #[inline]
    pub fn with_random<T>(&self, draw: impl FnOnce(&mut Random) -> T) -> T {
        match self.phase.get() {
            Phase::Playing => draw(&mut self.play.borrow_mut().random),
            Phase::Drawing => draw(&mut self.stage.borrow_mut().random),
            Phase::Loading | Phase::Watching => draw(&mut self.side_random.borrow_mut()),
        }
    }
}

fn random(lua: &mut Lua, host: &Host) -> Outcome {
    let limit = |place| lua.named(place, "a limit of math.random").within(-MAX_EXACT..=MAX_EXACT).map(f64::trunc);
    let (low, high) = match lua.height() {
        0 => return lua.give(host.with_random(Random::unit)),
        1 => (1.0, limit(1)?),
        _ => (limit(1)?, limit(2)?),
    };
    if low > high {
        return Err(Problem::new(format!("math.random has no whole number from {low} to {high}")));
    }
    lua.give(low + (host.with_random(Random::unit) * (high - low + 1.0)).floor())
}

fn random_seed(lua: &mut Lua, host: &Host) -> Outcome {
    let seed = lua.named(1, "the seed").within(f64::MIN..=f64::MAX)?;
    host.with_random(|random| *random = Random::new(seed.to_bits()));
    Ok(0)
}

fn clear(lua: &mut Lua, _: &Host) -> Outcome {
    let table = lua.named(1, "the argument of table.clear").table()?;
    if table.is_frozen() || identify(table.into()).is_some() {
        return Err(Problem::new("table.clear cannot empty an entity or a readonly table"));
    }
    table.clear(lua);
    Ok(0)
}

fn new_global(lua: &mut Lua, _: &Host) -> Outcome {
    set_global(lua, lua.named(1, "the globals").table()?, lua.arg(2), lua.arg(3)).map(|()| 0)
}

fn note_fleeting(lua: &mut Lua, host: &Host) -> Outcome {
    if matches!(host.phase.get(), Phase::Playing | Phase::Loading) {
        host.fleeting.borrow_mut().made.push((host.anchors.add(lua, lua.arg(1)), host.here(lua)));
    }
    lua.give(lua.arg(1))
}

/// The shell's one way to ask something of the program that it runs in.
pub(super) fn request(lua: &mut Lua, host: &Host) -> Outcome {
    let request = Plain::read(lua, lua.named(1, "the request").optional(Named::table)?.into(), 1 << 20, &mut |_| {})?;
    host.output.borrow_mut().requests.push(request);
    Ok(0)
}
