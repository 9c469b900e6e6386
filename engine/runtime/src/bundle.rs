//! The files that are built into the program: games, mods, scripts, the Android project and licences.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use reprise_packages::File;

static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bundle.bin"));
/// Each file's path and hash, and where it lies in [`BYTES`].
static LIST: &[(&str, u64, Range<usize>)] = include!(concat!(env!("OUT_DIR"), "/bundle.rs"));
static FILES: LazyLock<Vec<(&str, File)>> = LazyLock::new(|| {
    LIST.iter().map(|(path, hash, range)| (*path, File::deflated(&BYTES[range.clone()], *hash))).collect()
});

/// Those whose path in the repository starts with `prefix`, by the rest of it.
pub fn bundled(prefix: &str) -> BTreeMap<String, File> {
    FILES.iter().filter_map(|(path, file)| Some((path.strip_prefix(prefix)?.into(), file.clone()))).collect()
}

/// The licences of Reprise and of all that is built into it.
pub fn licences() -> String {
    bundled("THIRD-PARTY.txt").values().flat_map(File::text).collect()
}
