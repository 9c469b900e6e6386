//! Which line of which package is running, or is to answer for something.

use std::rc::Rc;

use reprise_luau::{Frame, Lua};
use reprise_packages::Problem;
use reprise_program::{GAME, PackageId};

use super::{FILE_SHIFT, Modules, Realm, Source};

/// A line of a loaded file.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    tag: usize,
    line: u32,
}

/// Who wrote a definition, and where.
#[derive(Clone, Copy)]
pub struct Author {
    /// The package that was loading.
    pub package: PackageId,
    /// Its innermost running line.
    pub place: Place,
}

impl Place {
    pub(crate) fn of(frame: &Frame) -> Self {
        Self { tag: frame.tag, line: frame.line }
    }

    pub(crate) fn package(self) -> PackageId {
        self.tag as PackageId
    }
}

impl Modules {
    /// The file of a function with that tag, unless it is the engine's own.
    pub(crate) fn file_of(&self, tag: usize) -> Option<Rc<Source>> {
        self.source_at((tag >> FILE_SHIFT).checked_sub(1)?).filter(|source| source.realm != Realm::Engine)
    }

    /// A line of the file `package/path`, if that has been loaded.
    pub fn line_of(&self, file: &str, line: u32) -> Option<Place> {
        self.named(file).map(|source| Place { tag: source.tag, line })
    }

    /// The innermost running line of a game or a mod, or failing that, of the standard library.
    pub fn here(&self, lua: &Lua) -> Place {
        self.innermost(&lua.frames(), GAME)
    }

    /// The first frame of a package at or after `least` in the load order, or else the first of any.
    pub(crate) fn innermost(&self, frames: &[Frame], least: PackageId) -> Place {
        let from = |least: PackageId| frames.iter().find(|frame| Place::of(frame).package() >= least);
        let of_any = || frames.iter().find(|frame| self.file_of(frame.tag).is_some());
        from(least).or_else(|| from(GAME)).or_else(of_any).map_or(Place::default(), Place::of)
    }

    /// Who is defining something now: the package whose file is loading. What another's helper defines for it is its own.
    pub fn definer(&self, lua: &Lua) -> Author {
        let loading = self.running.borrow().last().map(|source| source.package);
        let is_own =
            |frame: &&Frame| self.file_of(frame.tag).is_some_and(|file| loading.is_none_or(|it| file.package == it));
        let place = lua.frames().iter().find(is_own).map_or(Place::default(), Place::of);
        Author { package: loading.unwrap_or(self.context.owner()), place }
    }

    /// Puts a problem at a place, unless it has one.
    pub fn placed(&self, problem: Problem, place: Place) -> Problem {
        match self.file_of(place.tag).filter(|_| problem.file.is_empty()) {
            Some(file) => problem.in_file(self.context.program.id(file.package), &file.path).at_line(place.line),
            None => problem,
        }
    }

    /// A place as `package/path:line`.
    pub(crate) fn describe(&self, place: Place) -> String {
        self.placed(Problem::default(), place).place()
    }
}
