//! The envelope of every file that Reprise stores: what it is, its format's version, and a checksum.
//!
//! `REPRISE`, a letter for the sort, the version in 4 bytes, and the XXH3 of the rest in 8, all little-endian.
//! The rest is postcard, compressed as one LZ4 block after its length in 4 bytes.

use std::path::Path;

use reprise_packages::{Problem, Storage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::copies::{self, about, replace};

const MAGIC: &[u8] = b"REPRISE";
const MAX_BYTES: usize = 2 << 30;
const SORTS: [(u8, &str); 5] = [
    (b's', "a save"),
    (b'r', "a replay"),
    (b'd', "a game's stored data"),
    (b'l', "a leaderboard"),
    (b'x', "an exported game"),
];

/// Something that is stored in a file of its own.
pub(crate) trait Stored: Serialize + DeserializeOwned {
    /// One of [`SORTS`].
    const SORT: u8;
    /// Rises with each change of the format.
    const VERSION: u32;

    /// Reads the packed contents of a file of an earlier version.
    fn migrate(_version: u32, _packed: &[u8]) -> Option<Self> {
        None
    }
}

pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    lz4_flex::compress_prepend_size(&postcard::to_stdvec(value).expect("plain data always encodes"))
}

pub(crate) fn unpack<T: DeserializeOwned>(packed: &[u8]) -> Option<T> {
    // LZ4 shrinks nothing to less than a 255th.
    lz4_flex::block::uncompressed_size(packed).ok().filter(|(size, _)| *size <= MAX_BYTES.min(packed.len() * 255))?;
    postcard::from_bytes(&lz4_flex::decompress_size_prepended(packed).ok()?).ok()
}

pub(crate) fn decode<T: Stored>(bytes: &[u8]) -> Result<T, String> {
    let name = |sort: u8| SORTS.iter().find(|(letter, _)| *letter == sort).map(|(_, name)| *name);
    let (wanted, cut_short) = (name(T::SORT).unwrap_or_default(), || "the file is cut short or damaged".to_string());
    let foreign =
        || if MAGIC.starts_with(bytes) { cut_short() } else { format!("the file is not {wanted} of Reprise") };
    let (&sort, rest) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first).ok_or_else(foreign)?;
    if sort != T::SORT {
        return Err(name(sort).map_or_else(foreign, |other| format!("the file is {other}, not {wanted}")));
    }
    let (version, rest) =
        rest.split_first_chunk().map(|(version, rest)| (u32::from_le_bytes(*version), rest)).ok_or_else(cut_short)?;
    if version > T::VERSION {
        return Err(format!(
            "the file is from a newer Reprise (format {version}; this one reads {}); update Reprise to open it",
            T::VERSION
        ));
    }
    let intact = rest.split_first_chunk().filter(|(sum, packed)| u64::from_le_bytes(**sum) == xxh3_64(packed));
    let (_, packed) = intact.ok_or_else(cut_short)?;
    if version == T::VERSION { unpack(packed) } else { T::migrate(version, packed) }.ok_or_else(cut_short)
}

pub(crate) fn read<T: Stored>(storage: &dyn Storage, path: &Path) -> Result<T, Problem> {
    if storage.metadata(path).is_some_and(|found| !found.is_file || found.bytes > MAX_BYTES as u64) {
        return Err(about(path, "cannot read it: it is not a file of at most 2 GiB"));
    }
    decode(&copies::read(storage, path)?).map_err(|cause| about(path, cause))
}

pub(crate) fn encode<T: Stored>(value: &T) -> Vec<u8> {
    let packed = pack(value);
    [MAGIC, &[T::SORT], &T::VERSION.to_le_bytes(), &xxh3_64(&packed).to_le_bytes(), &packed].concat()
}

pub(crate) fn write<T: Stored>(storage: &dyn Storage, path: &Path, value: &T) -> Result<(), Problem> {
    replace(storage, path, &[&encode(value)])
}
