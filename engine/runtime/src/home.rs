//! The user's data folder, and the files in it.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reprise_packages::{Problem, Storage};

use crate::copies::{about, replace};

/// The folder in a phone's data that `reprise dev --android` pushes to. Its file `launch` lists the ids of a game
/// and its mods, each of which is a zip there.
pub const PUSHED: &str = "dev";

/// The user's data. Nothing is made until something is written.
#[derive(Clone)]
pub struct Home {
    storage: Arc<dyn Storage>,
    folder: PathBuf,
}

impl Home {
    /// A folder of some storage.
    pub fn new(storage: impl Storage + 'static, folder: impl Into<PathBuf>) -> Self {
        Self { storage: Arc::new(storage), folder: folder.into() }
    }

    /// The storage that it is in.
    pub fn storage(&self) -> &dyn Storage {
        &*self.storage
    }

    /// A file or a folder in it.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join(name)
    }

    /// The save from which a game offers to continue.
    pub fn save(&self, game: &str) -> PathBuf {
        self.path(format!("saves/{game}.save"))
    }

    /// Whether there is such a save.
    pub fn has_save(&self, game: &str) -> bool {
        self.storage.exists(&self.save(game))
    }

    /// Replaces a file in it in one step.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Problem> {
        replace(self.storage(), &self.path(name), &[bytes])
    }

    /// The text of a note that was left for the next start. The note is then gone.
    pub fn take_note(&self, name: &str) -> Option<String> {
        let path = self.path(name);
        let text = String::from_utf8(self.storage.read(&path).ok()?).ok()?;
        self.storage.remove(&path).ok()?;
        Some(text)
    }

    /// Keeps every other process from changing a file in it, until the result is dropped. To read, change and
    /// write a file under it loses none of their writes. It must not be taken twice.
    pub(crate) fn lock(&self) -> Result<Box<dyn Any>, Problem> {
        let path = self.path("lock");
        self.storage.lock(&path).map_err(|error| about(&path, format!("cannot write it: {error}")))
    }
}
