//! Deflates the files that are built into the program, and lists them for `src/bundle.rs`.

use std::io::Write;
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::DeflateEncoder;

const BUNDLED: [&str; 7] = [
    "content",
    "scripts",
    "android/app/src",
    "android/app/build.gradle",
    "android/make-apk",
    "android/settings.gradle",
    "THIRD-PARTY.txt",
];

fn main() -> std::io::Result<()> {
    let (mut bytes, mut list) = (Vec::new(), String::new());
    for start in BUNDLED {
        println!("cargo::rerun-if-changed=../../{start}");
        for entry in walkdir::WalkDir::new(format!("../../{start}")).sort_by_file_name() {
            let Some(path) = Some(entry?.into_path()).filter(|path| path.is_file()) else { continue };
            let (contents, from) = (std::fs::read(&path)?, bytes.len());
            let mut encoder = DeflateEncoder::new(&mut bytes, Compression::best());
            encoder.write_all(&contents).and_then(|()| encoder.finish())?;
            let name: Vec<_> = path.iter().skip(2).map(|part| part.to_string_lossy()).collect();
            let hash = xxhash_rust::xxh3::xxh3_64(&contents);
            list += &format!("({:?}, {hash}, {from}..{}),\n", name.join("/"), bytes.len());
        }
    }
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(out.join("bundle.bin"), bytes)?;
    std::fs::write(out.join("bundle.rs"), format!("&[{list}]"))
}
