//! Gathers the files of a package within its limits, from a zip or from whatever a host has.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use crate::{File, Problem, join_path};

const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 20_000;

/// Whether a name is of what editors and archivers leave behind, which is no part of a package.
pub fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name == "__MACOSX"
        || ["~", ".swp", ".tmp", ".bak"].iter().any(|end| name.ends_with(end))
}

/// The problem that a file of a package cannot be read.
pub fn unreadable(path: &str, error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("cannot read it: {error}")).in_file("", path)
}

/// The files of a package so far.
#[derive(Default)]
pub struct Collector {
    /// By path.
    pub files: BTreeMap<String, File>,
    bytes: u64,
    entries: usize,
}

impl Collector {
    /// Counts a file or a folder, and refuses one too many.
    pub fn count_entry(&mut self) -> io::Result<()> {
        self.entries += 1;
        if self.entries > MAX_FILES { Err(io::Error::other("a package holds at most 20,000 files")) } else { Ok(()) }
    }

    /// Reads a file. Its `claimed` size refuses a large one at once; the reader is capped too, since a zip may lie.
    pub fn add(&mut self, path: &str, claimed: u64, contents: impl Read) -> io::Result<()> {
        let (room, mut bytes) = (MAX_BYTES - self.bytes, Vec::new());
        if claimed > room || contents.take(room + 1).read_to_end(&mut bytes)? as u64 > room {
            return Err(io::Error::other("a package holds at most 512 MiB"));
        }
        self.bytes += bytes.len() as u64;
        self.files.insert(path.into(), File::new(bytes));
        Ok(())
    }
}

/// The files of a zip. `help` goes with the problem that it is none.
pub fn read_zip(zip: impl Read + Seek, help: Option<String>) -> Result<BTreeMap<String, File>, Problem> {
    let no_zip = |error| Problem::new(format!("it is neither a folder nor a zip: {error}")).help(help);
    let mut archive = zip::ZipArchive::new(zip).map_err(no_zip)?;
    let mut collector = Collector::default();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| unreadable("", error))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        collector.count_entry().map_err(|error| unreadable("", error))?;
        let inside = join_path("", &name).filter(|_| !entry.is_symlink());
        let path = inside.ok_or_else(|| unreadable(&name, "it is a link, or its path leads out of the package"))?;
        if !entry.is_dir() && !path.split('/').any(is_litter) {
            collector.add(&path, entry.size(), entry).map_err(|error| unreadable(&path, error))?;
        }
    }
    // Zip tools wrap what they are given in one folder.
    let files = collector.files;
    let wrapper = files.keys().next().and_then(|path| path.split_inclusive('/').next()).unwrap_or_default().to_string();
    if wrapper.ends_with('/') && files.keys().all(|path| path.starts_with(&wrapper)) {
        return Ok(files.into_iter().map(|(path, file)| (path[wrapper.len()..].to_string(), file)).collect());
    }
    Ok(files)
}
