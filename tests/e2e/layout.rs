//! The rules of `docs/architecture.md` that the compiler does not hold the engine to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;

use crate::{names_in, repository};

/// The text of a crate's source, by top-level module, without tests and comments. A folder's name ends in `/`.
fn modules(name: &str) -> BTreeMap<String, String> {
    fn text(path: &str) -> String {
        if repository(path).is_dir() {
            return names_in(path).iter().map(|name| text(&format!("{path}/{name}"))).collect();
        }
        let text = read_to_string(repository(path)).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        code.flat_map(|line| [line, "\n"]).collect()
    }
    let entries = names_in(&format!("engine/{name}/src")).into_iter().filter(|entry| !entry.starts_with("tests"));
    let module = |entry: String| {
        let text = text(&format!("engine/{name}/src/{entry}"));
        match entry.split_once('.') {
            Some((module, ending)) => (ending == "rs").then(|| (module.to_string(), text)),
            None => Some((format!("{entry}/"), text)),
        }
    };
    entries.filter_map(module).collect()
}

fn crates() -> Vec<String> {
    names_in("engine").into_iter().filter(|name| name != "main.rs").collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The modules that a text imports from, by their own names or by what `lib.rs` takes from them.
fn imports<'a>(text: &str, modules: &'a BTreeMap<String, String>) -> BTreeSet<&'a str> {
    let named = |rest| match rest {
        rest if str::starts_with(rest, '{') => words(rest.split(';').next().unwrap()).collect::<Vec<_>>(),
        rest => words(rest).take(1).collect(),
    };
    let names: Vec<&str> = text.split("crate::").skip(1).flat_map(named).collect();
    let root = modules.get("lib").map_or("", String::as_str);
    let is_imported = |module: &str| {
        let prefix = format!("use {module}::");
        let exports = root.split(&prefix).skip(1).flat_map(|rest| words(rest.split(';').next().unwrap()));
        exports.chain([module]).any(|name| names.contains(&name))
    };
    modules.keys().map(String::as_str).filter(|module| is_imported(module.trim_end_matches('/'))).collect()
}

/// The folders that are on a circle of imports with something outside them.
fn folders_on_circles(modules: &BTreeMap<String, String>) -> Vec<&str> {
    let is_on_circle = |folder: &&str| {
        let mut pending = Vec::from_iter(imports(&modules[*folder], modules).into_iter().filter(|it| it != folder));
        let mut reached = BTreeSet::new();
        while let Some(module) = pending.pop() {
            if reached.insert(module) {
                pending.extend(imports(&modules[module], modules));
            }
        }
        reached.contains(folder)
    };
    modules.keys().map(String::as_str).filter(|module| module.ends_with('/')).filter(is_on_circle).collect()
}

#[test]
fn no_circle_of_imports_crosses_a_folder() {
    let tangle =
        [("lib", "pub use b::{B, C};"), ("a/", "use crate::{C};"), ("b", "use crate::a::A;"), ("d/", "crate::a")];
    assert_eq!(folders_on_circles(&tangle.map(|(name, text)| (name.into(), text.into())).into()), ["a/"]);
    for name in crates() {
        assert_eq!(folders_on_circles(&modules(&name)), [""; 0], "in {name}");
    }
}

#[test]
fn no_crate_is_over_a_fifth_of_the_engine() {
    let lines = |name: &str| modules(name).values().map(|text| text.lines().count()).sum::<usize>();
    let total: usize = crates().iter().map(|name| lines(name)).sum();
    for name in crates() {
        assert!(lines(&name) * 5 <= total, "{name} has {} lines of {total}", lines(&name));
    }
}

#[test]
fn only_two_crates_and_the_host_may_have_unsafe_code() {
    let forbids = |name: &String| modules(name).values().any(|text| text.contains("#![forbid(unsafe_code)]"));
    assert_eq!(Vec::from_iter(crates().into_iter().filter(|name| !forbids(name))), ["desktop", "jobs", "luau"]);
}

#[test]
fn the_core_leaves_windows_threads_files_and_the_environment_to_its_host() {
    for name in crates().into_iter().filter(|name| !["cli", "desktop", "fuzz", "system"].contains(&name.as_str())) {
        let mut barred = vec!["winit", "rayon", "std::fs", "std::env", ".exists()", "SystemTime::now"];
        // The limits on time need threads that a stuck script cannot hold up.
        if name != "guard" && name != "luau" {
            barred.push("std::thread");
        }
        if name == "app" || name == "runtime" {
            barred.push("Instant");
        }
        for (module, text) in modules(&name) {
            assert_eq!(barred.iter().find(|word| text.contains(**word)), None, "in {name}/{module}");
        }
    }
}
