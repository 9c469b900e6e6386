//! A package held whole in memory, so that a running game never sees a half-saved file or leaves its folder.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{Manifest, Problem, Storage, did_you_mean};

/// Where a package was read from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// The program itself.
    Bundled,
    /// A folder or a zip, as it was named.
    Path(PathBuf),
}

/// The contents of one file. Copies share the bytes.
#[derive(Clone, Debug)]
pub struct File {
    bytes: Arc<OnceLock<Vec<u8>>>,
    /// What `bytes` are inflated from on first use, if they were not given.
    deflated: &'static [u8],
    /// Equal for equal contents.
    pub hash: u64,
}

impl File {
    /// Takes the bytes and hashes them.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self { hash: xxh3_64(&bytes), bytes: Arc::new(bytes.into()), deflated: &[] }
    }

    /// A file that is built into the program, with the hash of what it inflates to.
    pub fn deflated(deflated: &'static [u8], hash: u64) -> Self {
        Self { bytes: Arc::default(), deflated, hash }
    }

    /// The contents as text, without a byte order mark.
    pub fn text(&self) -> Result<&str, Problem> {
        let text = str::from_utf8(self.as_ref()).map_err(|error| {
            let help = "save it again as UTF-8 (in a spreadsheet: \"CSV UTF-8\")".to_string();
            Problem::new("the file is not UTF-8 text").at_byte(self.as_ref(), error.valid_up_to()).help(help)
        })?;
        Ok(text.trim_start_matches('\u{feff}'))
    }
}

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        self.bytes.get_or_init(|| {
            let mut bytes = Vec::new();
            flate2::bufread::DeflateDecoder::new(self.deflated).read_to_end(&mut bytes).expect("the build deflated it");
            bytes
        })
    }
}

/// A game, a mod or the standard library.
#[derive(Clone, Debug)]
pub struct Package {
    /// Its `package.toml`.
    pub manifest: Manifest,
    /// Where it came from.
    pub origin: Origin,
    /// By path from its root, with `/` between folders.
    pub files: BTreeMap<String, File>,
    /// Covers every file that can affect play: all but bots, tests and Markdown.
    pub hash: u64,
}

impl Package {
    /// Reads a folder or a zip.
    pub fn open(storage: &dyn Storage, path: &Path) -> Result<Self, Problem> {
        let name = path.display().to_string();
        let files = storage.read_package(path).map_err(|problem| problem.clone().in_file(&name, &problem.file))?;
        Self::new(&name, Origin::Path(path.into()), files)
    }

    /// Makes a package of files. `name` stands in for its id in a problem with the manifest.
    pub fn new(name: &str, origin: Origin, files: BTreeMap<String, File>) -> Result<Self, Problem> {
        let missing =
            || Problem::new("the file is missing").help("`reprise new` makes a package to start from".to_string());
        let manifest = files.get(Manifest::FILE).ok_or_else(missing).and_then(File::text).and_then(Manifest::parse);
        let manifest = manifest.map_err(|problem| problem.in_file(name, Manifest::FILE))?;
        let mut hash = Xxh3::new();
        for (path, file) in &files {
            if !(path.starts_with("bots/") || path.starts_with("tests/") || path.ends_with(".md")) {
                hash.update(path.as_bytes());
                hash.update(&file.hash.to_le_bytes());
            }
        }
        Ok(Self { manifest, origin, files, hash: hash.digest() })
    }

    /// Its id.
    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    /// The file at exactly that path: letter case counts on every system.
    pub fn file(&self, path: &str) -> Result<&File, Problem> {
        self.files.get(path).ok_or_else(|| {
            let help = did_you_mean(path, self.files.keys().map(String::as_str));
            Problem::new(format!("no file \"{path}\" in {}", self.id())).help(help)
        })
    }

    /// The package as a zip. The same files give the same bytes.
    pub fn to_zip(&self) -> Result<Vec<u8>, Problem> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, file) in &self.files {
            zip.start_file(path, zip::write::SimpleFileOptions::default()).map_err(Problem::new)?;
            zip.write_all(file.as_ref()).map_err(Problem::new)?;
        }
        Ok(zip.finish().map_err(Problem::new)?.into_inner())
    }

    /// Reads a text file with `parse`, and places any problem in that file.
    pub fn parse<'a, T>(&'a self, path: &str, parse: impl FnOnce(&'a str) -> Result<T, Problem>) -> Result<T, Problem> {
        self.file(path)?.text().and_then(parse).map_err(|problem| problem.in_file(self.id(), path))
    }
}

/// `path` as seen from `folder`, with `.` and `..` resolved. `None` if it is absolute or leads out of the package.
pub fn join_path(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
