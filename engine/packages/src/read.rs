//! Reads the files of a folder or a zip, within limits and without leaving it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::{File, Manifest, Problem, join_path};

const MAX_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 32;

/// What editors and archivers leave behind, which is no part of a package.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name == "__MACOSX"
        || ["~", ".swp", ".tmp", ".bak"].iter().any(|end| name.ends_with(end))
}

#[derive(Default)]
struct Collected {
    files: BTreeMap<String, File>,
    bytes: u64,
    entries: usize,
}

impl Collected {
    fn count_entry(&mut self) -> io::Result<()> {
        self.entries += 1;
        if self.entries > MAX_FILES { Err(io::Error::other("a package holds at most 20,000 files")) } else { Ok(()) }
    }

    /// `claimed` refuses a large file at once; the reader is capped too, since a zip may lie.
    fn add(&mut self, path: &str, claimed: u64, contents: impl Read) -> io::Result<()> {
        let (room, mut bytes) = (MAX_BYTES - self.bytes, Vec::new());
        if claimed > room || contents.take(room + 1).read_to_end(&mut bytes)? as u64 > room {
            return Err(io::Error::other("a package holds at most 512 MiB"));
        }
        self.bytes += bytes.len() as u64;
        self.files.insert(path.into(), File::new(bytes));
        Ok(())
    }
}

fn unreadable(path: &str, error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("cannot read it: {error}")).in_file("", path)
}

pub(crate) fn folder(root: &Path) -> Result<BTreeMap<String, File>, Problem> {
    let (mut collected, mut folders) = (Collected::default(), vec![String::new()]);
    // Without a manifest this may be any folder at all, and the caller has the better message.
    if !root.join(Manifest::FILE).exists() {
        return Ok(collected.files);
    }
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten() {
            let entry = entry.map_err(|error| unreadable(&folder, error))?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = format!("{folder}{name}");
            let mut visit = || {
                collected.count_entry()?;
                let place = if entry.file_type()?.is_symlink() { entry.path().canonicalize()? } else { entry.path() };
                let about = fs::metadata(&place)?;
                if !place.starts_with(root) {
                    return Err(io::Error::other("it is a link that leads out of the package; copy the file in"));
                } else if about.is_file() {
                    return collected.add(&path, about.len(), fs::File::open(place)?);
                } else if about.is_dir() && path.matches('/').count() >= MAX_DEPTH {
                    return Err(io::Error::other("folders nest at most 32 deep"));
                }
                folders.extend(about.is_dir().then(|| format!("{path}/")));
                Ok(())
            };
            match if is_litter(&name) { Ok(()) } else { visit() } {
                // An editor's temporary file may go between the listing and the read.
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(unreadable(&path, error)),
                _ => {}
            }
        }
    }
    Ok(collected.files)
}

pub(crate) fn zip(path: &Path) -> Result<BTreeMap<String, File>, Problem> {
    let file = fs::File::open(path).map_err(|error| unreadable("", error))?;
    let archive = zip::ZipArchive::new(io::BufReader::new(file));
    let help = || path.with_file_name(Manifest::FILE).exists().then(|| "name the folder that it is in".to_string());
    let mut archive =
        archive.map_err(|error| Problem::new(format!("it is neither a folder nor a zip: {error}")).help(help()))?;
    let mut collected = Collected::default();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| unreadable("", error))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        collected.count_entry().map_err(|error| unreadable("", error))?;
        let inside = join_path("", &name).filter(|_| !entry.is_symlink());
        let path = inside.ok_or_else(|| unreadable(&name, "it is a link, or its path leads out of the package"))?;
        if !entry.is_dir() && !path.split('/').any(is_litter) {
            collected.add(&path, entry.size(), entry).map_err(|error| unreadable(&path, error))?;
        }
    }
    // Zip tools wrap what they are given in one folder.
    let files = collected.files;
    let wrapper = files.keys().next().and_then(|path| path.split_inclusive('/').next()).unwrap_or_default().to_string();
    if wrapper.ends_with('/') && files.keys().all(|path| path.starts_with(&wrapper)) {
        return Ok(files.into_iter().map(|(path, file)| (path[wrapper.len()..].to_string(), file)).collect());
    }
    Ok(files)
}
