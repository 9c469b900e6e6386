//! The user's data folder, and the files in it.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reprise_packages::Problem;

use crate::{Cartridge, disk};

/// The folder in a phone's data that `reprise dev --android` pushes to. Its file `launch` lists the ids of a game
/// and its mods, each of which is a zip there.
pub const PUSHED: &str = "dev";

/// Another process holds the lock only for one write, unless it has been stopped in that.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

/// `$REPRISE_HOME`, or the platform's data folder. Nothing is made until something is written.
#[derive(Clone)]
pub struct Home(pub PathBuf);

impl Home {
    /// The user's own. An exported game has one to itself.
    pub fn find(cartridge: Option<&Cartridge>) -> Self {
        let game = cartridge.and_then(|it| it.packages.first());
        let name = game.map_or("Reprise".into(), |game| format!("Reprise-{}", game.id()));
        let platform = || {
            directories::ProjectDirs::from("", "", &name).map_or_else(|| ".reprise".into(), |it| it.data_dir().into())
        };
        Self(std::env::var_os("REPRISE_HOME").filter(|path| !path.is_empty()).map_or_else(platform, PathBuf::from))
    }

    /// A file or a folder in it.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// The save from which a game offers to continue.
    pub fn save(&self, game: &str) -> PathBuf {
        self.path(format!("saves/{game}.save"))
    }

    /// Replaces a file in it in one step.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        disk::replace(&self.path(name), &[bytes])
    }

    /// The text of a note that was left for the next start. The note is then gone.
    pub fn take_note(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.path(name)).ok().filter(|_| std::fs::remove_file(self.path(name)).is_ok())
    }

    /// Keeps every other process from changing a file in it, until the result is dropped. To read, change and
    /// write a file under it loses none of their writes. It must not be taken twice.
    pub(crate) fn lock(&self) -> Result<fs::File, Problem> {
        let (path, start) = (self.path("lock"), Instant::now());
        let lock = || {
            fs::create_dir_all(&self.0)?;
            let file = fs::File::options().create(true).append(true).read(true).open(&path)?;
            while let Err(TryLockError::WouldBlock) = file.try_lock() {
                if start.elapsed() > LOCK_PATIENCE {
                    return Err(io::Error::other("another Reprise is holding it"));
                }
                std::thread::sleep(Duration::from_millis(1));
            }
            // Where the file system has no locks, to write without one is better than not to write.
            Ok(file)
        };
        lock().map_err(|error| disk::about(&path, format!("cannot write it: {error}")))
    }
}

/// What a file holds, or the default if there is none. One that cannot be read is copied aside, since it will be replaced.
pub(crate) fn read_or_set_aside<T: Default>(
    path: &Path,
    read: impl FnOnce(&Path) -> Result<T, Problem>,
) -> (T, Option<Problem>) {
    match path.exists().then(|| read(path)).transpose() {
        Ok(value) => (value.unwrap_or_default(), None),
        Err(problem) => {
            let kept = disk::set_aside(path).map(|copy| format!("it is kept as {}", copy.display()));
            (T::default(), Some(problem.help(kept.ok())))
        }
    }
}
