//! Keeps a game in step with its files.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use reprise_packages::{File, Origin, Package, Problem, Watch};
use reprise_vm::Program;

use crate::{Game, Home};

/// A file that is gone, empty or unreadable may be in the middle of a save. It has this long to come back.
const GRACE: Duration = Duration::from_millis(400);

/// Watches the packages that came from folders or zips.
pub struct LiveFiles {
    home: Home,
    watcher: Box<dyn Watch>,
    /// The packages as last read, whether or not they loaded.
    packages: Vec<Arc<Package>>,
    /// When to go ahead with files that look half saved.
    deadline: Option<Duration>,
}

fn looks_half_saved(old: &Package, new: &Package) -> bool {
    old.files
        .iter()
        .any(|(path, file)| !file.as_ref().is_empty() && new.files.get(path).is_none_or(|new| new.as_ref().is_empty()))
}

/// An editor may save between a cut and a paste. To go on from an empty script would drop all of its state.
fn emptied_script(old: &Package, new: &Package) -> Option<Problem> {
    let has_text = |file: &File| !file.as_ref().trim_ascii().is_empty();
    let (path, _) = new
        .files
        .iter()
        .find(|(path, file)| path.ends_with(".lua") && !has_text(file) && old.files.get(*path).is_some_and(has_text))?;
    let help = "to drop its code and state, leave a comment in it or delete it".to_string();
    Some(Problem::new("the file has become empty").in_file(new.id(), path).help(help))
}

/// The new package, with the old one's copy of each file that is unchanged. History keeps both.
fn sharing_files(mut new: Package, old: &Package) -> Package {
    for (path, file) in &mut new.files {
        if let Some(same) = old.files.get(path).filter(|it| it.hash == file.hash) {
            *file = same.clone();
        }
    }
    new
}

fn is_same(old: &Package, new: &Package) -> bool {
    let files =
        |package: &Package| package.files.iter().map(|(path, file)| (path.clone(), file.hash)).collect::<Vec<_>>();
    files(old) == files(new)
}

impl LiveFiles {
    /// Starts to watch a program's packages.
    pub fn new(home: &Home, program: &Program) -> Result<Self, Problem> {
        let paths = program
            .packages()
            .iter()
            .filter_map(|package| if let Origin::Path(path) = &package.origin { Some(path.as_path()) } else { None });
        let watcher = home.storage().watch(&Vec::from_iter(paths))?;
        Ok(Self { home: home.clone(), watcher, packages: program.packages().to_vec(), deadline: None })
    }

    /// Whether a save has begun, so that it is worth polling again very soon.
    pub fn is_busy(&self) -> bool {
        self.watcher.is_busy()
    }

    /// Every package, if a save has finished. One that changes nothing counts only `even_if_same`.
    /// `now` is the time since any fixed moment.
    pub fn saved(&mut self, now: Duration, even_if_same: bool) -> Option<Result<Vec<Arc<Package>>, Problem>> {
        let (is_saved, is_overdue) = (self.watcher.poll(), self.deadline.is_some_and(|deadline| now >= deadline));
        if !is_saved && !is_overdue {
            return None;
        }
        let reread = |package: &Arc<Package>| match &package.origin {
            Origin::Path(path) => Ok(Arc::new(sharing_files(Package::open(self.home.storage(), path)?, package))),
            Origin::Bundled => Ok(package.clone()),
        };
        let read: Result<Vec<_>, Problem> = self.packages.iter().map(reread).collect();
        let pairs = || self.packages.iter().zip(read.iter().flatten());
        if (read.is_err() || pairs().any(|(old, new)| looks_half_saved(old, new))) && (is_saved || !is_overdue) {
            self.deadline = Some(now + GRACE);
            return None;
        }
        self.deadline = None;
        if read.is_ok() && !even_if_same && pairs().all(|(old, new)| is_same(old, new)) {
            return None;
        }
        if let Some(problem) = pairs().find_map(|(old, new)| emptied_script(old, new)) {
            return Some(Err(problem));
        }
        if let Ok(packages) = &read {
            self.packages.clone_from(packages);
        }
        Some(read)
    }

    /// Reloads the game if a save has finished. Returns whether it tried to.
    pub fn poll(&mut self, now: Duration, game: &mut Game) -> bool {
        let Some(read) = self.saved(now, game.fault().is_some()) else { return false };
        let choices = game.program().choices.clone();
        let program = read.and_then(|all| Program::new(all[0].clone(), all[1].clone(), &all[2..], choices));
        match program {
            Ok(program) => game.reload(Rc::new(program.following(game.program()))),
            Err(problem) => game.halt(problem),
        }
        true
    }
}
