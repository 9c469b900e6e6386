//! The file system as the engine's storage.

use std::any::Any;
use std::collections::BTreeMap;
use std::fs::{self, TryLockError};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use atomic_write_file::AtomicWriteFile;
use reprise_packages::{File, Manifest, Metadata, Problem, Storage, Watch, read_zip, unreadable};

use crate::folder::read_folder;
use crate::watch::Watcher;

/// Another process holds the lock only for one write, unless it has been stopped in that.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);
/// How many temporary files may stay in a folder. The newest may be another process's, which is still writing.
const MAX_STRAYS: usize = 4;
const STRAY_AGE: Duration = Duration::from_secs(600);
/// Those of the files that Reprise writes unasked.
const ENDINGS: [&str; 7] = ["save", "store", "replay", "scores", "toml", "zip", "old"];

/// The file system.
pub struct Disk;

/// `$REPRISE_HOME`, or the platform's data folder. An exported `game` has one to itself.
pub fn data_folder(game: Option<&str>) -> PathBuf {
    if let Some(chosen) = std::env::var_os("REPRISE_HOME").filter(|path| !path.is_empty()) {
        return chosen.into();
    }
    let name = game.map_or("Reprise".into(), |id| format!("Reprise-{id}"));
    directories::ProjectDirs::from("", "", &name).map_or_else(|| ".reprise".into(), |it| it.data_dir().into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a file is one that a write to `target`, or to another of Reprise's files, has left. Each is named `.NAME.`
/// and six letters or digits.
fn is_temporary(file: &Path, target: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let Some((owner, random)) = name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.')) else { return false };
    let is_ours = target.file_name().is_some_and(|own| own.to_string_lossy() == owner)
        || owner.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending));
    is_ours && random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

impl Disk {
    /// Deletes the temporary files that kills have left beside a file.
    fn sweep(&self, path: &Path) {
        let strays = self.list(folder_of(path)).into_iter().filter(|file| is_temporary(file, path));
        let mut strays: Vec<_> = strays.filter_map(|file| Some((self.metadata(&file)?.modified, file))).collect();
        strays.sort_by(|a, b| b.cmp(a));
        for (place, (modified, file)) in strays.into_iter().enumerate() {
            if place >= MAX_STRAYS || modified.elapsed().is_ok_and(|age| age > STRAY_AGE) {
                // It only takes up room, and so may as well stay.
                fs::remove_file(file).ok();
            }
        }
    }
}

impl Storage for Disk {
    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let found = path.metadata().ok()?;
        let modified = found.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        Some(Metadata { is_file: found.is_file(), is_folder: found.is_dir(), bytes: found.len(), modified })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn replace(&self, path: &Path, parts: &[&[u8]]) -> io::Result<()> {
        log::debug!("writing {}", path.display());
        self.sweep(path);
        fs::create_dir_all(folder_of(path))?;
        let mut file = AtomicWriteFile::open(path)?;
        for part in parts {
            file.write_all(part)?;
        }
        file.commit()
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        log::debug!("removing {}", path.display());
        fs::remove_file(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::create_dir_all(folder_of(to))?;
        fs::rename(from, to)
    }

    fn lock(&self, path: &Path) -> io::Result<Box<dyn Any>> {
        fs::create_dir_all(folder_of(path))?;
        let (file, start) = (fs::File::options().create(true).append(true).read(true).open(path)?, Instant::now());
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if start.elapsed() > LOCK_PATIENCE {
                return Err(io::Error::other("another Reprise is holding it"));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        // Where the file system has no locks, to write without one is better than not to write.
        Ok(Box::new(file))
    }

    fn read_package(&self, path: &Path) -> Result<BTreeMap<String, File>, Problem> {
        log::debug!("reading the package at {}", path.display());
        let real = path.canonicalize().map_err(|error| Problem::new(format!("cannot open it: {error}")))?;
        if real.is_dir() {
            return read_folder(&real);
        }
        let file = fs::File::open(&real).map_err(|error| unreadable("", error))?;
        let is_in_a_package = real.with_file_name(Manifest::FILE).exists();
        read_zip(BufReader::new(file), is_in_a_package.then(|| "name the folder that it is in".into()))
    }

    fn watch(&self, paths: &[&Path]) -> Result<Box<dyn Watch>, Problem> {
        let roots = paths.iter().filter_map(|path| path.canonicalize().ok());
        Ok(Box::new(Watcher::new(roots.collect())?))
    }
}
