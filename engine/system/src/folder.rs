//! Reads the files of a package's folder, without leaving it.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use reprise_packages::{Collector, File, Manifest, Problem, is_litter, unreadable};

const MAX_DEPTH: usize = 32;

struct Walk<'a> {
    root: &'a Path,
    collector: Collector,
    /// Those that are yet to be listed, each ending in `/` unless it is the root.
    folders: Vec<String>,
}

impl Walk<'_> {
    fn visit(&mut self, entry: &fs::DirEntry, path: &str) -> io::Result<()> {
        self.collector.count_entry()?;
        let place = if entry.file_type()?.is_symlink() { entry.path().canonicalize()? } else { entry.path() };
        let metadata = fs::metadata(&place)?;
        if !place.starts_with(self.root) {
            return Err(io::Error::other("it is a link that leads out of the package; copy the file in"));
        }
        if metadata.is_file() {
            self.collector.add(path, metadata.len(), fs::File::open(place)?)?;
        } else if metadata.is_dir() {
            if path.matches('/').count() >= MAX_DEPTH {
                return Err(io::Error::other("folders nest at most 32 deep"));
            }
            self.folders.push(format!("{path}/"));
        }
        Ok(())
    }
}

/// `root` must be canonical.
pub(crate) fn read_folder(root: &Path) -> Result<BTreeMap<String, File>, Problem> {
    // Without a manifest this may be any folder at all, and the caller has the better message.
    if !root.join(Manifest::FILE).exists() {
        return Ok(BTreeMap::new());
    }
    let mut walk = Walk { root, collector: Collector::default(), folders: vec![String::new()] };
    while let Some(folder) = walk.folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten() {
            let entry = entry.map_err(|error| unreadable(&folder, error))?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_litter(&name) {
                continue;
            }
            let path = format!("{folder}{name}");
            // An editor's temporary file may go between the listing and the read.
            if let Err(error) = walk.visit(&entry, &path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(unreadable(&path, error));
            }
        }
    }
    Ok(walk.collector.files)
}
