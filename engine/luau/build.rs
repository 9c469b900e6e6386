//! Builds Luau, and the shim in `native/` against its private headers.

/// Luau's, each before those that it needs.
const LIBRARIES: [&str; 10] =
    ["require", "config", "custom", "codegen", "inliner", "compiler", "bytecode", "ast", "vm", "common"];
const MAX_STACK: usize = 1_000_000;

fn main() {
    println!("cargo::rerun-if-changed=native");
    // Clippy links nothing, and so can check a target for which there is no C++ compiler here.
    if cfg!(clippy) {
        return;
    }
    let flags = flags();
    // SAFETY: this script has no other thread yet.
    unsafe { std::env::set_var("LUAU_CXXFLAGS", flags.join(" ")) };
    let built = luau0_src::Build::new().enable_codegen(true).set_max_cstack_size(MAX_STACK).set_vector_size(3).build();

    let (luau, mut shim) = (luau_source(), cc::Build::new());
    shim.cpp(true).std("c++17").warnings(false).flags(flags);
    // These must be luau0-src's own, or the two sides would disagree on layouts and symbol names.
    shim.define("LUAI_MAXCSTACK", &*MAX_STACK.to_string())
        .define("LUA_VECTOR_SIZE", "3")
        .define("LUA_API", "extern \"C\"");
    shim.includes(["Common/include", "Ast/include", "VM/include", "VM/src"].map(|folder| luau.join(folder)));
    shim.files(["native/objects.cpp", "native/syntax.cpp"]).compile("reprise_shim");

    // Named with no kind, they follow all of Rust's libraries on the linker's line, mlua's among them, as GNU ld needs.
    // The shim comes before them, since it stands in for parts of the VM.
    println!("cargo::rustc-link-search=native={}", built.lib_dir().display());
    LIBRARIES.iter().for_each(|name| println!("cargo::rustc-link-lib=luau{name}"));
}

fn flags() -> Vec<&'static str> {
    let is_msvc = std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|env| env == "msvc");
    let has_assertions = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    // A fused multiply and add would round Lua's arithmetic otherwise than other machines do.
    [(!is_msvc).then_some("-ffp-contract=off"), (!has_assertions).then_some("-DNDEBUG")].into_iter().flatten().collect()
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
