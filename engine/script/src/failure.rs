//! Turns what went wrong in Lua into a problem with a place, and decides which package is to blame.

use reprise_packages::Problem;
use reprise_sim::WorldError;

use crate::host::Host;
use crate::luau::{Frame, Lua, MEMORY_SPENT, Trouble};
use crate::program::{GAME, PackageId};

const TRACEBACK_LINES: usize = 16;

/// The starts of Luau's own messages that newcomers meet, each with its way out.
const WAYS_OUT: [(&str, &str); 3] = [
    ("attempt to index vector with", "a vector cannot be changed; make another, as in self.pos = vec(3, self.pos.y)"),
    ("attempt to modify a readonly table", "built-in libraries are readonly, and so are kinds once loading ends"),
    ("cannot change a protected metatable", "the metatables of entities and of a package's globals are the engine's"),
];

fn with_way_out(cause: &str) -> Problem {
    Problem::new(cause)
        .help(WAYS_OUT.iter().find(|(start, _)| cause.starts_with(start)).map(|(_, help)| help.to_string()))
}

/// Why a VM cannot go on. It is left in the middle of a tick, and must be dropped.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What happened. Its package is the one to blame.
    pub problem: Problem,
    /// Whether it was the cap on time or memory, which another run might not hit.
    pub is_cap: bool,
    /// Whether playing the tick again with [`crate::Options::careful`] would find a better place.
    pub is_vague: bool,
    /// If a mod is blamed for calling into the game, the place in the game where it went wrong.
    pub place_in_game: Option<String>,
}

impl Failure {
    /// Whether something that all packages share ran out, so that whoever asked last may not be to blame.
    pub fn is_exhaustion(&self) -> bool {
        let of_world = [WorldError::Full, WorldError::TooManyContacts, WorldError::TooManyRigidPairs]
            .map(|error| error.to_string());
        self.problem.message == MEMORY_SPENT || of_world.contains(&self.problem.message)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self { problem, is_cap: false, is_vague: false, place_in_game: None }
    }
}

/// A line of a loaded file.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Place {
    pub tag: usize,
    pub line: u32,
}

impl Host {
    /// The innermost running line of a game or a mod, or failing that, of the standard library.
    pub fn here(&self, lua: &Lua) -> Place {
        self.pick(&lua.frames(), GAME)
    }

    /// The innermost running line of the package whose file is loading. What another's helper defines for it is its own.
    pub fn defining_line(&self, lua: &Lua) -> Place {
        let package = self.modules.borrow().loading_package();
        let own =
            |frame: &Frame| self.file_of(frame.tag).is_some_and(|(of, _)| package.is_none_or(|package| of == package));
        lua.frames().into_iter().find(own).map_or(Place::default(), |frame| Place { tag: frame.tag, line: frame.line })
    }

    /// The first frame of a package at or after `least` in the load order, or else the first of any.
    fn pick(&self, frames: &[Frame], least: PackageId) -> Place {
        let from = |least: PackageId| frames.iter().find(|frame| frame.tag as PackageId >= least);
        let frame = from(least)
            .or_else(|| from(GAME))
            .or_else(|| frames.iter().find(|frame| self.file_of(frame.tag).is_some()));
        frame.map_or(Place::default(), |frame| Place { tag: frame.tag, line: frame.line })
    }

    /// Puts a problem at a place, unless it has one.
    pub fn placed(&self, problem: Problem, place: Place) -> Problem {
        match self.file_of(place.tag).filter(|_| problem.file.is_empty()) {
            Some((package, path)) => problem.in_file(self.program.package(package).id(), &path).at_line(place.line),
            None => problem,
        }
    }

    /// The text of the Lua error that stands for a binding's problem.
    pub fn raise(&self, lua: &Lua, problem: Problem) -> String {
        let text = format!("{}: {}", self.placed(problem.clone(), self.here(lua)).place(), problem.message);
        *self.raised.borrow_mut() = Some((text.clone(), problem));
        text
    }

    /// Splits `package/file:line: cause`, which is how Luau places its own errors.
    fn split_place<'a>(&self, message: &'a str) -> Option<(Place, &'a str)> {
        let (place, cause) = message.split_once(": ")?;
        let (file, line) = place.rsplit_once(':')?;
        Some((Place { tag: self.modules.borrow().tag_of(file)?, line: line.parse().ok()? }, cause))
    }

    /// A mod on the stack is blamed before the game: it may have wrapped the game's function or handed it a bad value.
    pub fn explain(&self, trouble: Trouble) -> Failure {
        let raised = self.raised.take().filter(|(text, _)| trouble.message.ends_with(text.as_str()) && !trouble.is_cap);
        let (named, cause) = self.split_place(&trouble.message).unzip();
        let problem = raised.map_or_else(|| with_way_out(cause.unwrap_or(&trouble.message)), |(_, problem)| problem);
        let culprit = self.pick(&trouble.frames, GAME + 1);
        let place =
            named.filter(|named| named.tag as PackageId >= (culprit.tag as PackageId).max(GAME)).unwrap_or(culprit);
        let mut problem = self.placed(problem, place);
        let calls = trouble.frames.iter().filter(|frame| self.file_of(frame.tag).is_some()).map(|frame| {
            let place = self.placed(Problem::default(), Place { tag: frame.tag, line: frame.line }).place();
            frame.function.as_ref().map_or(place.clone(), |function| format!("{place} in {function}"))
        });
        problem.traceback = calls.collect();
        problem.traceback.dedup();
        problem.traceback.truncate(TRACEBACK_LINES);
        let innermost = Some(self.pick(&trouble.frames, GAME))
            .filter(|it| it.tag as PackageId == GAME && place.tag as PackageId > GAME);
        let place_in_game = innermost.map(|it| self.placed(Problem::default(), it).place());
        Failure { is_cap: trouble.is_cap, place_in_game, ..self.blame(problem) }
    }

    /// A problem that names no game or mod is that of the package whose handler or timer was running.
    pub fn blame(&self, mut problem: Problem) -> Failure {
        if problem.package.is_empty() || problem.package == "std" {
            let file = if problem.file.is_empty() { String::new() } else { format!("@std/{}", problem.file) };
            problem = problem.in_file(self.program.package(self.owner.get().max(GAME)).id(), &file);
        }
        Failure { is_vague: self.entities.invalid.get(), ..problem.into() }
    }
}
