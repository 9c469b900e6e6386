//! Builds the shim in `native/` against the private headers of the Luau that mlua links.

fn main() {
    // Clippy links nothing, and so can check a target for which there is no C++ compiler here.
    if cfg!(clippy) {
        return;
    }
    let flags = std::env::var("LUAU_CXXFLAGS").unwrap_or_default();
    let fuses = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch != "x86_64");
    if fuses
        && !flags.contains("-ffp-contract=off")
        && std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|env| env != "msvc")
    {
        println!(
            "cargo::error=set LUAU_CXXFLAGS=-ffp-contract=off, or Lua's arithmetic will differ from other machines'"
        );
    }
    println!("cargo::rerun-if-env-changed=LUAU_CXXFLAGS");
    let luau = luau_source();
    let mut build = cc::Build::new();
    build.cpp(true).std("c++17").warnings(false);
    // These must be luau0-src's own, or the two sides would disagree on layouts and symbol names.
    build.define("LUAI_MAXCSTACK", "1000000").define("LUA_VECTOR_SIZE", "3").define("LUA_API", "extern \"C\"");
    build.includes(["Common/include", "Ast/include", "VM/include", "VM/src"].map(|folder| luau.join(folder)));
    build.files(["native/objects.cpp", "native/syntax.cpp"]).compile("reprise_shim");
    println!("cargo::rerun-if-changed=native");
}

/// luau0-src does not say where its sources are. But it is a build dependency, and rustc's record of
/// the files that it was compiled from lies beside this script, whether they are in a registry or vendored.
fn luau_source() -> std::path::PathBuf {
    let script = std::env::current_exe().expect("a build script has a path");
    let deps = script.ancestors().nth(3).expect("a build script is in <profile>/build/<crate>").join("deps");
    let records = deps.read_dir().expect("cargo has built the dependencies").flatten().filter(|entry| {
        entry.file_name().to_str().is_some_and(|name| name.starts_with("luau0_src-") && name.ends_with(".d"))
    });
    let texts: Vec<String> = records.filter_map(|entry| std::fs::read_to_string(entry.path()).ok()).collect();
    let roots = texts
        .iter()
        .flat_map(|text| text.lines())
        .filter_map(|line| line.strip_prefix("# env-dep:CARGO_MANIFEST_DIR="));
    let mut sources = roots.map(|root| std::path::Path::new(&root.replace("\\\\", "\\")).join("luau"));
    let pinned = |source: &std::path::PathBuf| {
        std::fs::read_to_string(source.with_file_name("Cargo.toml"))
            .is_ok_and(|manifest| manifest.contains("\"0.24.0+luau747\""))
    };
    sources.find(pinned).expect("the sources of luau0-src 0.24.0")
}
