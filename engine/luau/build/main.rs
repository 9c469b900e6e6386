//! Builds Luau with the series in `patches/`, and the shim in `native/` against its private headers.

mod source;

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};

type Built<T> = Result<T, Box<dyn Error>>;

/// The parts of Luau that Reprise uses.
const PARTS: [&str; 6] = ["Common", "Ast", "Bytecode", "Compiler", "VM", "CodeGen"];

fn main() -> Built<()> {
    println!("cargo::rerun-if-changed=native");
    println!("cargo::rerun-if-changed=patches");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rustc-env=LUAU_ARCHIVE={}", out.join("libreprise_luau_native.a").display());
    // Clippy links nothing, and so can check a target for which there is no C++ compiler here.
    if cfg!(clippy) {
        return Ok(());
    }
    let luau = out.join("luau");
    source::copy(&source::find(&out)?, &luau)?;
    for patch in files_in(Path::new("patches"), "patch")? {
        source::apply(&patch, &luau).map_err(|error| format!("{}: {error}", patch.display()))?;
    }

    let mut build = compiler();
    build.include("native").include(luau.join("VM/src")).files(files_in(Path::new("native"), "cpp")?);
    for part in PARTS.map(|part| luau.join(part)) {
        build.include(part.join("include")).files(files_in(&part.join("src"), "cpp")?);
    }
    // mlua-sys calls it from a crate that comes later on the linker's line, and GNU ld reads that line once.
    build.link_lib_modifier("+whole-archive").try_compile("reprise_luau_native")?;
    Ok(())
}

/// In the order of their names.
fn files_in(folder: &Path, ending: &str) -> Built<Vec<PathBuf>> {
    let mut files = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Built<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|own| own == ending));
    files.sort();
    Ok(files)
}

fn compiler() -> cc::Build {
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").warnings(false).define("LUAI_MAXCSTACK", "1000000");
    for api in ["LUA_API", "LUACODE_API", "LUACODEGEN_API"] {
        build.define(api, "extern \"C\"");
    }
    if !env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|name| name == "msvc") {
        // A fused multiply and add would round Lua's arithmetic otherwise than other machines do.
        build.flag("-ffp-contract=off").flag("-fno-math-errno");
    }
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        build.define("NDEBUG", None);
    }
    if env::var("CARGO_CFG_SANITIZE").is_ok_and(|sanitizers| sanitizers.contains("address")) {
        // With this, Luau also marks the free blocks of its own pages.
        build.flag("-fsanitize=address").flag("-fno-omit-frame-pointer").define("LUAU_ENABLE_ASAN", None);
    }
    build
}
