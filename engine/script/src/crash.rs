//! Turns what went wrong in Lua into a problem with a place, and decides which package is to blame.

use std::cell::RefCell;
use std::rc::Rc;

use reprise_luau::{Frame, Lua, LuaError, MEMORY_SPENT};
use reprise_packages::Problem;
use reprise_program::GAME;
use reprise_sim::WorldError;

use crate::context::Context;
use crate::modules::{Modules, Place};

const TRACEBACK_LINES: usize = 16;

/// The starts of Luau's own messages that newcomers meet, each with its way out.
const WAYS_OUT: [(&str, &str); 3] = [
    ("attempt to index vector with", "a vector cannot be changed; make another, as in self.pos = vec(3, self.pos.y)"),
    ("attempt to modify a readonly table", "built-in libraries are readonly, and so are kinds once loading ends"),
    ("cannot change a protected metatable", "the metatables of entities and of a package's globals are the engine's"),
];

fn with_way_out(cause: &str) -> Problem {
    let help = WAYS_OUT.iter().find(|(start, _)| cause.starts_with(start)).map(|(_, help)| help.to_string());
    Problem::new(cause).help(help)
}

/// A problem that has ended a VM, with what recovery needs to know. The VM is left in mid-tick, and must be dropped.
#[derive(Clone, Debug)]
pub struct Crash {
    /// What happened. Its package is the one to blame.
    pub problem: Problem,
    /// Whether it was the cap on time or memory, which another run might not hit.
    pub is_cap: bool,
    /// Whether playing the tick again with [`crate::Options::careful`] would find a better place.
    pub is_vague: bool,
    /// If a mod is blamed for calling into the game, the place in the game where it went wrong.
    pub place_in_game: Option<String>,
}

impl Crash {
    /// Whether something that all packages share ran out, so that whoever asked last may not be to blame.
    pub fn is_exhaustion(&self) -> bool {
        let of_world = [WorldError::Full, WorldError::TooManyContacts, WorldError::TooManyRigidPairs];
        self.problem.message == MEMORY_SPENT || of_world.iter().any(|error| error.to_string() == self.problem.message)
    }
}

impl From<Problem> for Crash {
    fn from(problem: Problem) -> Self {
        Self { problem, is_cap: false, is_vague: false, place_in_game: None }
    }
}

pub(crate) struct Blame {
    context: Rc<Context>,
    modules: Rc<Modules>,
    /// The last problem raised as a Lua error, with the text that Lua got. Its help would be lost with the text alone.
    raised: RefCell<Option<(String, Problem)>>,
}

impl Blame {
    pub fn new(context: Rc<Context>, modules: Rc<Modules>) -> Self {
        Self { context, modules, raised: RefCell::default() }
    }

    /// The text of the Lua error that stands for a binding's problem.
    pub fn raise(&self, lua: &Lua, problem: Problem) -> String {
        let place = self.modules.placed(problem.clone(), self.modules.here(lua)).place();
        let text = format!("{place}: {}", problem.message);
        *self.raised.borrow_mut() = Some((text.clone(), problem));
        text
    }

    /// Splits `package/file:line: cause`, which is how Luau places its own errors.
    fn split_place<'a>(&self, message: &'a str) -> Option<(Place, &'a str)> {
        let (place, cause) = message.split_once(": ")?;
        let (file, line) = place.rsplit_once(':')?;
        Some((self.modules.line_of(file, line.parse().ok()?)?, cause))
    }

    fn traceback(&self, frames: &[Frame]) -> Vec<String> {
        let line = |frame: &Frame| {
            let place = self.modules.describe(Place::of(frame));
            frame.function.as_ref().map_or(place.clone(), |function| format!("{place} in {function}"))
        };
        let mut lines: Vec<_> = frames.iter().filter(|it| self.modules.file_of(it.tag).is_some()).map(line).collect();
        lines.dedup();
        lines.truncate(TRACEBACK_LINES);
        lines
    }

    /// A mod on the stack is blamed before the game: it may have wrapped the game's function or handed it a bad value.
    pub fn of_error(&self, error: LuaError) -> Crash {
        let raised = self.raised.take().filter(|(text, _)| error.message.ends_with(text.as_str()) && !error.is_cap);
        let (named, cause) = self.split_place(&error.message).unzip();
        let problem = raised.map_or_else(|| with_way_out(cause.unwrap_or(&error.message)), |(_, problem)| problem);
        let culprit = self.modules.innermost(&error.frames, GAME + 1);
        let place = named.filter(|named| named.package() >= culprit.package().max(GAME)).unwrap_or(culprit);
        let mut problem = self.modules.placed(problem, place);
        problem.traceback = self.traceback(&error.frames);
        let innermost = self.modules.innermost(&error.frames, GAME);
        let is_called_by_mod = innermost.package() == GAME && place.package() > GAME;
        let place_in_game = is_called_by_mod.then(|| self.modules.describe(innermost));
        Crash { is_cap: error.is_cap, place_in_game, ..self.of_problem(problem) }
    }

    /// A problem that names no game or mod is that of the package whose handler or timer was running.
    pub fn of_problem(&self, mut problem: Problem) -> Crash {
        if problem.package.is_empty() || problem.package == "std" {
            let file = if problem.file.is_empty() { String::new() } else { format!("@std/{}", problem.file) };
            problem = problem.in_file(self.context.program.id(self.context.owner().max(GAME)), &file);
        }
        problem.into()
    }
}
