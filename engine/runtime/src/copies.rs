//! Writing a file so that no mistake costs what it held: what is in the way is copied aside first.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use reprise_packages::{Problem, Storage};
use xxhash_rust::xxh3::xxh3_64;

/// Of each file.
const MAX_COPIES: usize = 10;

pub(crate) fn about(path: &Path, message: impl ToString) -> Problem {
    Problem::new(message).in_file("", &path.display().to_string())
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn read(storage: &dyn Storage, path: &Path) -> Result<Vec<u8>, Problem> {
    storage.read(path).map_err(|error| about(path, format!("cannot read it: {error}")))
}

pub(crate) fn replace(storage: &dyn Storage, path: &Path, parts: &[&[u8]]) -> Result<(), Problem> {
    storage.replace(path, parts).map_err(|error| about(path, format!("cannot write it: {error}")))
}

/// The files of a folder whose names are `wanted`, with when each was written, the newest first.
pub(crate) fn newest_first(
    storage: &dyn Storage,
    folder: &Path,
    wanted: impl Fn(&str) -> bool,
) -> Vec<(SystemTime, PathBuf)> {
    let paths = storage.list(folder).into_iter().filter(|path| wanted(&name_of(path)));
    let mut files: Vec<_> = paths.filter_map(|path| Some((storage.metadata(&path)?.modified, path))).collect();
    files.sort_by(|a, b| b.cmp(a));
    files
}

/// Deletes files that only take up room, and so may as well stay if that fails.
pub(crate) fn discard(storage: &dyn Storage, files: impl IntoIterator<Item = PathBuf>) {
    for path in files {
        storage.remove(&path).ok();
    }
}

/// Copies a file that is about to be replaced to a name made from its contents, and returns that.
pub(crate) fn set_aside(storage: &dyn Storage, path: &Path) -> Result<PathBuf, Problem> {
    let bytes = read(storage, path)?;
    let copy = path.with_added_extension(format!("{:08x}.old", xxh3_64(&bytes) as u32));
    replace(storage, &copy, &[&bytes])?;
    let own = name_of(path);
    let is_copy = |name: &str| {
        let hash = name.strip_prefix(&own).and_then(|rest| rest.strip_prefix('.')?.strip_suffix(".old"));
        hash.is_some_and(|hash| hash.len() == 8 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let others = newest_first(storage, folder, is_copy).into_iter().map(|(_, other)| other);
    discard(storage, others.filter(|other| other.file_name() != copy.file_name()).skip(MAX_COPIES - 1));
    Ok(copy)
}

/// Clears the way for a new file. One that is there is set aside, unless it is empty or `is_covered` by the new.
pub(crate) fn spare(
    storage: &dyn Storage,
    path: &Path,
    is_covered: impl FnOnce() -> bool,
) -> Result<Option<PathBuf>, Problem> {
    let holds_something = storage.metadata(path).is_some_and(|found| found.is_file && found.bytes > 0);
    if holds_something && !is_covered() { set_aside(storage, path).map(Some) } else { Ok(None) }
}

/// Clears the way for something that can be made again, such as a zip or a picture. An earlier one, which starts with
/// the same `signature`, may go. Any other file is set aside, and its new name is returned.
pub fn make_way(storage: &dyn Storage, path: &Path, signature: &[u8]) -> Result<Option<PathBuf>, Problem> {
    spare(storage, path, || storage.read(path).is_ok_and(|bytes| bytes.starts_with(signature)))
}

/// What a file holds, or the default if there is none. One that cannot be read is copied aside, since it will be replaced.
pub(crate) fn read_or_set_aside<T: Default>(
    storage: &dyn Storage,
    path: &Path,
    read: impl FnOnce(&dyn Storage, &Path) -> Result<T, Problem>,
) -> (T, Option<Problem>) {
    if !storage.exists(path) {
        return (T::default(), None);
    }
    match read(storage, path) {
        Ok(value) => (value, None),
        Err(problem) => {
            let kept = set_aside(storage, path).map(|copy| format!("it is kept as {}", copy.display()));
            (T::default(), Some(problem.help(kept.ok())))
        }
    }
}
