//! The packages of an exported game. They follow the program's own bytes in its file, or are an Android app's asset.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reprise_packages::{File, Origin, Package, Problem, Storage};

use crate::container::{self, Stored};
use crate::copies::{self, about};

/// A program with a cartridge ends with the cartridge's length in 8 bytes, and these.
const MARK: &[u8; 8] = b"REPRISEx";

type Contents = Vec<BTreeMap<String, Vec<u8>>>;

impl Stored for Contents {
    const SORT: u8 = b'x';
    const VERSION: u32 = 1;
}

/// A game and the mods that come with it.
pub struct Cartridge {
    /// The game first.
    pub packages: Vec<Arc<Package>>,
}

/// How many bytes of a program are its own, and its cartridge's bytes if it has one.
fn split(program: &mut (impl Read + Seek)) -> std::io::Result<(u64, Option<Vec<u8>>)> {
    let (end, mut trailer) = (program.seek(SeekFrom::End(0))?, [[0; 8]; 2]);
    program.seek(SeekFrom::Start(end.saturating_sub(16)))?;
    program.read_exact(trailer.as_flattened_mut())?;
    let length = u64::from_le_bytes(trailer[0]);
    let Some(own) = (end - 16).checked_sub(length).filter(|_| trailer[1] == *MARK) else { return Ok((end, None)) };
    let mut bytes = vec![0; length as usize];
    program.seek(SeekFrom::Start(own))?;
    program.read_exact(&mut bytes).map(|()| (own, Some(bytes)))
}

impl Cartridge {
    /// Reads what [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let package = |files: BTreeMap<String, Vec<u8>>| {
            let files = files.into_iter().map(|(path, bytes)| (path, File::new(bytes)));
            Package::new("the exported game", Origin::Bundled, files.collect()).map(Arc::new)
        };
        let contents: Contents = container::decode(bytes).map_err(Problem::new)?;
        Ok(Self { packages: contents.into_iter().map(package).collect::<Result<_, _>>()? })
    }

    /// It as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let files =
            |it: &Arc<Package>| it.files.iter().map(|(path, file)| (path.clone(), file.as_ref().into())).collect();
        container::encode(&self.packages.iter().map(files).collect::<Contents>())
    }

    /// The one at the end of a program, if it has one. A program that cannot be read has none.
    pub fn in_program(mut program: impl Read + Seek) -> Result<Option<Self>, Problem> {
        let bytes = split(&mut program).ok().and_then(|(_, bytes)| bytes);
        bytes.map(|bytes| Self::from_bytes(&bytes)).transpose()
    }

    /// Writes a copy of the program `runtime` that holds this cartridge, in place of any that it had.
    /// A file in the way that is no program is set aside, and its new name is returned.
    pub fn write_program(
        &self,
        storage: &dyn Storage,
        runtime: &Path,
        path: &Path,
    ) -> Result<Option<PathBuf>, Problem> {
        let unreadable = |error| about(runtime, format!("cannot read it: {error}"));
        let (program, bytes) = (copies::read(storage, runtime)?, self.to_bytes());
        if !program.windows(MARK.len()).any(|window| window == MARK) {
            return Err(about(runtime, "the file is not a Reprise program that can hold a game"));
        }
        let (own, _) = split(&mut std::io::Cursor::new(&program)).map_err(unreadable)?;
        let copy = copies::make_way(storage, path, &program[..2])?;
        copies::replace(storage, path, &[&program[..own as usize], &bytes, &(bytes.len() as u64).to_le_bytes(), MARK])?;
        Ok(copy)
    }
}
