//! Writing a file so that neither a kill nor a mistake costs what it held.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use atomic_write_file::AtomicWriteFile;
use reprise_packages::Problem;
use xxhash_rust::xxh3::xxh3_64;

/// Of each file.
const MAX_COPIES: usize = 10;
/// In each folder. The newest may be another process's, which is still writing.
const MAX_STRAYS: usize = 4;
const STRAY_AGE: Duration = Duration::from_secs(600);
/// Those of the files that Reprise writes unasked.
const ENDINGS: [&str; 7] = ["save", "store", "replay", "scores", "toml", "zip", "old"];

pub(crate) fn about(path: &Path, message: impl ToString) -> Problem {
    Problem::new(message).in_file("", &path.display().to_string())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The files of a folder whose names are `wanted`, with when each was written, the newest first.
pub(crate) fn newest_first(folder: &Path, wanted: impl Fn(&str) -> bool) -> Vec<(SystemTime, PathBuf)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|entry| wanted(&entry.file_name().to_string_lossy()));
    let mut files: Vec<_> = entries.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
    files.sort_by(|a, b| b.cmp(a));
    files
}

/// Deletes files that only take up room, and so may as well stay if that fails.
pub(crate) fn discard(files: impl IntoIterator<Item = PathBuf>) {
    for path in files {
        fs::remove_file(path).ok();
    }
}

/// Deletes the temporary files that kills have left beside a file. Each is named `.NAME.` and six letters or digits.
fn sweep(path: &Path) {
    let own = name_of(path);
    let is_temporary = |name: &str| {
        let Some((target, random)) = name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.')) else {
            return false;
        };
        let is_ours = target == own || target.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending));
        is_ours && random.len() == 6 && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let found = newest_first(folder_of(path), is_temporary).into_iter().enumerate();
    let strays =
        found.filter(|(place, (time, _))| *place >= MAX_STRAYS || time.elapsed().is_ok_and(|age| age > STRAY_AGE));
    discard(strays.map(|(_, (_, path))| path));
}

/// Replaces a file in one step: a kill at any moment leaves the old contents or the new.
pub(crate) fn replace(path: &Path, parts: &[&[u8]]) -> Result<(), Problem> {
    sweep(path);
    let write = || {
        fs::create_dir_all(folder_of(path))?;
        let mut file = AtomicWriteFile::open(path)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.commit()
    };
    write().map_err(|error| about(path, format!("cannot write it: {error}")))
}

/// Copies a file that is about to be replaced to a name made from its contents, and returns that.
pub(crate) fn set_aside(path: &Path) -> Result<PathBuf, Problem> {
    let bytes = fs::read(path).map_err(|error| about(path, format!("cannot read it: {error}")))?;
    let copy = path.with_added_extension(format!("{:08x}.old", xxh3_64(&bytes) as u32));
    replace(&copy, &[&bytes])?;
    let own = name_of(path);
    let is_copy = |name: &str| {
        let hash = name.strip_prefix(&own).and_then(|rest| rest.strip_prefix('.')?.strip_suffix(".old"));
        hash.is_some_and(|hash| hash.len() == 8 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    let others = newest_first(folder_of(path), is_copy).into_iter().map(|(_, other)| other);
    discard(others.filter(|other| other.file_name() != copy.file_name()).skip(MAX_COPIES - 1));
    Ok(copy)
}

/// Clears the way for a new file. One that is there is set aside, unless it is empty or `is_covered` by the new.
pub(crate) fn spare(path: &Path, is_covered: impl FnOnce() -> bool) -> Result<Option<PathBuf>, Problem> {
    let holds_something = path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0);
    if holds_something && !is_covered() { set_aside(path).map(Some) } else { Ok(None) }
}

/// Clears the way for something that can be made again, such as a zip or a picture. An earlier one, which starts with
/// the same `signature`, may go. Any other file is set aside, and its new name is returned.
pub fn make_way(path: &Path, signature: &[u8]) -> Result<Option<PathBuf>, Problem> {
    spare(path, || {
        let mut start = vec![0; signature.len()];
        fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == signature
    })
}
