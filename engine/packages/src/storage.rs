//! The one way to files. A host supplies it, and nothing else in the engine touches a file system.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::{File, Problem};

/// What is at a path.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// Whether it is an ordinary file, and so no folder, device or pipe.
    pub is_file: bool,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Its length.
    pub bytes: u64,
    /// When it was last written.
    pub modified: SystemTime,
}

/// A platform's files: the user's data, and the packages that are named by a path.
pub trait Storage: Send + Sync {
    /// `None` if nothing is there.
    fn metadata(&self, path: &Path) -> Option<Metadata>;

    /// What a folder holds, in any order. One that cannot be read holds nothing.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// A whole file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Writes the parts as one file, in one step: a kill at any moment leaves the old contents or the new.
    /// It makes any folders that are missing.
    fn replace(&self, path: &Path, parts: &[&[u8]]) -> io::Result<()>;

    /// Deletes a file.
    fn remove(&self, path: &Path) -> io::Result<()>;

    /// Moves a file or a folder. It makes any folders that are missing.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Keeps every other process from taking the lock of that name, until the result is dropped.
    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any>>;

    /// The files of a package's folder or zip, within the limits of [`crate::Collector`].
    fn read_package(&self, path: &Path) -> Result<BTreeMap<String, File>, Problem>;

    /// Starts to watch packages' folders and zips.
    fn watch(&self, paths: &[&Path]) -> Result<Box<dyn Watch>, Problem>;

    /// Whether anything is at a path.
    fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_some()
    }

    /// Whether a folder is.
    fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|it| it.is_folder)
    }
}

/// Notices when the files of packages change.
pub trait Watch {
    /// Whether a save has begun that [`Self::poll`] has yet to report.
    fn is_busy(&self) -> bool;

    /// True once for each finished save.
    fn poll(&mut self) -> bool;
}
