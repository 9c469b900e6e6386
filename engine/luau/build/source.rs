//! Finds Luau's source, and patches a copy of it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use crate::Built;

/// A package whose one dependency holds the source that the patches are written for.
const PROBE: &str = r#"
[package]
name = "probe"
edition = "2024"

[lib]
path = "lib.rs"

[dependencies]
luau0-src = "=0.24.0"

[workspace]
"#;

/// Asks `cargo metadata` where luau0-src is. Cargo has fetched it, since it is a build dependency. The question is about
/// a package of its own, because for the workspace Cargo would first want crates that this build has no need of.
pub fn find(out: &Path) -> Built<PathBuf> {
    let manifest = out.join("probe/Cargo.toml");
    fs::create_dir_all(out.join("probe"))?;
    fs::write(&manifest, PROBE)?;
    // With the workspace's versions, which are those that have been fetched. Without its lock, any that have will do.
    fs::copy("../../Cargo.lock", manifest.with_extension("lock")).ok();
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["metadata", "--format-version=1", "--offline", "--filter-platform", &env::var("HOST")?]);
    let answer = cargo.arg("--manifest-path").arg(&manifest).output()?;
    if !answer.status.success() {
        return Err(format!("cargo metadata failed: {}", String::from_utf8_lossy(&answer.stderr)).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&answer.stdout)?;
    let package = metadata["packages"].as_array().into_iter().flatten().find(|package| package["name"] == "luau0-src");
    let path = package.and_then(|package| package["manifest_path"].as_str()).ok_or("Cargo has no luau0-src")?;
    Ok(Path::new(path).with_file_name("luau"))
}

/// Makes a fresh copy that can be written to.
pub fn copy(from: &Path, to: &Path) -> Built<()> {
    for entry in walkdir::WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::write(target, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

/// Applies a unified diff whose paths start at Luau's root. Its reason stands before the first of them.
pub fn apply(patch: &Path, luau: &Path) -> Built<()> {
    for file in PatchSet::parse(&fs::read_to_string(patch)?, ParseOptions::unidiff()) {
        let file = file?;
        let (FileOperation::Modify { original, .. }, Some(hunks)) = (file.operation(), file.patch().as_text()) else {
            return Err("a patch only changes files; a new one goes in native/".into());
        };
        let path = luau.join(&**original);
        let patched =
            diffy::apply(&fs::read_to_string(&path)?, hunks).map_err(|error| format!("{original}: {error}"))?;
        fs::write(path, patched)?;
    }
    Ok(())
}
